"""What a study's records add up to."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from seqtell.compute import Array
from seqtell.evaluation.ranks import RankTest, rank_test
from seqtell.sequences import as_sequence_set
from seqtell.studies.design import Setting
from seqtell.studies.fits import Record
from seqtell.studies.study import Outcome

Levels = tuple[object, ...]


@dataclass(frozen=True)
class Spread:
    mean: float
    sd: float

    @classmethod
    def of(cls, records: Iterable[Record], column: str) -> "Spread":
        values = [record[column] for record in records if np.isfinite(record.get(column, np.nan))]
        return cls(
            float(np.mean(values)) if values else np.nan, float(np.std(values, ddof=1)) if len(values) > 1 else 0.0
        )


@dataclass(frozen=True, eq=False)
class Ranking:
    levels: list[Levels]
    test: RankTest


def records_of(outcome: Outcome, grid: str | None = None) -> list[Record]:
    return [record for setting, own in outcome.fits.items() if grid in (None, setting.grid) for record in own]


def split_by(records: Iterable[Record], factors: Sequence[str]) -> dict[Levels, list[Record]]:
    """In order of first appearance."""
    groups: dict[Levels, list[Record]] = {}
    for record in records:
        groups.setdefault(tuple(map(record.get, factors)), []).append(record)
    return groups


def varied_factors(outcome: Outcome) -> list[str]:
    """Those that tell the settings apart. A recipe's name stands for the choices that it implies."""
    listed, varied = [setting.factors for setting in outcome.fits], list[str]()
    for factor in dict.fromkeys(key for own in listed for key in own if key != "grid"):
        if len(split_by(listed, [*varied, factor])) > len(split_by(listed, varied)):
            varied.append(factor)
    return varied


def leaderboard(outcome: Outcome, metric: str) -> list[tuple[Setting, Spread]]:
    return sorted(
        ((setting, Spread.of(own, metric)) for setting, own in outcome.fits.items()), key=lambda entry: -entry[1].mean
    )


def rank_levels(records: list[Record], factors: Sequence[str], metric: str) -> Ranking | None:
    """Each split is a block. None if there are not two of each."""
    levels = split_by(records, factors)
    blocks = [
        [Spread.of(own, metric).mean for own in split_by(level, ("training", "repeat", "fold")).values()]
        for level in levels.values()
    ]
    if len(blocks) < 2 or len(blocks[0]) < 2 or np.isnan(blocks).any():
        return None
    return Ranking(list(levels), rank_test(np.transpose(blocks)))


def shortest_windows(outcome: Outcome, metric: str) -> dict[str, str]:
    """For each classifier, the shortest window that is not significantly worse than any longer one."""
    shortest = {}
    for (classifier,), records in split_by(records_of(outcome), ["classifier"]).items():
        ranking = rank_levels(sorted(records, key=lambda record: window_length(record["window"])), ["window"], metric)
        if ranking is not None:
            count = len(ranking.levels)
            first = next(
                at
                for at in range(count)
                if not any(ranking.test.is_worse(at, longer) for longer in range(at + 1, count))
            )
            shortest[str(classifier or "default model")] = str(ranking.levels[first][0])
    return shortest


def window_length(window: str) -> int:
    return sum(map(int, window.split(":"))) + 1


def last_growth(outcome: Outcome, metric: str) -> tuple[tuple[int, float], tuple[int, float], float] | None:
    """The mean metric over all settings at about half of the largest size and at it, and the noise in one score."""
    by_size = {records[0]["size"]: records for records in split_by(records_of(outcome), ["size"]).values()}
    if len(by_size) < 2:
        return None
    largest = max(by_size)
    half = min((size for size in by_size if size != largest), key=lambda size: abs(np.log(2 * size / largest)))
    before, after = (Spread.of(by_size[size], metric).mean for size in (half, largest))
    tested = sum(own[0]["n_test"] for own in split_by(by_size[largest], ("repeat", "fold", "training")).values())
    return (
        (half, before),
        (largest, after),
        float(np.sqrt(np.clip(after * (1 - after), 0.01, None) / min(tested, largest))),
    )


def recurrence(
    records: list[Record], wanted: Sequence[str], *, both_strands: bool
) -> tuple[int, Counter[str], dict[str, int]]:
    """The number of searches, how many found each motif, and how many found one that holds each wanted word."""
    searches = [
        own[0]["words"]
        for own in split_by((r for r in records if "words" in r), ("training", "repeat", "fold")).values()
    ]
    holding = {}
    for word in (word.upper() for word in wanted):
        spellings = {word, *(as_sequence_set([word], "dna").reverse_complement() if both_strands else ())}
        holding[word] = sum(any(own in motif for motif in found for own in spellings) for found in searches)
    return len(searches), Counter(motif for found in searches for motif in dict.fromkeys(found)), holding


def summed_confusion(records: Iterable[Record]) -> Array:
    return np.sum([record["confusion"] for record in records], axis=0)
