"""A data set without its redundant sequences, or with classes of one size."""

import numpy as np

from seqtell.datasets import Dataset
from seqtell.errors import UsageError
from seqtell.phrases import count_of
from seqtell.sequences.groups import independent_rows


def thin_out(
    dataset: Dataset, *, non_redundant: bool = False, balance: bool = False, random_state: int | None = 0
) -> Dataset:
    if non_redundant:
        rows = independent_rows(dataset.sequences, dataset.labels)
        dataset = dataset.subset(rows, f"Left out {count_of(len(dataset.targets) - len(rows), 'redundant sequence')}.")
    if balance:
        if not dataset.classes:
            raise UsageError("values have no classes to balance; drop --balance, or make classes with --top")
        rng = np.random.default_rng(random_state)
        members = [rng.permutation(np.flatnonzero(dataset.targets == name)) for name in dataset.classes]
        rows = np.sort(np.concatenate([own[: min(map(len, members))] for own in members]))
        dataset = dataset.subset(
            rows, f"Left out {count_of(len(dataset.targets) - len(rows), 'sequence')} to balance the classes."
        )
    return dataset
