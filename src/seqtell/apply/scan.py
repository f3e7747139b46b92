"""Calls along a genome.

Every so many bases a window is scored. Where that coarse score is among the highest, every base around it is
scored too, since a model that knows positions loses a site that is a few bases off. Both passes use a
quicker, rough form of the model; the whole model then scores the best few windows, and only it makes calls.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from seqtell.apply.inputs import check_for_genomes, genome_window
from seqtell.apply.log_odds import as_scores, class_column
from seqtell.compute import Array, map_threads, single_threaded_blas
from seqtell.datasets.genome import REPEAT, Genome
from seqtell.errors import DataError, UsageError
from seqtell.models.fitted import Model
from seqtell.models.stack import Stack
from seqtell.sequences import DNA, SequenceSet, shuffle_sequences
from seqtell.sequences.packed import offsets_from

DEFAULT_RATE = 20.0
DEFAULT_REFINED = 0.015
_CHUNK = 100_000
_STEPS_A_WINDOW = 4
_FINEST_STRIDE = 48  # Wider cells are refined in two steps.
_FINALISTS = 4
_MOST_UNKNOWN = 0.1
_BACKGROUND_PIECE = 20_000
_SHUFFLED_BLOCK = 200


class Call(NamedTuple):
    """Overlapping windows that reach the cut-off. The summit is the best window's anchor."""

    contig: int
    start: int
    end: int
    summit: int
    strand: int
    score: float


@dataclass(frozen=True, eq=False)
class Stretch:
    """One chunk's results: its windows that reach the cut-off, and the best score in each cell."""

    contig: int
    starts: Array
    strands: Array
    scores: Array
    cell_edges: Array
    cell_scores: Array

    def from_score(self, cutoff: float) -> "Stretch":
        kept = self.scores >= cutoff
        return replace(self, starts=self.starts[kept], strands=self.strands[kept], scores=self.scores[kept])


@dataclass(frozen=True, eq=False)
class Scanner:
    model: Model
    column: int
    up: int
    length: int
    stride: int
    gate: float = -np.inf  # The coarse score from which a cell is refined.
    cutoff: float = np.inf

    @classmethod
    def of(cls, model: Model, target: object | None = None) -> "Scanner":
        check_for_genomes(model)
        window = genome_window(model)
        return cls(
            model, class_column(model, target), window.up, window.length, max(1, window.length // _STEPS_A_WINDOW)
        )

    def stretches(self, genome: Genome, n_jobs: int | None, chunk: int = _CHUNK) -> Iterator[Stretch]:
        step = max(1, chunk // self.stride) * self.stride
        tasks = (
            (contig, first)
            for contig, size in enumerate(genome.lengths.tolist())
            for first in range(0, size - self.length + 1, step)
        )

        def scan(task: tuple[int, int]) -> Stretch:
            contig, first = task
            end = min(first + step + self.length - 1, genome.lengths[contig])
            return self.stretch(contig, first, genome.read(contig, first, end) % REPEAT)

        with single_threaded_blas():
            yield from map_threads(scan, tasks, n_jobs)

    def stretch(self, contig: int, first: int, codes: Array) -> Stretch:
        """`codes` start at `first`, a multiple of the stride, so that cells do not depend on the chunks."""
        count = len(codes) - self.length + 1
        edges = np.append(np.arange(0, count, self.stride), count)
        best, found = np.full(len(edges) - 1, -np.inf), []
        for strand in (1,) if self.model.about.get("strand") == "both" else (1, -1):
            middles = (edges[:-1] + edges[1:]) // 2
            coarse = self._scores(self._rough, codes, middles, strand)
            cells = np.flatnonzero(coarse >= min(self.gate, self.cutoff))
            starts = self._finalists(codes, edges[cells], edges[cells + 1], strand)
            scores = self._scores(self.model, codes, starts, strand)
            coarse[cells] = -np.inf
            best = np.maximum(best, coarse)
            np.maximum.at(best, starts // self.stride, scores)
            passing = scores >= self.cutoff
            found.append((first + starts[passing], np.full(passing.sum(), strand), scores[passing]))
        starts, strands, scores = map(np.concatenate, zip(*found, strict=True))
        order = np.argsort(starts, kind="stable")
        return Stretch(contig, starts[order], strands[order], scores[order], first + edges + self.length // 2, best)

    def calls(self, stretches: Iterable[Stretch]) -> Iterator[Call]:
        """Windows that overlap by at least half are merged, across chunks too."""
        call = None
        for stretch in stretches:
            for start, strand, score in zip(
                stretch.starts.tolist(), stretch.strands.tolist(), stretch.scores.tolist(), strict=True
            ):
                summit = start + (self.up if strand > 0 else self.length - 1 - self.up)
                own = Call(stretch.contig, start, start + self.length, summit, strand, score)
                if call is not None and call.contig == own.contig and call.end - start >= self.length / 2:
                    call = (own if score > call.score else call)._replace(start=call.start, end=own.end)
                else:
                    yield from [call] if call else []
                    call = own
        yield from [call] if call else []

    @cached_property
    def _rough(self) -> Model:
        scorer = self.model.scorer
        return replace(self.model, scorer=scorer.rough()) if isinstance(scorer, Stack) else self.model

    def _finalists(self, codes: Array, lows: Array, highs: Array, strand: int) -> Array:
        """The starts of the best few windows in each of these cells; of all of them if nothing is gated."""
        peaks, radius = (lows + highs) // 2, self.stride
        for step in sorted({-(-self.stride // _FINEST_STRIDE), 1}, reverse=True):
            near = peaks[:, None] + np.arange(-radius, radius + 1, 1 if self.gate == -np.inf else step)
            inside = (near >= lows[:, None]) & (near < highs[:, None])
            if self.gate == -np.inf:
                return near[inside]
            scores = np.full(near.shape, -np.inf)
            scores[inside] = self._scores(self._rough, codes, near[inside], strand)
            best = np.arange(len(near))[:, None], np.argsort(-scores, axis=1, kind="stable")[:, :_FINALISTS]
            peaks, radius = near[best][:, 0], step - 1
        return near[best][inside[best]]

    def _scores(self, model: Model, codes: Array, starts: Array, strand: int) -> Array:
        """Minus infinity where too much is unknown."""
        scores, all_windows = (
            np.full(len(starts), -np.inf),
            np.lib.stride_tricks.sliding_window_view(codes, self.length),
        )
        for rows in np.array_split(np.arange(len(starts)), len(starts) * self.length // 2_000_000 + 1):
            windows = all_windows[starts[rows]]
            is_known = np.mean(windows >= DNA.size, axis=1) <= _MOST_UNKNOWN
            windows = windows[is_known] if strand > 0 else DNA.complements[windows[is_known, ::-1]]
            sequences = SequenceSet(
                windows.ravel(), offsets_from(np.full(len(windows), self.length)), self.model.alphabet
            )
            scores[rows[is_known]] = as_scores(self.model, model.predict(sequences), self.column)
        return scores


@dataclass(frozen=True, eq=False)
class Rates:
    """How often background sequence is called at each score."""

    scores: Array  # Of its calls, rising.
    megabases: float

    def at(self, score: float) -> float:
        """Calls a megabase. The call itself counts as one, so the rate is never 0."""
        return float(len(self.scores) - np.searchsorted(self.scores, score) + 1) / self.megabases


def calibrate(
    scanner: Scanner,
    background: Genome,
    *,
    shuffled: bool,
    rate: float,
    refined: float,
    seed: int | None,
    n_jobs: int | None,
) -> tuple[Scanner, Rates]:
    """Set the gate to refine a share of the background's cells, and the cut-off to call it `rate` times a megabase."""
    if not 1 <= rate <= 2000 or not 0 < refined <= 1:
        raise UsageError(
            f"the rate must be from 1 to 2,000 and the share refined above 0 and at most 1, not {rate} and {refined}"
        )
    pieces = _sample(background, scanner.length, max(1e6, 2e7 / rate), shuffled, np.random.default_rng(seed))
    megabases = sum(len(piece) - scanner.length + 1 for piece in pieces) / 1e6
    if rate * megabases < 2:
        raise DataError(
            f"{background.name} has too little sequence to measure {rate:g} calls a megabase; give "
            "more, or a higher --rate"
        )

    def scan(with_scanner: Scanner, chosen: list[Array]) -> list[Stretch]:
        with single_threaded_blas():
            return list(map_threads(lambda task: with_scanner.stretch(task[0], 0, task[1]), enumerate(chosen), n_jobs))

    coarse = np.concatenate(
        [own.cell_scores for own in scan(replace(scanner, gate=np.inf), pieces[:: len(pieces) // 15 + 1])]
    )
    # A cell's score is the better of its two strands, so twice the share of cells holds that share of strands.
    gate = np.quantile(coarse[np.isfinite(coarse)], 1 - 2 * refined) if refined < 0.5 else -np.inf
    lowest = np.quantile(coarse[np.isfinite(coarse)], 1 - min(0.5, max(2 * refined, 2e-6 * rate * scanner.stride)))
    stretches = scan(replace(scanner, gate=gate, cutoff=lowest), pieces)

    def called(cutoff: float) -> list[float]:
        """A higher cut-off also splits calls, so they are merged anew for each."""
        return [call.score for call in scanner.calls(stretch.from_score(cutoff) for stretch in stretches)]

    cutoffs = np.unique(np.concatenate([[lowest], *(np.nextafter(own.scores, np.inf) for own in stretches)]))
    cutoff = cutoffs[bisect_left(cutoffs, True, key=lambda own: len(called(own)) + 1 <= rate * megabases)]
    return replace(scanner, gate=gate, cutoff=cutoff), Rates(np.sort(called(cutoff)), megabases)


def _sample(genome: Genome, length: int, letters: float, shuffled: bool, rng: np.random.Generator) -> list[Array]:
    """Random pieces. Shuffled ones keep the local composition, and a small genome gives several shuffles."""
    size = max(_BACKGROUND_PIECE, 10 * length)
    places = [
        (contig, first)
        for contig, own in enumerate(genome.lengths.tolist())
        for first in range(0, own - length + 1, size)
    ]
    pieces: list[Array] = []
    while letters > 0:
        for index in rng.permutation(len(places)):
            contig, first = places[index]
            codes = genome.read(contig, first, min(first + size, genome.lengths[contig])) % REPEAT
            if np.mean(codes >= DNA.size) <= _MOST_UNKNOWN:
                blocks = SequenceSet(codes, np.append(np.arange(0, len(codes), _SHUFFLED_BLOCK), len(codes)), DNA)
                pieces.append(
                    shuffle_sequences(blocks, random_state=int(rng.integers(2**32))).codes if shuffled else codes
                )
                letters -= max(len(codes) - length + 1, 100)
            if letters <= 0:
                break
        if not pieces:
            raise DataError(
                f"{genome.name} has no stretch of {length:,} known bases, which the model reads; check the file"
            )
        if not shuffled:
            break
    return pieces
