"""The charts of a fit."""

import numpy as np
from markupsafe import Markup
from sklearn.metrics import precision_recall_curve, roc_curve

from seqtell.compute import Array
from seqtell.evaluation import Scores
from seqtell.report.charts import Chart, short_label
from seqtell.report.page import COLOURS
from seqtell.workflows.fit import FitResult

_POINTS = 400
_MOST_CURVES = 10
_BASELINE_STYLES = {"composition": "--", "length": ":", "covariates": "-."}


def curves(result: FitResult) -> list[Markup]:
    """ROC and precision-recall. With more than two classes, each is drawn against the rest."""
    evaluation, shown = result.evaluation, result.dataset.classes
    shown = shown[:1] if len(shown) == 2 else shown[:_MOST_CURVES]
    lines: list[tuple[Scores, int, str, str, str]] = []
    for name, colour in zip(shown, COLOURS, strict=False):
        at = evaluation.classes.index(name)
        lines.append((evaluation.scores, at, "model" if len(shown) == 1 else short_label(name), colour, "-"))
        for baseline, scores in evaluation.baselines.items():
            lines.append(
                (
                    scores,
                    at,
                    f"{baseline} alone" * (len(shown) == 1),
                    "#6b7280" if len(shown) == 1 else colour,
                    _BASELINE_STYLES[baseline],
                )
            )
    charts = []
    for metric, title, x_label, y_label in (
        ("auc", "ROC curve", "False positive rate", "True positive rate"),
        ("average_precision", "Precision-recall curve", "Recall", "Precision"),
    ):
        chart = Chart(title)
        with chart.drawing() as axes:
            for scores, at, label, colour, style in lines:
                x, y = _curve(metric, evaluation.truth == at, scores.predictions.outputs[:, at])
                label = label and f"{label} ({scores.by_class[at][metric].value:.3f})"
                axes.plot(x, y, style, color=colour, linewidth=2 if style == "-" else 1.1, label=label)
            for baseline in evaluation.baselines if len(shown) > 1 else ():
                axes.plot([], [], _BASELINE_STYLES[baseline], color="#6b7280", linewidth=1.1, label=f"{baseline} alone")
            axes.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.02), xlabel=x_label, ylabel=y_label)
            axes.legend(loc="lower right" if metric == "auc" else "best", frameon=True, edgecolor="none")
        charts.append(chart.svg)
    return charts


def _curve(metric: str, is_member: Array, scores: Array) -> tuple[Array, Array]:
    if metric == "auc":
        x, y, _ = roc_curve(is_member, scores)
    else:
        y, x, _ = precision_recall_curve(is_member, scores)
        y[-1] = y[-2]  # Nothing is called at recall 0, so there is no precision of 1 to draw.
    kept = np.unique(np.linspace(0, len(x) - 1, _POINTS).astype(int))
    return x[kept], y[kept]


def scatter(result: FitResult) -> Markup:
    evaluation = result.evaluation
    step = len(evaluation.truth) // 2000 + 1
    truth, predicted = evaluation.truth[::step], evaluation.scores.predictions.outputs[::step, 0]
    chart = Chart("Predicted against measured values")
    with chart.drawing() as axes:
        axes.plot(truth, predicted, ".", color=COLOURS[0], alpha=min(1, 0.25 + 50 / len(truth)), markeredgewidth=0)
        axes.axline((truth.mean(), truth.mean()), slope=1, color="#6b7280", linewidth=1)
        axes.set(xlabel="Measured", ylabel="Predicted, held out")
    return chart.svg


def position_importance(result: FitResult) -> Markup | None:
    if result.positions is None:
        return None
    axis = result.findings.axis
    edges = result.positions.edges - np.median(axis.origins)
    chart = Chart("Importance of each stretch of the sequence", 5.2, 2.5)
    with chart.drawing() as axes:
        axes.bar(edges[:-1], 100 * result.positions.importance, np.diff(edges) * 0.9, align="edge", color=COLOURS[0])
        axes.axhline(0, color="#9aa3af", linewidth=0.8)
        axes.set(xlabel=f"Position {axis.title}", ylabel="Importance (%)")
    return chart.svg
