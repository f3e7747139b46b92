"""Which rows are held out."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import BaseCrossValidator

from seqtell.compute import Array
from seqtell.features.base import classes_or_values
from seqtell.sequences import as_sequence_set, assign_folds, group_sequences
from seqtell.sequences.folds import check_folds
from seqtell.sequences.groups import number_groups

DEFAULT_FOLDS = 5
_ENOUGH_FOR_HOLD_OUT = 5000  # Of the smallest class; a fifth of that pins an AUC to about 0.02.


class SimilarityKFold(BaseCrossValidator):
    """Folds that keep similar sequences together, or follow `groups`, and keep classes even.

    >>> sequences = ["ACGTACGGTCAGTTGA", "TCAACTGACCGTACGT", "GGGATCCATAGCTTAC", "CTTAGGCATCAAGTCC"]
    >>> [test.tolist() for _, test in SimilarityKFold(2).split(sequences)]
    [[0, 1], [2, 3]]
    """

    def __init__(
        self, n_splits: int = DEFAULT_FOLDS, *, random_state: int | None = 0, n_jobs: int | None = None
    ) -> None:
        self.n_splits = n_splits
        self.random_state = random_state
        self.n_jobs = n_jobs

    def split(
        self, X: Iterable[str], y: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Iterator[tuple[Array, Array]]:
        sequences = as_sequence_set(X)
        groups = group_sequences(sequences, n_jobs=self.n_jobs).groups if groups is None else groups
        targets = None if y is None else classes_or_values(y, len(sequences))
        labels = None if targets is None or targets.dtype.kind == "f" else targets
        folds, _ = plan_folds(number_groups(groups, len(sequences)), labels, self.n_splits, self.random_state)
        return ((np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(self.n_splits))

    def get_n_splits(self, X: object = None, y: object = None, groups: object = None) -> int:
        return self.n_splits


def plan_folds(groups: Array, labels: Array | None, n_folds: int | None, seed: int | None) -> tuple[Array, int]:
    """Each row's fold, and how many of the folds to hold out in turn.

    Unless a number is asked for, a small set gets five-fold cross-validation and a large one a single hold-out.
    """
    count = DEFAULT_FOLDS if n_folds is None else n_folds
    check_folds(groups, labels, count)
    smallest = len(groups) // 2 if labels is None else np.unique(labels, return_counts=True)[1].min()
    is_large = n_folds is None and smallest >= _ENOUGH_FOR_HOLD_OUT
    return assign_folds(groups, labels, count, random_state=seed), 1 if is_large else count
