"""What `study` writes."""

from pathlib import Path

from seqtell.report import study_charts, wording
from seqtell.report.page import write_page
from seqtell.report.tables import write_left_out, write_table
from seqtell.studies import StudyResult, summaries
from seqtell.studies.design import FACTORS
from seqtell.studies.study import Outcome

_NOT_TABULAR = ("confusion", "roc", "words")


def write_study(result: StudyResult, folder: Path) -> None:
    records = result.records
    present = dict.fromkeys(
        key for record in records for key, value in record.items() if value is not None and key not in _NOT_TABULAR
    )
    columns = list(dict.fromkeys([*(key for key in ("comparison", "grid", *FACTORS) if key in present), *present]))
    write_table(folder / "results.tsv", [columns, *(map(record.get, columns) for record in records)])
    write_left_out(result.dataset, folder)
    write_page(
        folder / "report.html",
        "study.html",
        result=result,
        dataset=result.dataset,
        design=result.design,
        notes=result.notes,
        answers=study_answers(result),
        summaries=summaries,
        charts=study_charts,
        wording=wording,
        describe=describe,
    )


def study_answers(result: StudyResult) -> list[str]:
    """A sentence for each comparison."""
    prefix = len(result.outcomes) > 1
    return [f"{outcome.comparison.name}: " * prefix + _answer(result, outcome) for outcome in result.outcomes]


def describe(factors: dict[str, object], varied: list[str]) -> str:
    named = ("recipe", "features", "classifier")
    return (
        ", ".join(str(factors[key]) if key in named else f"{key} {factors[key]}" for key in varied if key in factors)
        or "the one setting"
    )


def _answer(result: StudyResult, outcome: Outcome) -> str:
    metric = study_charts.TITLES.get(result.metric, result.metric)
    if result.design.answer == "growth":
        if (growth := summaries.last_growth(outcome, result.metric)) is None:
            return "The data allow only one size, so there is no trend to go by."
        (half, before), (largest, after), noise = growth
        verdict = (
            "More data would probably help"
            if after - before > 2 * noise
            else "There is no clear sign that more data would help"
        )
        return (
            f"{verdict}: from {half:,} to {largest:,} sequences, the mean {metric} goes from {before:.3f} "
            f"to {after:.3f}, where noise is about {noise:.3f}."
        )
    headline, chance = ("auc", 0.5) if outcome.comparison.classes else ("r2", 0)
    caveat = "" if outcome.confirmed[headline].low > chance else ", which is no better than chance"
    if caveat and result.metric != headline:
        caveat = f"; but its {study_charts.TITLES[headline]} of {outcome.confirmed[headline]} is no better than chance"
    best = (
        f"best is {describe(outcome.winner.factors, summaries.varied_factors(outcome))}, with {metric} "
        f"{outcome.confirmed[result.metric]} on {outcome.comparison.is_set_aside.sum():,} sequences "
        f"that had no part in the choice{caveat}."
    )
    if result.design.answer == "shortest" and (shortest := summaries.shortest_windows(outcome, result.metric)):
        windows = [
            f"{window} ({summaries.window_length(window)} letters) for {name}" for name, window in shortest.items()
        ]
        return (
            f"The shortest window not significantly worse than any longer one is {wording.listing(windows)}; the {best}"
        )
    return f"The {best}"
