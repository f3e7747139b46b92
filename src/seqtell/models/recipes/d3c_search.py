"""How LibD3C chooses its members."""

import numpy as np

from seqtell.compute import Array

_CLUSTERS = 10
_TARGET_STEP = 0.05


def choose_members(probabilities: Array, truth: Array, rng: np.random.Generator) -> list[int]:
    """`probabilities` is (members, rows, classes), out of fold.

    The search adds members in random order towards a target accuracy, which starts at 1 and falls each
    round until it is met. It starts from the most accurate member, so it never ends below that one.
    """
    is_right = probabilities.argmax(axis=2) == truth
    accuracies = is_right.mean(axis=1)
    candidates = _prune(is_right, rng)

    def accuracy(members: list[int]) -> float:
        return float(np.mean(np.tensordot(accuracies[members], probabilities[members], 1).argmax(axis=1) == truth))

    chosen, target = [max(candidates, key=accuracies.__getitem__)], 1.0
    while accuracy(chosen) < target:
        for candidate in rng.permutation([member for member in candidates if member not in chosen]).tolist():
            larger = [*chosen, candidate]
            if agreement(is_right[larger]) <= agreement(is_right[chosen]) and accuracy(larger) > accuracy(chosen):
                chosen = larger
                if accuracy(chosen) >= target:
                    break
        target -= _TARGET_STEP
    return chosen


def agreement(is_right: Array) -> float:
    """Kappa among the members; lower is more diverse. One member agrees with itself."""
    n, mean = len(is_right), is_right.mean()
    if n < 2 or mean in (0, 1):
        return 1.0
    right = is_right.sum(axis=0)
    disagreement = np.mean(right * (n - right)) / (n * (n - 1) / 2)
    return float(1 - disagreement / (2 * mean * (1 - mean)))


def _prune(is_right: Array, rng: np.random.Generator) -> list[int]:
    """The most accurate member of each cluster, where members are near if they fail on the same rows."""
    is_wrong = (~is_right).astype(float)
    distances = 1 / np.maximum(is_wrong @ is_wrong.T, 0.5)
    np.fill_diagonal(distances, 0)
    centres = rng.permutation(len(distances))[:_CLUSTERS]
    for _ in range(100):
        nearest = distances[:, centres].argmin(axis=1)
        clusters = [np.flatnonzero(nearest == cluster) for cluster in range(len(centres))]
        moved = np.array([own[distances[np.ix_(own, own)].sum(axis=1).argmin()] for own in clusters])
        if np.array_equal(moved, centres):
            break
        centres = moved
    return [int(own[is_right[own].mean(axis=1).argmax()]) for own in clusters]
