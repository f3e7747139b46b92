"""What every part of the stack learns from, and what a part must offer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.special import expit, log_softmax, softmax

from seqtell.compute import Array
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
    # float32 (rows, outputs): 0 or 1 for two classes, one-hot for more, or standardised values.
    targets: Array
    is_regression: bool
    folds: Array
    seed: int

    @property
    def prior(self) -> Array:
        """The best scores that ignore the sequence."""
        mean = self.targets.mean(axis=0, dtype=float)
        return mean if self.is_regression else np.log(mean / (1 - mean) if len(mean) == 1 else mean)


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
    finish: Callable[[list], tuple[Part, Array]]  # type: ignore[type-arg]


def expected_targets(scores: Array, is_regression: bool) -> Array:
    if is_regression:
        return scores
    return expit(scores) if scores.shape[1] == 1 else softmax(scores, axis=1)


def losses(scores: Array, targets: Array, is_regression: bool) -> Array:
    """Each row's log loss, or half its squared error."""
    if is_regression:
        return 0.5 * (scores - targets)[:, 0] ** 2
    if scores.shape[1] == 1:
        return (np.logaddexp(0, scores) - targets * scores)[:, 0]
    return -np.sum(targets * log_softmax(scores, axis=1), axis=1)
