"""Published physical scales. docs/credits.md cites each."""

import csv
from functools import cache
from importlib.resources import files


@cache
def packaged_scales(table: str) -> dict[str, dict[str, float]]:
    """For each scale in a packaged table, the value of each residue or oligonucleotide."""
    scales: dict[str, dict[str, float]] = {}
    lines = (files("seqtell.features") / "data" / f"{table}.tsv").read_text().splitlines()
    for scale, word, value in csv.reader(lines[1:], delimiter="\t"):
        scales.setdefault(scale, {})[word] = float(value)
    return scales
