"""Scores, the predictions that they stand for, and their loss.

Targets are (rows, outputs): 0 or 1 for two classes, one-hot for more, or standardised values.
"""

import numpy as np
from scipy.special import expit, log_softmax, softmax

from seqtell.compute import Array


def target_columns(targets: Array) -> Array:
    """From class numbers, or floats."""
    is_single = targets.dtype.kind == "f" or targets.max() == 1
    return (targets[:, None] if is_single else targets[:, None] == np.arange(targets.max() + 1)).astype(np.float32)


def prior_scores(targets: Array, is_regression: bool) -> Array:
    """The best scores that ignore the sequence."""
    mean = targets.mean(axis=0, dtype=float)
    return mean if is_regression else np.log(mean / (1 - mean) if len(mean) == 1 else mean)


def as_outputs(scores: Array, is_regression: bool) -> Array:
    """(rows, classes) of probabilities, or the values."""
    if is_regression or scores.shape[1] > 1:
        return expected_targets(scores, is_regression)
    return softmax(np.hstack([np.zeros_like(scores), scores]), axis=1)


def expected_targets(scores: Array, is_regression: bool) -> Array:
    if is_regression:
        return scores
    return expit(scores) if scores.shape[1] == 1 else softmax(scores, axis=1)


def losses(scores: Array, targets: Array, is_regression: bool) -> Array:
    """Each row's log loss, or half its squared error."""
    if is_regression:
        return 0.5 * (scores - targets)[:, 0] ** 2
    if scores.shape[1] == 1:
        return (np.logaddexp(0, scores) - targets * scores)[:, 0]
    return -np.sum(targets * log_softmax(scores, axis=1), axis=1)
