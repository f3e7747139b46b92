"""Where each letter of a logo goes.

A page defines each letter's outline once and stretches it into place. Drawing logos as matplotlib figures
would take longer than discovering the motifs.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from seqtell.compute import Array
from seqtell.motifs import Motif, Sites
from seqtell.sequences import PROTEIN, Alphabet

_BASE_COLOURS = {"A": "#14934a", "C": "#2460b5", "G": "#e9a11b", "TU": "#d32f36"}
_RESIDUE_COLOURS = {"GSTYC": "#14934a", "NQ": "#8e44ad", "KRH": "#2460b5", "DE": "#d32f36", "AVLIPWFM": "#333a44"}


@dataclass(frozen=True)
class Letter:
    """Heights are shares of the logo's height, from its top."""

    letter: str
    colour: str
    column: int
    top: float
    height: float


def motif_letters(motif: Motif) -> list[Letter]:
    """Stacks as tall as each position's information, with the commonest letter on top."""
    heights = motif.probabilities * motif.information[:, None] / np.log2(motif.alphabet.size)
    letters = []
    for column, row in enumerate(heights):
        order = np.argsort(row, kind="stable")
        for code, top in zip(order, 1 - np.cumsum(row[order]), strict=True):
            if row[code] >= 0.008:
                letter = motif.alphabet.letters[code]
                letters.append(Letter(letter, _colour(letter, motif.alphabet), column, top, row[code]))
    return letters


def contribution_letters(
    sequence: str, contributions: Array, alphabet: Alphabet, highest: float, lowest: float
) -> list[Letter]:
    """Each letter above or below the line, on a scale from `lowest` to `highest`."""
    span = highest - lowest
    return [
        Letter(letter, _colour(letter, alphabet), column, (highest - max(value, 0)) / span, abs(value) / span)
        for column, (letter, value) in enumerate(zip(sequence, contributions.tolist(), strict=True))
        if abs(value) >= 0.005 * span
    ]


def stack_sites(sites: Sites) -> list[int]:
    """A level for each site, from 0, such that no two on a level overlap."""
    ends: list[int] = []
    levels = []
    for start, end in zip(sites.start.tolist(), sites.end.tolist(), strict=True):
        level = next((level for level, taken in enumerate(ends) if taken <= start), len(ends))
        ends[level : level + 1] = [end]
        levels.append(level)
    return levels


@cache
def outlines() -> dict[str, str]:
    """SVG paths of the letters, each filling a unit square; an I stays narrow."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import TextPath

    font, paths = FontProperties(family="DejaVu Sans", weight="bold"), {}
    for letter in PROTEIN.letters + "U":
        path = TextPath((0, 0), letter, prop=font)
        box = path.get_extents()
        width = max(box.width, 0.6 * box.height)
        steps = []
        for points, code in path.iter_segments():
            x, y = ((points[::2] - box.x0 + (width - box.width) / 2) / width, (box.y1 - points[1::2]) / box.height)
            command = {1: "M", 2: "L", 3: "Q", 4: "C"}.get(int(code))
            steps.append(command + " ".join(f"{a:.3f} {b:.3f}" for a, b in zip(x, y, strict=True)) if command else "Z")
        paths[letter] = "".join(steps)
    return paths


def _colour(letter: str, alphabet: Alphabet) -> str:
    colours = _BASE_COLOURS if alphabet.is_nucleic else _RESIDUE_COLOURS
    return next(colour for letters, colour in colours.items() if letter in letters)
