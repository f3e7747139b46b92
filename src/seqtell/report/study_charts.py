"""The charts of a study."""

import numpy as np
from markupsafe import Markup

from seqtell.report.charts import Chart, short_label
from seqtell.report.page import COLOURS
from seqtell.studies.design import Figure
from seqtell.studies.fits import ROC_GRID, Record
from seqtell.studies.summaries import Levels, Ranking, Spread, split_by

TITLES = {
    "auc": "AUC",
    "mcc": "MCC",
    "f1": "F-measure",
    "f1_by_class": "F-measure by class",
    "r2": "R²",
    "seconds": "seconds a fit",
    "features_kept": "features kept",
    "average_precision": "average precision",
}


def level_text(levels: Levels) -> str:
    return (
        " ".join(f"{level:,}" if isinstance(level, int) else str(level) for level in levels if level is not None)
        or "all"
    )


def curves(records: list[Record], figure: Figure, metric: str, classes: tuple[str, ...]) -> Markup:
    """Means over all else, with one standard deviation between splits as a band."""
    y, levels = figure.y or metric, list(split_by(records, figure.x))
    is_size = figure.x == ("size",)
    columns = {f"f1_{name}": short_label(name, 14) for name in classes[:3]} if y == "f1_by_class" else {y: ""}
    chart = Chart(f"{TITLES.get(y, y)} by {figure.x[0]}", 5, 3.7)
    with chart.drawing() as axes:
        for (series, own), colour in zip(split_by(records, figure.series).items(), COLOURS, strict=False):
            points = split_by(own, figure.x)
            x = np.array([level[0] if is_size else levels.index(level) for level in points])
            for (column, name), style in zip(columns.items(), ("-", "--", ":"), strict=False):
                by_split = [
                    [Spread.of(split, column).mean for split in split_by(point, ("repeat", "fold")).values()]
                    for point in points.values()
                ]
                means, spreads = np.array([(np.mean(own), np.std(own)) for own in by_split]).T
                axes.plot(x, means, style, marker=".", color=colour, label=f"{short_label(level_text(series))} {name}")
                if len(columns) == 1:
                    axes.fill_between(x, means - spreads, means + spreads, color=colour, alpha=0.12, linewidth=0)
        if is_size:
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter("{x:,.0f}")
            axes.xaxis.set_minor_formatter("")
        else:
            axes.set_xticks(
                range(len(levels)), list(map(level_text, levels)), rotation=60 if len(levels) > 7 else 0, fontsize=9
            )
        axes.set(xlabel=" and ".join(figure.x), ylabel=TITLES.get(y, y))
        if figure.series or len(columns) > 1:
            axes.legend(ncols=1 + (len(axes.lines) > 4), fontsize=8)
    return chart.svg


def heat_map(records: list[Record], figure: Figure, metric: str) -> Markup:
    y, columns, rows = figure.y or metric, list(split_by(records, figure.x)), split_by(records, figure.series)
    values = np.array(
        [
            [Spread.of(cells.get(column, []), y).mean for column in columns]
            for cells in (split_by(own, figure.x) for own in rows.values())
        ]
    )
    chart = Chart(f"Mean {TITLES.get(y, y)}", 5, 1.9 + 0.3 * len(rows))
    with chart.drawing() as axes:
        axes.pcolormesh(np.ma.masked_invalid(values), cmap="Blues", alpha=0.6, edgecolor="white")
        for (row, column), value in np.ndenumerate(values):
            if np.isfinite(value):
                text = f"{value:,.0f}" if y == "features_kept" else f"{value:.{2 if len(columns) > 7 else 3}f}"
                axes.text(
                    column + 0.5, row + 0.5, text, ha="center", va="center", fontsize=7 if len(columns) > 7 else 8
                )
        axes.set_xticks(
            np.arange(len(columns)) + 0.5, list(map(level_text, columns)), rotation=40, ha="right", fontsize=8
        )
        axes.set_yticks(np.arange(len(rows)) + 0.5, list(map(level_text, rows)), fontsize=8)
        axes.set(title=f"Mean {TITLES.get(y, y)}", xlabel=" and ".join(figure.x), ylabel=" and ".join(figure.series))
        axes.invert_yaxis()
    return chart.svg


def roc_bands(records: list[Record], figure: Figure, positive: str) -> Markup:
    chart = Chart("ROC curves with their spread", 5, 3.9)
    with chart.drawing() as axes:
        for (series, own), colour in zip(split_by(records, figure.series).items(), COLOURS, strict=False):
            rates = np.array([record["roc"] for record in own])
            axes.plot(ROC_GRID, rates.mean(axis=0), color=colour, label=short_label(level_text(series)))
            axes.fill_between(ROC_GRID, *np.percentile(rates, [5, 95], axis=0), color=colour, alpha=0.12, linewidth=0)
        axes.plot([0, 1], [0, 1], ":", color="#9aa3af")
        axes.set(
            xlabel="False positive rate",
            ylabel="True positive rate",
            title=f"{short_label(positive)}: mean, and 90% of the fits",
        )
        axes.legend(loc="lower right")
    return chart.svg


def critical_difference(ranking: Ranking) -> Markup:
    """Mean ranks, best on top. Two levels differ if their bars, each a critical difference long, do not overlap."""
    test, order = ranking.test, np.argsort(ranking.test.mean_ranks, kind="stable")
    chart = Chart("Critical-difference diagram", 5, 1.2 + 0.2 * len(order))
    with chart.drawing() as axes:
        for row, level in enumerate(order):
            colour = "#9aa3af" if test.is_worse(level, order[0]) else COLOURS[0]
            axes.errorbar(
                test.mean_ranks[level], row, xerr=test.critical_difference / 2, fmt="o", color=colour, markersize=4
            )
        axes.axvline(test.mean_ranks[order[0]] + test.critical_difference / 2, color="#9aa3af", linestyle=":")
        axes.set_yticks(range(len(order)), [level_text(ranking.levels[level]) for level in order], fontsize=8)
        axes.set(xlabel=f"Mean rank (1 is best); critical difference {test.critical_difference:.2f}")
        axes.invert_yaxis()
    return chart.svg
