"""Smooth models of the descriptors: ridge regression, plain and with a Gaussian kernel."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from seqtell.compute import Array
from seqtell.models.predictors import KernelMachine, Linear, kernel_matrix
from seqtell.models.stack.problem import FOLDS, Problem, Training, Views

import os
E=lambda k,v: float(os.environ.get(k,v))
_LANDMARKS = int(E('KL',600))
_MOST_ROWS_A_FOLD = 4000


@dataclass(frozen=True, eq=False)
class DescriptorModel:
    source: str
    columns: Array
    predictor: Linear | KernelMachine

    def scores(self, views: Views) -> Array:
        # BLAS rounds differently from batch to batch; single precision hides that.
        return self.predictor(views.descriptors[:, self.columns].astype(float)).astype(np.float32)


def train_linear(problem: Problem, source: str, columns: Array) -> Training:
    def train() -> tuple[DescriptorModel, Array]:
        features = problem.views.descriptors[:, columns]
        weights, intercepts, held_out = _ridge(problem, lambda rows: features[rows].astype(float), (3, 30, 300, 3000))
        return DescriptorModel(source, columns, Linear(weights, intercepts)), held_out

    return Training([train], lambda results: results[0])


def train_kernel(problem: Problem, source: str, columns: Array) -> Training:
    """The kernel is spanned by a sample of the rows (Nystrom's method), so cost grows linearly."""

    def train() -> tuple[DescriptorModel, Array]:
        features, gamma = problem.views.descriptors[:, columns], E('KG',0.4) / len(columns)
        landmarks = features[np.random.default_rng(problem.seed).permutation(len(features))[:_LANDMARKS]]
        among = kernel_matrix("rbf", gamma, landmarks, landmarks) + 1e-4 * np.eye(len(landmarks))
        weights, intercepts, held_out = _ridge(
            problem, lambda rows: kernel_matrix("rbf", gamma, features[rows], landmarks), (0.3, 1.5, 8), among
        )
        return DescriptorModel(source, columns, KernelMachine("rbf", gamma, landmarks, weights, intercepts)), held_out

    return Training([train], lambda results: results[0])


def _ridge(
    problem: Problem, features: Callable[[Array], Array], penalties: tuple[float, ...], metric: Array | None = None
) -> tuple[Array, Array, Array]:
    """Mean weights and intercepts of the folds' models, and out-of-fold scores, at the best penalty.

    The penalty is on the weights' squared length, measured by `metric` if there is one.
    """
    # Least squares on a class's indicator, stretched to about the scale of log odds.
    mean = problem.targets.mean(axis=0, dtype=float)
    targets = (problem.targets - mean) / (1 if problem.is_regression else mean * (1 - mean))
    members = [np.flatnonzero(problem.folds == fold) for fold in range(FOLDS)]
    moments = []
    for rows in members:
        rows = np.random.default_rng(problem.seed).permutation(rows)[:_MOST_ROWS_A_FOLD]
        block = features(rows)
        moments.append([len(rows), block.sum(axis=0), targets[rows].sum(axis=0), block.T @ block, block.T @ targets[rows]])
    totals = [sum(terms) for terms in zip(*moments, strict=True)]
    weights, intercepts = [], []
    held_out = np.empty((len(penalties), *targets.shape))
    for rows, own in zip(members, moments, strict=True):
        count, sums, target_sums, squares, products = (whole - part for whole, part in zip(totals, own, strict=True))
        squares, products = squares - np.outer(sums, sums) / count, products - np.outer(sums, target_sums) / count
        penalty_matrix = np.eye(len(squares)) if metric is None else metric
        fits = np.array([cho_solve(cho_factor(squares + p * penalty_matrix, check_finite=False), products) for p in penalties])
        weights.append(fits)
        intercepts.append((target_sums - sums @ fits) / count + problem.prior)
        for chunk in np.array_split(rows, len(rows) // 5000 + 1):
            held_out[:, chunk] = features(chunk) @ fits + intercepts[-1][:, None]
    best = np.argmin(np.sum((held_out - problem.prior - targets) ** 2, axis=(1, 2)))
    return np.mean(weights, axis=0)[best], np.mean(intercepts, axis=0)[best], held_out[best]
