"""From similar pairs to the groups that must share a fold."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from seqtell.compute import Array, kernel
from seqtell.errors import UsageError
from seqtell.sequences.packed import SequenceSet
from seqtell.sequences.similarity import Links, find_links

_NEAR_COPY = 0.7  # A link this strong is never cut.
_RELATIVE = 0.25  # A link this strong makes two sequences one piece of evidence.
_LARGEST_GROUP_SHARE = 0.2
_LARGEST_GROUP_AT_LEAST = 30


@dataclass(frozen=True)
class Grouping:
    """`groups` share a fold. `families` are tighter: their members count once in tests of motifs."""

    groups: Array
    families: Array
    links: Links

    def count_crossing(self, folds: Array) -> int:
        """How many of the similar pairs are in different folds."""
        return int(np.sum(folds[self.links.first] != folds[self.links.second]))


def group_sequences(
    sequences: SequenceSet, *, given: ArrayLike | None = None, n_jobs: int | None = 1
) -> Grouping:
    """Group similar sequences, strongest links first.

    Repeats can chain a whole data set together, so a link is cut if it would make a group larger than a
    fifth of the set, unless it joins near-copies. `given` groups are never split, and are joined by
    similarity only within that size.
    """
    links = find_links(sequences, n_jobs=n_jobs)
    rows = np.arange(len(sequences))
    order = np.argsort(-links.strength, kind="stable")
    first, second, strength = links.first[order], links.second[order], links.strength[order]
    largest = max(int(_LARGEST_GROUP_SHARE * len(rows)), _LARGEST_GROUP_AT_LEAST)
    uncut, close = int(np.sum(strength >= _NEAR_COPY)), int(np.sum(strength >= _RELATIVE))
    families = _join(rows, first[:close], second[:close], uncut, largest)
    if given is None:
        groups = _join(rows, first, second, uncut, largest)
    else:
        groups = _join(number_groups(given, len(rows)), first, second, 0, largest)
    return Grouping(number_groups(groups, len(rows)), families, links)


def number_groups(groups: ArrayLike, n_rows: int) -> Array:
    """Any labels of groups as numbers from 0, in order of first appearance."""
    labels = np.asarray(groups)
    if labels.shape != (n_rows,):
        raise UsageError(f"groups must have one entry for each of the {n_rows} sequences, not shape {labels.shape}")
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]


def with_groups(
    sequences: SequenceSet, groups: ArrayLike | None, n_jobs: int | None
) -> tuple[SequenceSet, Array]:
    """The sequences with their families known, and their groups: those given, else by similarity."""
    if groups is not None and sequences.families is not None:
        return sequences, number_groups(groups, len(sequences))
    grouping = group_sequences(sequences, n_jobs=n_jobs)
    chosen = grouping.groups if groups is None else number_groups(groups, len(sequences))
    return replace(sequences, families=grouping.families), chosen


def independent_rows(sequences: SequenceSet, labels: Array | None) -> Array:
    """The first row of each family, or with labels the first of each label in each family."""
    families = group_sequences(sequences).families if sequences.families is None else sequences.families
    if labels is not None:
        kinds, numbers = np.unique(labels, return_inverse=True)
        families = families * len(kinds) + numbers
    return np.sort(np.unique(families, return_index=True)[1])


@kernel
def _root(parents: Array, node: int) -> int:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


@kernel
def _join(start: Array, first: Array, second: Array, uncut: int, largest: int) -> Array:
    """Merge the `start` groups along the links; all but the first `uncut` give way to the size limit."""
    parents = np.arange(len(start))
    sizes = np.zeros(len(start), np.int64)
    for group in start:
        sizes[group] += 1
    for link in range(len(first)):
        a, b = _root(parents, start[first[link]]), _root(parents, start[second[link]])
        if a != b and (link < uncut or sizes[a] + sizes[b] <= largest):
            parents[b] = a
            sizes[a] += sizes[b]
    joined = np.empty_like(start)
    for row in range(len(start)):
        joined[row] = _root(parents, start[row])
    return joined
