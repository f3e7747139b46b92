"""JASPAR CORE as packaged, and the motifs that a command line names."""

import lzma
from functools import cache
from importlib.resources import files
from os import fspath

import numpy as np

from seqtell.errors import check_choice
from seqtell.formats.text import FilePath
from seqtell.motifs.files import read_motifs
from seqtell.motifs.motif import Motif

JASPAR_RELEASE = "JASPAR 2026 CORE"
TAXA = ("all", "vertebrates", "plants", "insects", "fungi", "nematodes", "urochordates", "diatoms")


def jaspar(taxon: str = "all") -> list[Motif]:
    """The latest version of each JASPAR 2026 CORE matrix (jaspar.elixir.no, CC BY 4.0).

    >>> len(jaspar("vertebrates")), len(jaspar())
    (1019, 2633)
    """
    check_choice("the JASPAR taxon", str(taxon).lower(), TAXA)
    return list(_packaged(taxon.lower()))


def load_matrices(source: FilePath) -> list[Motif]:
    """A motif file, or `jaspar` or `jaspar:TAXON`."""
    kind, _, taxon = fspath(source).partition(":")
    return jaspar(taxon or "all") if kind.lower() == "jaspar" else read_motifs(source)


def listed_words(source: FilePath) -> list[str] | None:
    """The distinct words of `words:GATAAG,CACGTG`; None for any other source."""
    kind, _, words = fspath(source).partition(":")
    return list(dict.fromkeys(words.upper().replace(",", " ").split())) if kind.lower() == "words" else None


@cache
def _packaged(taxon: str) -> tuple[Motif, ...]:
    table = lzma.decompress((files("seqtell.motifs") / "data" / "jaspar.tsv.xz").read_bytes()).decode()
    return tuple(
        Motif.from_counts(id, np.array(counts.split(), float).reshape(-1, 4), name=name, family=family)
        for id, name, own_taxon, family, counts in (line.split("\t") for line in table.splitlines())
        if taxon in ("all", own_taxon)
    )
