"""The linear combination of the parts' out-of-fold scores."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from seqtell.compute import Array
from seqtell.models.stack.problem import Problem, expected_targets, losses

_PENALTY = 1.0


@dataclass(frozen=True, eq=False)
class Blend:
    weights: Array  # One for each part, never negative: a part that does worse than chance is noise.
    intercepts: Array

    @classmethod
    def fit(cls, problem: Problem, scores: Array, usable: Array) -> "Blend":
        """`scores` is (parts, rows, outputs); parts that are not `usable` get no weight."""
        step = len(problem.targets) // 200_000 + 1
        targets, centres = problem.targets[::step], scores.mean(axis=1)
        scores = scores[:, ::step] - centres[:, None]
        spreads = np.maximum(scores.std(axis=(1, 2)), 1e-9)
        scores = scores / spreads[:, None, None]

        def objective(values: Array) -> tuple[float, Array]:
            weights, intercepts = values[: len(scores)], values[len(scores) :]
            blended = np.tensordot(weights, scores, 1) + intercepts
            errors = expected_targets(blended, problem.is_regression) - targets
            loss = losses(blended, targets, problem.is_regression).sum() + _PENALTY * weights @ weights / 2
            gradient = np.append(np.tensordot(scores, errors, 2) + _PENALTY * weights, errors.sum(axis=0))
            return loss / len(targets), gradient / len(targets)

        bounds = [(0, None if use else 0) for use in usable] + [(None, None)] * targets.shape[1]
        start = np.append(np.zeros(len(scores)), problem.prior)
        fitted = minimize(objective, start, jac=True, bounds=bounds, method="L-BFGS-B", options={"gtol": 1e-7}).x
        weights = fitted[: len(scores)] / spreads
        return cls(weights, fitted[len(scores) :] - weights @ centres)

    def __call__(self, scores: Array) -> Array:
        return sum(weight * own for weight, own in zip(self.weights, scores, strict=True)) + self.intercepts
