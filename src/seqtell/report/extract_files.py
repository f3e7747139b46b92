"""What `extract` writes."""

import re
from pathlib import Path

from seqtell.datasets import Dataset
from seqtell.formats.fasta import fasta_lines
from seqtell.report.tables import write_left_out, write_table


def write_sequences(dataset: Dataset, folder: Path) -> list[str]:
    """Returns the names of the files of sequences."""
    write_left_out(dataset, folder)
    if not dataset.classes:
        ids = map(dataset.sequences.name, range(len(dataset.targets)))
        write_table(
            folder / "sequences.tsv",
            [
                ("id", "sequence", "value"),
                *zip(ids, dataset.sequences, map(repr, dataset.targets.tolist()), strict=True),
            ],
        )
        return ["sequences.tsv"]
    names: list[str] = []
    for label in dataset.classes:
        stem = _file_stem(label)
        while f"{stem}.fa".casefold() in map(str.casefold, names):
            stem += "_"
        names.append(f"{stem}.fa")
        own = dataset.sequences[dataset.targets == label]
        with (folder / names[-1]).open("w", encoding="utf-8", newline="") as stream:
            stream.writelines(fasta_lines(map(own.name, range(len(own))), own))
    return names


def _file_stem(label: str) -> str:
    """A class's name, as far as every system takes it for a plain file name."""
    stem = re.sub(r"^[.-]|[^\w.+-]", "_", label)[:60]
    return "_" + stem if re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?", stem) else stem
