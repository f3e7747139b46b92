"""Minimum redundancy, maximum relevance (Peng et al. 2005)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy

from seqtell.compute import Array, kernel
from seqtell.compute.lanes import count_bits
from seqtell.errors import UsageError, check_choice
from seqtell.features.base import classes_or_values
from seqtell.selection.base import RankingSelector

_EPSILON = 1e-4  # Added to the redundancy that MIQ divides by, as in Peng's C++ program.


class MRMR(RankingSelector):
    """Picks `k` columns, or a `share` of them (10% if neither is given), one at a time.

    Each is the column with the most mutual information with the target, divided by (`miq`) or less (`mid`)
    its mean mutual information with those already picked. Columns are first cut into three states at
    `threshold` standard deviations from their mean. All columns stay candidates throughout.
    """

    def __init__(
        self, k: int | None = None, *, share: float | None = None, criterion: str = "miq", threshold: float = 1.0
    ) -> None:
        self.k = k
        self.share = share
        self.criterion = criterion
        self.threshold = threshold

    def _rank(self, columns: Array, y: ArrayLike | None) -> Array:
        check_choice("criterion", self.criterion, ("miq", "mid"))
        if self.k is not None and (self.share is not None or self.k < 1):
            raise UsageError(f"give k, a whole number from 1, or share, but not k={self.k} and share={self.share}")
        count = min(self.k, columns.shape[1]) if self.k else self.count_at(0.1 if self.share is None else self.share)
        targets, n = classes_or_values(y, len(columns)), len(columns)
        if targets.dtype.kind == "f":
            targets = np.searchsorted(np.quantile(targets, [1 / 3, 2 / 3]), targets)
        means, margins = (columns.mean(axis=0, dtype=float), self.threshold * columns.std(axis=0, ddof=1, dtype=float))
        high, low = columns > means + margins, columns < means - margins
        table = xlogy(np.arange(n + 1), np.arange(n + 1)) / np.log(2) / n  # Entropies are sums of these.

        def sums(rows: Array | slice) -> Array:
            above, below = high[rows].sum(axis=0), low[rows].sum(axis=0)
            return table[above] + table[below] + table[len(targets[rows]) - above - below]

        own = sums(slice(None))
        relevance = (
            table[n]
            - own
            + sum(sums(targets == label) - table[np.sum(targets == label)] for label in np.unique(targets))
        )
        relevance[own >= table[n]] = -np.inf  # A constant column comes last.
        ranking = np.empty(count, np.int64)
        _pick(
            _bit_sets(high),
            _bit_sets(low),
            high.sum(axis=0),
            low.sum(axis=0),
            own,
            relevance,
            table,
            self.criterion == "miq",
            ranking,
        )
        return ranking


def _bit_sets(states: Array) -> Array:
    """(words, columns) of int64, with a bit for each row."""
    padded = np.pad(states.T, ((0, 0), (0, -len(states) % 64)))
    return np.ascontiguousarray(np.ascontiguousarray(np.packbits(padded, axis=1)).view(np.int64).T)


@kernel
def _pick(
    high: Array,
    low: Array,
    n_high: Array,
    n_low: Array,
    own: Array,
    relevance: Array,
    table: Array,
    divides: bool,
    ranking: Array,
) -> None:
    """Each column picked gives its place to the last candidate, so the loops run over one dense stretch."""
    left, n = len(relevance), len(table) - 1
    index, redundancy, merit = np.arange(left), np.zeros(left), relevance.copy()
    # Where the last pick is high, and where it is low: the rows in which a column is high, and above those, low.
    joint, joint_low = np.empty(left, np.int64), np.empty(left, np.int64)
    for picked in range(len(ranking)):
        best = 0
        for column in range(1, left):
            if merit[column] >= merit[best] and (merit[column] > merit[best] or index[column] < index[best]):
                best = column
        ranking[picked] = index[best]
        left -= 1
        for column in range(left + 1):
            joint[column] = joint_low[column] = 0
        for word in range(len(high)):
            highs, lows = high[word], low[word]
            chosen_high, chosen_low = highs[best], lows[best]
            highs[best], lows[best] = highs[left], lows[left]
            for column in range(left):
                joint[column] += count_bits(highs[column] & chosen_high) | count_bits(lows[column] & chosen_high) << 32
                joint_low[column] += (
                    count_bits(highs[column] & chosen_low) | count_bits(lows[column] & chosen_low) << 32
                )
        above, below, constant = n_high[best], n_low[best], table[n] - own[best]
        index[best], n_high[best], n_low[best] = index[left], n_high[left], n_low[left]
        own[best], relevance[best], redundancy[best] = own[left], relevance[left], redundancy[left]
        for column in range(left):
            a, b = joint[column] & 0xFFFFFFFF, joint[column] >> 32
            c, d = joint_low[column] & 0xFFFFFFFF, joint_low[column] >> 32
            e, f = n_high[column] - a - c, n_low[column] - b - d
            cells = table[np.uint64(a)] + table[np.uint64(b)] + table[np.uint64(above - a - b)]
            cells += table[np.uint64(c)] + table[np.uint64(d)] + table[np.uint64(below - c - d)]
            cells += table[np.uint64(e)] + table[np.uint64(f)] + table[np.uint64(n - above - below - e - f)]
            redundancy[column] += cells + constant - own[column]
        share = 1 / (picked + 1)
        for column in range(left):
            mean = redundancy[column] * share
            merit[column] = relevance[column] / (mean + _EPSILON) if divides else relevance[column] - mean
