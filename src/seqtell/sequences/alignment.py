"""Extending a shared seed into a local alignment."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from seqtell.compute import Array, kernel
from seqtell.sequences.alphabet import Alphabet

# A cell of the gapped alignment packs its score, identical columns and columns into one integer.
_SCORE, _IDENTICAL, _COLUMN = 1 << 42, 1 << 21, 1
_UNREACHED = -(1 << 62)
_BAND = 12
REACH = 5_000  # Letters aligned on each side of a seed, at most.


@dataclass(frozen=True)
class Scoring:
    substitutions: Array  # int64 (2, 32, 32): same strand, then with the second letter complemented
    identical: Array  # The same shape: 1 where the two letters are the same known letter.
    gap: int
    drop: int  # An extension ends once it falls this far below its best score.
    nats: float  # Karlin and Altschul's lambda: chance alignments thin out as exp(-nats * score).


@cache
def scoring_for(alphabet: Alphabet) -> Scoring:
    size = alphabet.size
    identical = np.zeros((2, 32, 32), np.int64)
    identical[0, :size, :size] = np.eye(size)
    if alphabet.is_nucleic:
        identical[1, :size, :size] = np.eye(size)[::-1]
        return Scoring(3 * identical - 2, identical, gap=3, drop=12, nats=1.33)
    from Bio.Align import substitution_matrices

    blosum = substitution_matrices.load("BLOSUM62")
    substitutions = np.full_like(identical, -1)
    substitutions[0, :size, :size] = [[blosum[a, b] for b in alphabet.letters] for a in alphabet.letters]
    return Scoring(substitutions, identical, gap=7, drop=40, nats=0.318)


@kernel
def ungapped_score(codes: Array, a: int, b: int, step: int, substitutions: Array, drop: int, enough: int) -> int:
    """The best gapless score through positions a and b, where b moves by `step` as a moves on.

    It only screens seeds, so it stops once the score is `enough` and ignores where sequences end.
    """
    best = 0
    for direction in (1, -1):
        i, j = (a, b) if direction == 1 else (a - 1, b - step)
        score = best
        while 0 <= i < len(codes) and 0 <= j < len(codes) and best < enough and score > best - drop:
            score += substitutions[codes[np.uint64(i)], codes[np.uint64(j)]]
            best = max(best, score)
            i += direction
            j += direction * step
    return best


def packed_cells(scoring: Scoring) -> Array:
    return scoring.substitutions * _SCORE + scoring.identical * _IDENTICAL + _COLUMN


def unpack_cells(cells: Array) -> tuple[Array, Array, Array]:
    """Scores, identical columns and columns."""
    return cells // _SCORE, cells % _SCORE // _IDENTICAL, cells % _IDENTICAL


@kernel
def gapped_extension(first: Array, second: Array, cells: Array, gap: int, drop: int) -> int:
    """The best banded alignment of a prefix of `first` with a prefix of `second`, as a packed cell."""
    gap_cell = _COLUMN - gap * _SCORE
    # band[_BAND + j - i + 1] aligns i letters of the first with j of the second; its two ends stay unreached.
    band = np.full(2 * _BAND + 3, _UNREACHED, np.int64)
    for j in range(min(_BAND, len(second)) + 1):
        band[_BAND + j + 1] = j * gap_cell
    best = 0
    for i in range(1, min(len(first), REACH) + 1):
        scores = cells[first[i - 1]]
        left = row_best = _UNREACHED
        for j in range(max(0, i - _BAND), min(len(second), i + _BAND) + 1):
            slot = _BAND + j - i + 1
            cell = band[slot + 1] + gap_cell
            if j:
                cell = max(cell, band[slot] + scores[second[j - 1]])
            left = max(cell, left + gap_cell)
            band[slot] = left
            row_best = max(row_best, left)
        if row_best < best - drop * _SCORE:
            break
        best = max(best, row_best)
    return best
