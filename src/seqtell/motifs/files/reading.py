"""Telling a motif file's format."""

import re
from collections import Counter
from dataclasses import replace

from seqtell.errors import DataError
from seqtell.formats.text import FilePath, open_text
from seqtell.motifs.files.blocks import read_blocks
from seqtell.motifs.files.meme import read_meme
from seqtell.motifs.motif import Motif

_NOT_READ = {
    r"\A\s*<": "XML or HTML; give the text output of the same run, such as meme.txt",
    r"\A\s*>.*\n[A-Za-z]{4,}\s*\n": "FASTA, not matrices; discover motifs in it first, or give a motif file",
}


def read_motifs(path: FilePath) -> list[Motif]:
    """Read MEME (minimal or full text), JASPAR, TRANSFAC, HOMER, HOCOMOCO, CIS-BP, UniPROBE or bare matrices.

    A repeated id gets a number, as in `id#2`.
    """
    with open_text(path) as text:
        for pattern, what in _NOT_READ.items():
            if re.search(pattern, text.head):
                raise DataError(f"{text.name} is {what}")
        is_meme = re.search(r"^\s*(MEME version|letter-probability matrix)", text.head, re.MULTILINE | re.IGNORECASE)
        lines = ((number, line.strip()) for number, line in enumerate(text.lines(), 1))
        try:
            motifs = list(read_meme(lines) if is_meme else read_blocks(lines))
        except DataError as error:
            raise DataError(f"{text.name} {error}") from None
        if not motifs:
            raise DataError(f"{text.name} holds no motifs in MEME, JASPAR, TRANSFAC, HOMER or HOCOMOCO format")
    seen: Counter[str] = Counter()
    for index, motif in enumerate(motifs):
        seen[motif.id] += 1
        motifs[index] = replace(motif, id=f"{motif.id}#{seen[motif.id]}") if seen[motif.id] > 1 else motif
    return motifs
