"""Exact p-values of matrix scores.

Scores are whole hundredths of a bit, and a site's *deficit* is how far it falls short of the matrix's best
word. The distribution of deficits follows by dynamic programming, with no further rounding.
"""

import numpy as np

from seqtell.compute import Array, kernel

UNITS_PER_BIT = 100
NO_SITE = 65_535  # Deficits add up to at most this, which is also the cost of an unknown letter.


def tail_probabilities(deficits: Array, background: Array, p_value: float) -> Array:
    """P(deficit <= d) under the background for d = 0, 1, ..., as far as it is at most `p_value`.

    `deficits` is (width, letters). The best word's entry, d = 0, is always there.
    """
    worst = min(int(deficits.max(axis=1).sum()), NO_SITE - 1)
    length = 2048
    while True:
        tail = np.cumsum(_distribution(deficits, background, min(length, worst + 1)))
        passing = int(np.searchsorted(tail, p_value * (1 + 1e-9), side="right"))
        if passing < len(tail) or length > worst:
            return np.minimum(tail[: max(1, passing)], 1.0)
        length *= 4


@kernel
def _distribution(deficits: Array, background: Array, length: int) -> Array:
    current, following = np.zeros(length), np.zeros(length)
    current[0] = 1.0
    for position in range(len(deficits)):
        for d in range(length):
            following[d] = 0.0
        for letter in range(len(background)):
            shifted, frequency = following[deficits[position, letter] :], background[letter]
            for d in range(len(shifted)):
                shifted[d] += frequency * current[d]
        current, following = following, current
    return current
