"""Running a whole design, and scoring its winner on rows that had no say in the choice."""

from dataclasses import dataclass, field, replace
from datetime import timedelta
from pathlib import Path
from time import monotonic

import numpy as np

from seqtell.compute import Progress, silent, single_threaded_blas
from seqtell.datasets import Dataset, Notes
from seqtell.evaluation import Estimate
from seqtell.evaluation.metrics import score_predictions
from seqtell.phrases import count_of
from seqtell.studies.design import METRICS, Design, Setting
from seqtell.studies.fits import Record, fits_of
from seqtell.studies.plan import Comparison, Split, Task, comparisons_of, plan_tasks
from seqtell.studies.store import Store, fingerprint
from seqtell.studies.workers import run_locally, run_on_cluster


@dataclass(frozen=True, eq=False)
class Outcome:
    """One comparison's fits, each a record of its factors and figures."""

    comparison: Comparison
    fits: dict[Setting, list[Record]]
    winner: Setting
    confirmed: dict[str, Estimate] = field(default_factory=dict)  # The winner's metrics on any rows set aside.
    followed_up: dict[str, Estimate] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class StudyResult:
    design: Design
    dataset: Dataset
    metric: str
    outcomes: list[Outcome]
    notes: tuple[str, ...]

    @property
    def records(self) -> list[Record]:
        return [record for outcome in self.outcomes for own in outcome.fits.values() for record in own]


def run_study(
    design: Design,
    dataset: Dataset,
    *,
    store: Path | None = None,
    scheduler: str | None = None,
    strand: str = "auto",
    random_state: int = 0,
    n_jobs: int | None = None,
    progress: Progress = silent,
    announce: Progress = silent,
) -> StudyResult:
    """Finished tasks are kept in the folder `store`, and are not run again for the same data and settings."""
    notes = Notes()
    comparisons = comparisons_of(design, dataset, strand, random_state, notes)
    tasks = plan_tasks(design, comparisons, notes)
    sources = [(comparison, fingerprint(comparison, design.settings)) for comparison in comparisons]
    kept = Store(store, [own for _, own in sources])
    results = {task: records for task in tasks if (records := kept.get(task)) is not None}
    waiting = [task for task in tasks if task not in results]
    total, done = (sum(len(task.settings) for task in own) for own in (tasks, results))
    announce(f"{count_of(total, 'fit')}{f', of which {done:,} are finished already' if done else ''}.")
    progress(f"{done:,} of {total:,} fits")
    begun, work_left, work_done = monotonic(), sum(map(_work, waiting)), 0.0
    for task, records in (
        run_on_cluster(sources, waiting, scheduler) if scheduler else run_locally(sources, waiting, n_jobs)
    ):
        kept.put(task, records)
        results[task], done = records, done + len(records)
        work_left, work_done = work_left - _work(task), work_done + _work(task)
        progress(
            f"{done:,} of {total:,} fits, about "
            f"{timedelta(seconds=round((monotonic() - begun) * work_left / work_done))} left"
        )

    metric = (
        design.metric if (design.metric in METRICS[:6]) == bool(dataset.classes) else "auc" if dataset.classes else "r2"
    )
    progress("Scoring the winner")
    outcomes = []
    for number, (comparison, own_fingerprint) in enumerate(sources):
        fits: dict[Setting, list[Record]] = {}
        for task in (task for task in tasks if task.comparison == number):
            place = {
                "training": task.split.training,
                "repeat": task.split.repeat + 1,
                "fold": None if task.split.fold is None else task.split.fold + 1,
            }
            for setting, record in zip(task.settings, results[task], strict=True):
                fits.setdefault(setting, []).append({"comparison": comparison.name} | setting.factors | place | record)
        winner = list(fits)[int(np.nanargmax([np.mean([record[metric] for record in own]) for own in fits.values()]))]
        finalists = [winner] * bool(design.confirm)
        if finalists and design.follow_up and winner.recipe is not None and comparison.classes:
            finalists.append(replace(winner, recipe=replace(winner.recipe, **design.follow_up)))
        outcomes.append(
            Outcome(comparison, fits, winner, *(_confirm(comparison, own_fingerprint, own) for own in finalists))
        )
    if approximate := sum(bool(record.get("approximate")) for records in results.values() for record in records):
        notes.say(
            f"In {count_of(approximate, 'fit')} the SVM had too many rows to be exact, and was "
            "approximated; results.tsv marks them."
        )
    return StudyResult(design, dataset, metric, outcomes, (*dataset.notes, *notes))


def _work(task: Task) -> float:
    """Roughly in proportion to a task's time."""
    first = task.settings[0]
    return len(task.settings) * (first.size or 1) * (40 + sum(map(int, (first.window or "0").split(":"))))


def _confirm(comparison: Comparison, own_fingerprint: str, setting: Setting) -> dict[str, Estimate]:
    with single_threaded_blas():
        (fit,) = fits_of(comparison, own_fingerprint, Task(0, Split(), (setting,)))
        rows = comparison.is_set_aside
        scores = score_predictions(
            {"": fit.predictions}, comparison.truth[rows], comparison.groups[rows], positive=0, seed=comparison.seed
        )
    return scores[""].metrics
