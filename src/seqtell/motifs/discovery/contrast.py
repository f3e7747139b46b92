"""What a motif has to explain: the target, beyond what length and composition already do."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, xlogy

from seqtell.compute import Array, kernel
from seqtell.sequences import SequenceSet
from seqtell.sequences.kmers import count_kmers

_BINS_PER_BIT = 5
_BINS = 256
_SHORTEST_FOR_PAIRS = 80
_MOST_WITH_SITES = 0.5  # Of the sequences outside the class. A commoner site is composition, not a motif.


@dataclass(frozen=True)
class Contrast:
    target: Array  # From 0 to 1: membership of the class, or the rank of the value.
    expected: Array  # The target as length and composition predict it.
    dispersion: float  # 1 for a class; ranks vary less.

    @classmethod
    def of(cls, sequences: SequenceSet, target: Array, *, adjusted: bool = True) -> "Contrast":
        target = target.astype(float)
        expected = _fit_expected(_covariates(sequences), target) if adjusted else np.full(len(target), target.mean())
        return cls(target, expected, float(np.sum((target - expected) ** 2) / np.sum(expected * (1 - expected))))

    def deviance(self, count: Array, observed: Array, expected: Array) -> Array:
        """The evidence (twice the log likelihood ratio) that `count` sequences are high in the target.

        `observed` and `expected` are their sums of the two. A set that is low in the target gets 0.
        """
        total, everyone = self.target.sum(), len(self.target)
        inside = _binomial_deviance(count, observed, expected)
        outside = _binomial_deviance(everyone - count, total - observed, total - expected)
        return np.where(observed > expected, inside + outside, 0) / max(self.dispersion, 0.05)

    def best_cutoffs(self, scores: Array) -> tuple[Array, Array]:
        """For each row of best-site scores, the cut-off that gives the most evidence, and that evidence."""
        tops = np.maximum(scores.max(axis=1), -1e6)
        count, observed, expected = np.cumsum(_sums_by_score(scores, tops, self.target, self.expected), axis=2)
        evidence = self.deviance(count, observed, expected)
        evidence[count - observed > _MOST_WITH_SITES * np.sum(1 - self.target) / min(1, self.dispersion) ** 0.5] = 0
        # Between two scores that occur, the middle suits new sequences best.
        ties = evidence == evidence.max(axis=1, keepdims=True)
        first = ties.argmax(axis=1)
        middle = first + np.minimum((ties.sum(axis=1) - 1) // 2, 2 * _BINS_PER_BIT)
        return tops - (middle + 0.999) / _BINS_PER_BIT, evidence.max(axis=1)


def _binomial_deviance(count: Array, observed: Array, expected: Array) -> Array:
    observed, expected = np.clip(observed, 0, count), np.clip(expected, 1e-9, np.maximum(count - 1e-9, 1e-9))
    others = count - observed
    return 2 * (xlogy(observed, observed / expected) + xlogy(others, others / np.maximum(count - expected, 1e-9)))


def _covariates(sequences: SequenceSet) -> Array:
    counts = sequences.letter_counts()[:, :-1]
    known = counts.sum(axis=1, keepdims=True)
    # A short sequence's composition is partly the site itself, so it is drawn towards the set's.
    frequencies = (counts + 20 * sequences.letter_frequencies()) / (known + 20)
    composition = frequencies[:, 1:3].sum(axis=1, keepdims=True) if sequences.alphabet.is_nucleic else frequencies
    if sequences.alphabet.is_nucleic and np.median(known) >= _SHORTEST_FOR_PAIRS:
        # Else a class that is merely rich in CG would pull every matrix towards that pair.
        pairs = count_kmers(sequences, [2], merge_strands=True).toarray()
        composition = np.hstack([composition, pairs / np.maximum(known - 1, 1)])
    columns = np.hstack([np.log1p(known), composition])
    return (columns - columns.mean(axis=0)) / np.maximum(columns.std(axis=0), 1e-6)


def _fit_expected(covariates: Array, target: Array) -> Array:
    """Ridge logistic regression by Newton's method; scikit-learn's does not take a fractional target."""
    design = np.hstack([np.ones((len(target), 1)), covariates])
    penalty = np.diag([1e-6, *[2.0 * covariates.shape[1]] * covariates.shape[1]])
    weights = np.append(logit(np.clip(target.mean(), 1e-6, 1 - 1e-6)), np.zeros(covariates.shape[1]))
    for _ in range(12):
        expected = expit(design @ weights)
        curvature = (design.T * (expected * (1 - expected))) @ design + penalty
        weights += np.clip(np.linalg.solve(curvature, design.T @ (target - expected) - penalty @ weights), -1, 1)
    return np.clip(expit(design @ weights), 1e-4, 1 - 1e-4)


@kernel
def _sums_by_score(scores: Array, tops: Array, target: Array, expected: Array) -> Array:
    sums = np.zeros((3, len(scores), _BINS))
    for matrix in range(len(scores)):
        for row in range(len(target)):
            depth = (tops[matrix] - scores[matrix, row]) * _BINS_PER_BIT + 1e-6
            if depth < _BINS:
                sums[0, matrix, int(depth)] += 1
                sums[1, matrix, int(depth)] += target[row]
                sums[2, matrix, int(depth)] += expected[row]
    return sums
