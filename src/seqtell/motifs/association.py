"""Whether having a site goes with a class or a value, among sequences alike in length and composition."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, log_ndtr, logsumexp

from seqtell.compute import Array, kernel
from seqtell.motifs.motif import Motif
from seqtell.sequences import SequenceSet

_MOST_STRATA = 100


@dataclass(frozen=True)
class Association:
    log_p: float  # Natural log, one-sided: p-values of strong motifs are too small for a float.
    effect: float  # The odds ratio for a class; for values, the difference in mean rank, from -1 to 1.


class Strata:
    """Sorts sequences by how readily their own length and composition would give a motif a site."""

    def __init__(self, sequences: SequenceSet, *, both_strands: bool) -> None:
        counts = sequences.letter_counts()[:, :-1].astype(float)
        self._lengths = counts.sum(axis=1)
        self._background = sequences.letter_frequencies(both_strands=both_strands)
        counts = (counts + counts[:, ::-1]) / 2 if both_strands else counts
        # A short sequence's composition is mostly noise, and partly the site itself.
        self._frequencies = (counts + 20 * self._background) / (self._lengths[:, None] + 20)
        self._count = int(np.clip(np.sqrt(len(sequences)) / 1.5, 1, _MOST_STRATA))

    def for_motif(self, motif: Motif) -> Array:
        ratios = self._frequencies @ np.exp2(motif.log_odds(self._background)).T
        expected = np.log(ratios).sum(axis=1) + np.log(np.maximum(self._lengths - motif.width + 1, 1e-3))
        expected = expected.round(9)  # So that a sequence and its shuffle tie exactly.
        edges = np.sort(expected)[np.arange(1, self._count) * len(expected) // self._count]
        return np.unique(np.searchsorted(edges, expected, side="right"), return_inverse=True)[1]


def associate(has_site: Array, target: Array, strata: Array) -> Association:
    """Test for more sites where the target is high. A boolean target is a class against the rest."""
    if target.dtype == bool:
        return _exact_test(has_site, target, strata)
    return _rank_test(has_site, target, strata)


def _exact_test(has_site: Array, in_class: Array, strata: Array) -> Association:
    """Fisher's test summed over strata: the exact form of the Cochran-Mantel-Haenszel test."""
    total, members, sites, both = (
        np.bincount(strata, weights).astype(np.int64) for weights in (None, in_class, has_site, has_site & in_class)
    )
    concordant = np.sum(both * (total - members - sites + both) / total)
    discordant = np.sum((members - both) * (sites - both) / total)
    odds_ratio = float((concordant + 0.25) / (discordant + 0.25))  # Mantel and Haenszel's, kept finite.
    lowest, highest = np.maximum(0, members + sites - total), np.minimum(members, sites)
    if both.sum() == lowest.sum():
        return Association(0.0, odds_ratio)

    k = lowest[:, None] + np.arange((highest - lowest).max() + 1)
    n, m, s = total[:, None], members[:, None], sites[:, None]
    log_pmf = np.where(
        k <= highest[:, None], _log_choose(m, k) + _log_choose(n - m, s - k) - _log_choose(n, s), -np.inf
    )
    # Tilting by the odds ratio centres the sum on the observed count, where nothing underflows.
    tilt = max(0.0, np.log(odds_ratio))
    log_scale = logsumexp(log_pmf + tilt * k, axis=1)
    distribution, first = _convolve(np.exp(log_pmf + tilt * k - log_scale[:, None]))
    first += lowest.sum()
    counts = first + np.arange(len(distribution))
    tail = counts >= min(both.sum(), counts[-1])
    log_p = logsumexp(np.log(distribution[tail]) - tilt * counts[tail]) + log_scale.sum()
    return Association(min(0.0, float(log_p)), odds_ratio)


@kernel
def _convolve(pmfs: Array) -> tuple[Array, int]:
    """The distribution of a sum, less its negligible ends, and the value at which it starts."""
    distribution, first = np.ones(1), 0
    for pmf in pmfs:
        summed = np.zeros(len(distribution) + len(pmf))
        for value, probability in enumerate(pmf):
            if probability > 1e-60:
                shifted = summed[value:]
                for i in range(len(distribution)):
                    shifted[i] += probability * distribution[i]
        low, high = 0, len(summed)
        while summed[low] < 1e-60:
            low += 1
        while summed[high - 1] < 1e-60:
            high -= 1
        distribution, first = summed[low:high], first + low
    return distribution, first


def _log_choose(n: Array, k: Array) -> Array:
    k = np.clip(k, 0, n)
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)


def _rank_test(has_site: Array, ranks: Array, strata: Array) -> Association:
    """A rank-sum test summed over strata, by its normal approximation."""
    total, sites = np.bincount(strata), np.bincount(strata, has_site)
    centred = ranks - (np.bincount(strata, ranks) / total)[strata]
    balance = sites * (total - sites) / total
    variance = np.sum(balance * np.bincount(strata, centred**2) / np.maximum(total - 1, 1))
    if variance <= 0:
        return Association(0.0, 0.0)
    excess = centred[has_site].sum()
    return Association(float(log_ndtr(-excess / np.sqrt(variance))), float(excess / balance.sum()))


def log_q_values(log_p: Array) -> Array:
    """Benjamini and Hochberg's false discovery rates, in natural logs like their input."""
    order = np.argsort(-log_p, kind="stable")
    adjusted = np.empty(len(log_p))
    adjusted[order] = np.minimum.accumulate(log_p[order] + np.log(len(log_p) / np.arange(len(log_p), 0, -1)))
    return adjusted


def contrasts(targets: Array) -> dict[str, Array]:
    """Each class against the rest as a mask; for values, `high` and `low` as ranks from 0 to 1."""
    if targets.dtype.kind != "f":
        return {str(label): targets == label for label in np.unique(targets)}
    _, inverse, ties = np.unique(targets, return_inverse=True, return_counts=True)
    ranks = (np.cumsum(ties) - ties / 2)[inverse] / len(targets)
    return {"high": ranks, "low": 1 - ranks}
