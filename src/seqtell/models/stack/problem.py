"""What every part of the stack learns from, and what a part must offer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from seqtell.compute import Array
from seqtell.models.losses import prior_scores
from seqtell.sequences import SequenceSet

FOLDS = 8  # Each row's score comes from a model that was trained without the row's fold.


@dataclass(frozen=True, eq=False)
class Views:
    """The same rows, as the parts read them."""

    whole: SequenceSet
    framed: SequenceSet  # Lined up, if the model knows positions; otherwise the whole sequences.
    descriptors: Array  # float32 (rows, descriptors), standardised


@dataclass(frozen=True, eq=False)
class Problem:
    views: Views
    targets: Array  # float32 (rows, outputs)
    is_regression: bool
    folds: Array
    seed: int

    @property
    def prior(self) -> Array:
        return prior_scores(self.targets, self.is_regression)


class Part(Protocol):
    """A fitted part. It is a dataclass of arrays, so that the model file can hold it."""

    @property
    def source(self) -> str:
        """What it reads: `composition`, `words`, `position` or `motifs`."""

    def scores(self, views: Views) -> Array:
        """(rows, outputs)"""


@dataclass(frozen=True)
class Training:
    """A part's training, as tasks that may run on any threads.

    `finish` takes their results and returns the part with its out-of-fold scores.
    """

    tasks: list[Callable[[], object]]
    finish: Callable[[list[Any]], tuple[Part, Array]]
