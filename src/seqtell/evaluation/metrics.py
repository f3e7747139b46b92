"""Metrics, computed at once for the rows as they are and for resamples of their groups."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from seqtell.compute import Array, kernel
from seqtell.models.decision import matthews
from seqtell.motifs.association import contrasts
from seqtell.sequences.groups import number_groups

RESAMPLES = 1000


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, draws: Array, widening: float = 1.0) -> "Estimate":
        """`draws[0]` is the figure itself, and the rest its resamples."""
        value, resampled = float(draws[0]), draws[1:][np.isfinite(draws[1:])]
        low, high = np.percentile(resampled, [2.5, 97.5]) if len(resampled) else (value, value)
        return cls(
            value, value - widening * max(0.0, value - float(low)), value + widening * max(0.0, float(high) - value)
        )

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


@dataclass(frozen=True, eq=False)
class Predictions:
    outputs: Array  # (rows, classes) of probabilities, or (rows, 1) of values
    decided: Array | None  # The number of each row's predicted class.

    def __getitem__(self, rows: Array) -> "Predictions":
        return Predictions(self.outputs[rows], None if self.decided is None else self.decided[rows])


@dataclass(frozen=True, eq=False)
class Scores:
    """`f1` is the mean over classes; with more than two, so are `auc` and `average_precision`."""

    metrics: dict[str, Estimate]
    by_class: list[dict[str, Estimate]]
    confusion: Array  # (true, predicted); empty for values
    predictions: Predictions
    draws: Array  # Of the headline metric, for paired comparisons.

    @property
    def headline(self) -> Estimate:
        return self.metrics["auc" if self.by_class else "r2"]


def score_predictions(
    models: Mapping[str, Predictions],
    truth: Array,
    groups: Array,
    *,
    positive: int = 1,
    seed: int | None = 0,
    widening: float = 1.0,
) -> dict[str, Scores]:
    """Score each model on the same resamples of whole groups. `truth` is class numbers or values."""
    groups = number_groups(groups, len(truth))
    scores = {}
    for name, predictions in models.items():
        chunks = [point_metrics(predictions, truth, groups, counts, positive) for counts in _resamples(groups, seed)]
        draws = {metric: np.concatenate([chunk[metric] for chunk in chunks]) for metric in chunks[0]}
        n = 0 if predictions.decided is None else predictions.outputs.shape[1]
        confusion = np.zeros((n, n), np.int64)
        if predictions.decided is not None:
            np.add.at(confusion, (truth, predictions.decided), 1)
        by_class = {metric.removeprefix("class_"): values for metric, values in draws.items() if values.ndim == 2}
        scores[name] = Scores(
            {metric: Estimate.of(values, widening) for metric, values in draws.items() if values.ndim == 1},
            [{metric: Estimate.of(values[:, at], widening) for metric, values in by_class.items()} for at in range(n)],
            confusion,
            predictions,
            draws["auc" if n else "r2"],
        )
    return scores


def _resamples(groups: Array, seed: int | None) -> Iterator[Array]:
    """(draws, groups) of how often each group is drawn, a few at a time. The first draw takes each once."""
    rng, n = np.random.default_rng(seed), groups.max() + 1
    yield np.ones((1, n))
    left = RESAMPLES if len(groups) < 50_000 else RESAMPLES // 4
    while (count := min(left, 2_000_000 // n + 1, 250)) > 0:
        yield np.array([np.bincount(rng.integers(n, size=n), minlength=n) for _ in range(count)], float)
        left -= count


def point_metrics(
    predictions: Predictions, truth: Array, groups: Array, counts: Array, positive: int
) -> dict[str, Array]:
    """Each metric as (draws,), and those of each class as `class_...` (draws, classes)."""
    with np.errstate(divide="ignore", invalid="ignore"):  # A resample may lack a class; it is then left out.
        if predictions.decided is None:
            return _value_metrics(predictions.outputs[:, 0], truth, groups, counts)
        n = predictions.outputs.shape[1]
        cells = csr_matrix((np.ones(len(truth)), (truth * n + predictions.decided, groups)), (n * n, counts.shape[1]))
        confusion = (cells @ counts.T).T.reshape(-1, n, n)
        right, true, predicted = np.diagonal(confusion, 0, 1, 2), confusion.sum(axis=2), confusion.sum(axis=1)
        total = true.sum(axis=1)
        accuracy, by_luck = right.sum(axis=1) / total, np.sum(true * predicted, axis=1) / total**2
        f1 = 2 * right / (true + predicted)
        ranked = np.empty((2, len(counts), n))
        for label in range(n):
            order = np.argsort(-predictions.outputs[:, label], kind="stable")
            ends_tie = np.diff(predictions.outputs[order, label], append=-np.inf) != 0
            ranked[:, :, label] = _ranking_metrics(truth[order] == label, ends_tie, groups[order], counts)
        auc, average_precision = ranked[:, :, positive] if n == 2 else ranked.mean(axis=2)
        return {
            "auc": auc,
            "average_precision": average_precision,
            "mcc": matthews(confusion),
            "f1": f1.mean(axis=1),
            "kappa": (accuracy - by_luck) / (1 - by_luck),
            "accuracy": accuracy,
            "class_auc": ranked[0],
            "class_average_precision": ranked[1],
            "class_precision": right / np.maximum(predicted, 1),
            "class_recall": right / true,
            "class_f1": f1,
        }


def _value_metrics(predicted: Array, truth: Array, groups: Array, counts: Array) -> dict[str, Array]:
    def mean(values: Array) -> Array:
        return counts @ np.bincount(groups, values) / (counts @ np.bincount(groups))

    def covariance(a: Array, b: Array) -> Array:
        a, b = a - a.mean(), b - b.mean()
        return mean(a * b) - mean(a) * mean(b)

    def correlation(a: Array, b: Array) -> Array:
        return covariance(a, b) / np.sqrt(covariance(a, a) * covariance(b, b)) if np.ptp(a) else np.zeros(len(counts))

    return {
        "r2": 1 - mean((predicted - truth) ** 2) / covariance(truth, truth),
        "pearson": correlation(predicted, truth),
        "spearman": correlation(contrasts(predicted)["high"], contrasts(truth)["high"]),
    }


def calibration_error(probabilities: Array, truth: Array, bins: int = 10) -> float:
    """The mean gap between probability and frequency over bins of equal width, averaged over classes."""
    gaps = [
        np.abs(np.bincount(np.minimum(own * bins, bins - 1).astype(int), own - (truth == label))).sum() / len(own)
        for label, own in enumerate(probabilities.T)
    ]
    return float(np.mean(gaps))


@kernel
def _ranking_metrics(is_member: Array, ends_tie: Array, groups: Array, counts: Array) -> Array:
    """(2, draws): AUC and average precision of rows in order of falling score."""
    metrics = np.empty((2, len(counts)))
    for draw in range(len(counts)):
        members = others = members_before = others_before = area = precision = 0.0
        for row in range(len(groups)):
            weight = counts[draw, np.uint64(groups[row])]
            members += weight * is_member[row]
            others += weight * (not is_member[row])
            if ends_tie[row]:
                area += (others - others_before) * (members + members_before) / 2
                precision += (members - members_before) * members / max(members + others, 1.0)
                members_before, others_before = members, others
        metrics[0, draw], metrics[1, draw] = area / (members * others), precision / members
    return metrics
