"""Boosted trees that start from given scores and learn what those leave.

scikit-learn's histogram boosting cannot start from given scores, nor hand over its trees by a public name.
"""

import numpy as np

from seqtell.compute import Array, kernel, map_threads
from seqtell.compute.lanes import add, load, store
from seqtell.models.losses import expected_targets, losses
from seqtell.models.predictors import Trees

_BINS = 64
_DEPTH = 5
_RATE = 0.06
_MOST_ROUNDS = 300
_PATIENCE = 25
_COLUMN_SHARE = 0.25
_PENALTY = 20.0
_MOST_ROWS = 120_000
_MEMBERS = 2


def boost(
    columns: Array,
    targets: Array,
    start: Array,
    folds: Array,
    *,
    is_regression: bool,
    n_key_columns: int = 0,
    seed: int,
    n_jobs: int | None,
) -> Trees | None:
    """Each member stops by a fold of its own. Every tree may split on the first `n_key_columns`."""
    rows = np.random.default_rng(seed).permutation(len(columns))[:_MOST_ROWS]
    edges = np.quantile(columns[rows[:20_000]], np.arange(1, _BINS) / _BINS, axis=0, method="lower").T
    bins = np.array([np.searchsorted(own, columns[rows, at]) for at, own in enumerate(edges)], np.uint8)
    varied = np.flatnonzero(bins.max(axis=1) > 0)

    def train(member: int) -> list[Trees]:
        rng = np.random.default_rng([seed, member])
        order = np.argsort(folds[rows] == member, kind="stable")  # Its stopping rows come last.
        n_training = int(np.sum(folds[rows] != member))
        own_bins, own, scores = np.ascontiguousarray(bins[:, order]), targets[rows[order]], start[rows[order]]
        trees, history = [], []
        for _ in range(_MOST_ROUNDS + 1):
            history.append(losses(scores[n_training:], own[n_training:], is_regression).sum())
            if len(history) - np.argmin(history) > _PATIENCE:
                break
            expected = expected_targets(scores, is_regression)
            curvatures = np.ones_like(expected) if is_regression else expected * (1 - expected)
            for output in range(targets.shape[1]):
                slopes = np.column_stack([own[:, output] - expected[:, output], curvatures[:, output]])
                chosen = varied[(varied < n_key_columns) | (rng.random(len(varied)) < _COLUMN_SHARE)]
                splits, values, leaves = _grow(own_bins, chosen, slopes[:n_training].astype(np.float32))
                scores[:, output] += values[leaves]
                trees.append((splits, values, output))
        kept = trees[: np.argmin(history) * targets.shape[1]]
        return [_as_trees(*tree, edges, targets.shape[1]) for tree in kept]

    trees = [tree for member in map_threads(train, range(_MEMBERS), n_jobs) for tree in member]
    return Trees.concatenate(trees, 1 / _MEMBERS) if trees else None


def _as_trees(splits: Array, values: Array, output: int, edges: Array, n_outputs: int) -> Trees:
    """A full binary tree in heap order. A node that found no split sends every row to the left."""
    columns, last_left = np.maximum(splits[:, 0], 0), splits[:, 1]
    thresholds = np.where(splits[:, 0] >= 0, edges[columns, last_left].astype(float), 1e300)
    leaves = np.zeros((len(values), n_outputs))
    leaves[:, output] = values
    inner = 2 * np.arange(len(splits))[:, None] + [1, 2]
    return Trees(
        np.zeros(1, np.int32),
        np.append(columns, np.full(len(values), -1)),
        np.append(thresholds, np.zeros(len(values))),
        np.vstack([inner, np.arange(len(values))[:, None] * [1, 0]]),
        leaves,
    )


@kernel
def _grow(bins: Array, chosen: Array, slopes: Array) -> tuple[Array, Array, Array]:
    """One tree, level by level, on the rows that have a slope and curvature.

    Returns each inner node's (column, last bin that goes left), each leaf's value, and every row's leaf.
    """
    splits = np.full((2**_DEPTH - 1, 2), -1, np.int64)
    nodes = np.zeros(bins.shape[1], np.uint8)
    sums = np.empty((2**_DEPTH * _BINS, 2), np.float32)
    for level in range(_DEPTH):
        width = 2**level
        own, gains = splits[width - 1 :], np.zeros(width)
        for column in chosen:
            values = bins[column]
            for cell in range(width * _BINS):
                sums[cell, 0] = sums[cell, 1] = 0
            for row in range(len(slopes)):
                at = 2 * (nodes[row] * _BINS + values[row])
                store(sums, at, add(load(sums, at, 2), load(slopes, 2 * row, 2)))
            for node in range(width):
                cells = sums[node * _BINS : (node + 1) * _BINS]
                slope = curvature = left_slope = left_curvature = 0.0
                for cell in range(_BINS):
                    slope, curvature = slope + cells[cell, 0], curvature + cells[cell, 1]
                unsplit = slope**2 / (curvature + _PENALTY)
                for cell in range(_BINS - 1):
                    left_slope, left_curvature = left_slope + cells[cell, 0], left_curvature + cells[cell, 1]
                    gain = left_slope**2 / (left_curvature + _PENALTY) - unsplit
                    gain += (slope - left_slope) ** 2 / (curvature - left_curvature + _PENALTY)
                    if gain > gains[node] + 1e-6:
                        gains[node], own[node, 0], own[node, 1] = gain, column, cell
        for row in range(len(nodes)):
            node = nodes[row]
            nodes[row] = 2 * node + ((own[node, 0] >= 0) & (bins[max(0, own[node, 0]), row] > own[node, 1]))
    totals = np.zeros((2, 2**_DEPTH))
    for row in range(len(slopes)):
        totals[0, nodes[row]] += slopes[row, 0]
        totals[1, nodes[row]] += slopes[row, 1]
    for leaf in range(2**_DEPTH):
        totals[0, leaf] *= _RATE / (totals[1, leaf] + _PENALTY)
    return splits, totals[0], nodes
