"""Friedman's test and Nemenyi's comparisons, as Demsar (2006) sets them out."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import chi2, rankdata, studentized_range

from seqtell.compute import Array

LEVEL = 0.05


@dataclass(frozen=True, eq=False)
class RankTest:
    mean_ranks: Array  # 1 is best.
    p_value: float  # Friedman's, corrected for ties.
    pairwise: Array  # Nemenyi's p-values.
    critical_difference: float

    def differs(self, first: int, second: int) -> bool:
        """Pairs are compared only once Friedman's test has found some difference."""
        return bool(self.p_value <= LEVEL and self.pairwise[first, second] <= LEVEL)

    def is_worse(self, first: int, second: int) -> bool:
        return self.differs(first, second) and bool(self.mean_ranks[first] > self.mean_ranks[second])


def rank_test(scores: Array) -> RankTest:
    """`scores` is (blocks, treatments), and higher is better. SciPy's own test needs three treatments."""
    n, k = scores.shape
    ranks = rankdata(-scores, axis=1)
    means, spread = ranks.mean(axis=0), np.sum((ranks - (k + 1) / 2) ** 2)
    statistic = (k - 1) * n**2 * np.sum((means - (k + 1) / 2) ** 2) / spread if spread else 0.0
    error = np.sqrt(k * (k + 1) / (12 * n))
    gaps, inverse = np.unique(np.abs(means[:, None] - means), return_inverse=True)
    pairwise = studentized_range.sf(gaps / error, k, np.inf)[inverse].reshape(k, k)
    return RankTest(
        means, float(chi2.sf(statistic, k - 1)), pairwise, float(studentized_range.isf(LEVEL, k, np.inf) * error)
    )
