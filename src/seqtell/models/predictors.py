"""Fitted predictors as plain arrays, tied to no library's version."""

from dataclasses import dataclass

import numpy as np

from seqtell.compute import Array, kernel
from seqtell.errors import DataError


@dataclass(frozen=True, eq=False)
class Scaling:
    """Standardisation. A missing value becomes the mean, and a constant column 0."""

    means: Array
    scales: Array

    @classmethod
    def of(cls, columns: Array) -> "Scaling":
        sample = columns[:: columns.size // 50_000_000 + 1].astype(float)
        known = np.maximum(1, np.sum(~np.isnan(sample), axis=0))
        means = np.nansum(sample, axis=0) / known
        spreads = np.sqrt(np.nansum((sample - means) ** 2, axis=0) / np.maximum(1, known - 1))
        varies = spreads > 1e-6 * np.abs(means)
        return cls(means, np.where(varies, 1 / np.where(varies, spreads, 1), 0))

    def __call__(self, columns: Array) -> Array:
        scaled = (columns - self.means.astype(columns.dtype)) * self.scales.astype(columns.dtype)
        scaled[np.isnan(scaled)] = 0
        return scaled


@dataclass(frozen=True, eq=False)
class Linear:
    weights: Array  # (columns, outputs)
    intercepts: Array

    def __call__(self, columns: Array) -> Array:
        return columns @ self.weights + self.intercepts


@dataclass(frozen=True, eq=False)
class Trees:
    """The sum of the leaves that a row reaches. It goes left where its value is at most the threshold."""

    roots: Array
    columns: Array  # For each node; -1 at a leaf.
    thresholds: Array
    children: Array  # (nodes, 2); at a leaf, the first is its row in `leaves`.
    leaves: Array  # (leaves, outputs)

    def __post_init__(self) -> None:
        nodes, inner = np.arange(len(self.columns)), self.columns >= 0
        # Children that come after their parent rule out cycles.
        if not (
            self.children.shape == (len(nodes), 2)
            and self.thresholds.shape == nodes.shape
            and np.all((self.roots >= 0) & (self.roots < len(nodes)))
            and np.all((self.children[inner] > nodes[inner, None]) & (self.children[inner] < len(nodes)))
            and np.all((self.children[~inner, 0] >= 0) & (self.children[~inner, 0] < len(self.leaves)))
        ):
            raise DataError("the model's trees do not fit together")

    @classmethod
    def concatenate(cls, parts: list["Trees"], weight: float = 1.0) -> "Trees":
        first_nodes = np.cumsum([0, *(len(part.columns) for part in parts)])
        first_leaves = np.cumsum([0, *(len(part.leaves) for part in parts)])
        children = [
            part.children + np.where(part.columns >= 0, node, leaf)[:, None]
            for part, node, leaf in zip(parts, first_nodes, first_leaves, strict=False)
        ]
        return cls(
            np.concatenate([part.roots + node for part, node in zip(parts, first_nodes, strict=False)]).astype(
                np.int32
            ),
            np.concatenate([part.columns for part in parts]).astype(np.int32),
            np.concatenate([part.thresholds for part in parts]).astype(float),
            np.concatenate(children).astype(np.int32),
            np.concatenate([part.leaves for part in parts]) * weight,
        )

    def __call__(self, columns: Array) -> Array:
        if columns.shape[1] <= self.columns.max(initial=-1):
            raise DataError("the model's trees do not fit its features")
        sums = np.zeros((len(columns), self.leaves.shape[1]))
        rows = np.ascontiguousarray(columns, np.float32)
        _add_leaves(rows, self.roots, self.columns, self.thresholds, self.children, self.leaves, sums)
        return sums


@dataclass(frozen=True, eq=False)
class KernelMachine:
    """A weighted sum of a row's kernel with each of some training rows."""

    kernel: str
    gamma: float
    vectors: Array
    weights: Array  # (vectors, outputs)
    intercepts: Array

    def __call__(self, columns: Array) -> Array:
        return kernel_matrix(self.kernel, self.gamma, columns, self.vectors) @ self.weights + self.intercepts


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The mean target of the k nearest training rows, by Euclidean distance."""

    k: int
    vectors: Array
    targets: Array  # (vectors, outputs)

    def __call__(self, columns: Array) -> Array:
        vectors = self.vectors.astype(float)
        return neighbours_vote(
            nearest_rows(columns.astype(float) @ vectors.T, np.sum(vectors**2, axis=1), self.k), self.targets
        )


def nearest_rows(products: Array, vector_squares: Array, k: int) -> Array:
    """(rows, k), nearest first; of equally near vectors, the earlier."""
    nearest = np.empty((len(products), max(1, min(k, len(vector_squares)))), np.int64)
    _nearest(np.ascontiguousarray(products, float), vector_squares, nearest)
    return nearest


def neighbours_vote(nearest: Array, targets: Array) -> Array:
    """A tied vote goes to the class with the nearest neighbour, as in MATLAB's `knnclassify`."""
    weights = 1 + 1e-6 * 0.5 ** np.arange(nearest.shape[1])
    return np.sum(targets[nearest] * (weights / weights.sum())[:, None], axis=1)


def kernel_matrix(name: str, gamma: float, rows: Array, vectors: Array) -> Array:
    rows, vectors = rows.astype(float, copy=False), vectors.astype(float, copy=False)
    return kernel_from_products(name, gamma, rows @ vectors.T, np.sum(rows**2, axis=1), np.sum(vectors**2, axis=1))


def kernel_from_products(name: str, gamma: float, products: Array, row_squares: Array, vector_squares: Array) -> Array:
    """`quadratic`, `polynomial` and `mlp` are as MATLAB's `svmtrain` defined them, on gamma times the product."""
    if name in ("rbf", "exponential"):
        exponents = products * (2 * gamma)
        exponents -= gamma * row_squares[:, None]
        exponents -= gamma * vector_squares
        return np.exp(exponents if name == "rbf" else -np.sqrt(np.abs(exponents)), out=exponents)
    scaled = gamma * products
    if name == "mlp":
        return np.tanh(scaled - 1)
    return scaled * (1 + scaled) ** ("linear", "quadratic", "polynomial").index(name)


@kernel
def _nearest(products: Array, vector_squares: Array, nearest: Array) -> None:
    k = nearest.shape[1]
    distances = np.empty(k)
    for row in range(len(products)):
        for slot in range(k):
            distances[slot], nearest[row, slot] = np.inf, 0
        for vector in range(len(vector_squares)):
            distance, slot = vector_squares[vector] - 2 * products[row, vector], k - 1
            if distance < distances[slot]:
                while slot and distance < distances[slot - 1]:
                    distances[slot], nearest[row, slot] = distances[slot - 1], nearest[row, slot - 1]
                    slot -= 1
                distances[slot], nearest[row, slot] = distance, vector


@kernel
def _add_leaves(
    rows: Array, roots: Array, columns: Array, thresholds: Array, children: Array, leaves: Array, sums: Array
) -> None:
    # Sixteen rows walk each tree in step, so that their waits for memory overlap.
    nodes = np.empty(16, np.uint32)
    for first in range(0, len(rows), 16):
        count = min(16, len(rows) - first)
        for root in roots:
            for i in range(count):
                nodes[i] = root
            moving = True
            while moving:
                moving = False
                for i in range(count):
                    node = nodes[i]
                    column = columns[node]
                    side = np.uint32(rows[np.uint64(first + i), np.uint32(max(column, 0))] > thresholds[node])
                    child = np.uint32(children[node, side])
                    nodes[i] = child if column >= 0 else node
                    moving |= column >= 0
            for i in range(count):
                leaf = np.uint32(children[nodes[i], 0])
                for output in range(leaves.shape[1]):
                    sums[first + i, output] += leaves[leaf, output]
