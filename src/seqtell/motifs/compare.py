"""How alike motifs are."""

from collections.abc import Sequence

import numpy as np

from seqtell.compute import Array


def likeness(first: Sequence[Array], second: Sequence[Array], *, both_strands: bool) -> Array:
    """(first, second): the cosine between probability matrices at their best shift and orientation.

    1 is the same matrix. Half of a motif has about 0.7 with the whole, and unrelated motifs under 0.5.
    """
    if not len(first) or not len(second):
        return np.zeros((len(first), len(second)))
    a = _unit_signals(first)
    best = np.zeros((len(first), len(second)))
    for b in [_unit_signals(second), *([_unit_signals([m[::-1, ::-1] for m in second])] if both_strands else [])]:
        for shift in range(1 - b.shape[1], a.shape[1]):
            left, right = a[:, max(shift, 0) :], b[:, max(-shift, 0) :]
            overlap = min(left.shape[1], right.shape[1])
            product = left[:, :overlap].reshape(len(a), -1) @ right[:, :overlap].reshape(len(b), -1).T
            np.maximum(best, product, out=best)
    return best


def _unit_signals(matrices: Sequence[Array]) -> Array:
    size = matrices[0].shape[1]
    signals = np.zeros((len(matrices), max(map(len, matrices)), size))
    for signal, matrix in zip(signals, matrices, strict=True):
        signal[: len(matrix)] = matrix - 1 / size
    return signals / np.maximum(1e-9, np.linalg.norm(signals, axis=(1, 2), keepdims=True))
