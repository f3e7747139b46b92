"""Where to draw the line between classes."""

import numpy as np

from seqtell.compute import Array


def matthews(confusion: Array) -> Array:
    """The Matthews correlation of (..., true, predicted) counts; 0 if only one class is predicted."""
    true, predicted, total = confusion.sum(axis=-1), confusion.sum(axis=-2), confusion.sum(axis=(-1, -2))
    agreement = np.trace(confusion, axis1=-2, axis2=-1) * total - np.sum(true * predicted, axis=-1)
    spread = (total**2 - np.sum(true**2, axis=-1)) * (total**2 - np.sum(predicted**2, axis=-1))
    return agreement / np.sqrt(np.where(spread > 0, spread, np.inf))


def choose_class_weights(probabilities: Array, labels: Array) -> Array:
    """Lean towards the rare classes as far as gives the best Matthews correlation out of fold.

    One exponent is chosen, not a cut-off for each class, so there is little room to fit noise. With
    classes of one size, the most probable class wins.
    """
    n = probabilities.shape[1]
    candidates = [(np.bincount(labels) / len(labels)) ** -power for power in (0, 0.2, 0.4, 0.6, 0.8, 1)]
    predictions = (np.argmax(probabilities * weights, axis=1) for weights in candidates)
    confusions = np.array([np.bincount(labels * n + predicted, minlength=n * n) for predicted in predictions], float)
    best = candidates[np.argmax(matthews(confusions.reshape(-1, n, n)))]
    return best / best.min()
