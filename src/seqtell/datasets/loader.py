"""The one loader: inputs to a data set with negatives, groups and a window."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike

import numpy as np

from seqtell.compute import Array
from seqtell.datasets.dataset import BACKGROUND, Dataset, HeldOutSet
from seqtell.datasets.given_groups import read_groups
from seqtell.datasets.inputs import Input, Labelled, read_inputs
from seqtell.datasets.labels import label_key, match_classes, order_classes
from seqtell.datasets.notes import Notes
from seqtell.datasets.oddities import note_filled, note_oddities
from seqtell.datasets.options import InputOptions
from seqtell.datasets.records import UniqueIds
from seqtell.errors import DataError, UsageError
from seqtell.formats.text import FilePath, display_name
from seqtell.phrases import quoted
from seqtell.sequences import Grouping, SequenceSet, Window, group_sequences, shuffle_sequences


def load_dataset(
    inputs: FilePath | Sequence[FilePath],
    options: InputOptions | None = None,
    *,
    test: Sequence[FilePath] = (),
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> Dataset:
    """Read files as the command line does: each `FILE` or `NAME=FILE` is a class, or a labelled table.

    One class alone gets shuffled negatives. Similar sequences are grouped before any window is cut.
    """
    inputs = [inputs] if isinstance(inputs, str | PathLike) else inputs
    if not inputs:
        raise UsageError("give at least one input")
    options, notes = options or InputOptions(), Notes()
    window = None if options.window is None else Window.parse(options.window, options.anchor)
    read = read_inputs(inputs, options, notes)
    classes = order_classes(read.targets, options.positive, from_table=read.from_table) if read.has_classes else ()
    if not classes and np.ptp(read.targets) == 0:
        raise DataError(f"every sequence has the value {read.targets[0]:g}; check --label-column")
    shuffled = len(classes) == 1
    if shuffled:
        classes = (classes[0], "shuffled" if label_key(classes[0]) == BACKGROUND else BACKGROUND)
        if options.covariates:
            raise UsageError("shuffled negatives have no covariates; give a second class, or drop --covariate")
    assert read.sequences.ids is not None
    given = None if options.groups is None else read_groups(options.groups, read.sequences.ids, notes)
    grouping = group_sequences(read.sequences, given=given, n_jobs=n_jobs)
    rng = np.random.default_rng(random_state)

    def finish(part: Labelled, groups: Grouping, add_shuffles: bool) -> tuple[SequenceSet, Array, Grouping]:
        sequences, targets = part.sequences, part.targets
        if window is not None:
            note_filled(window, sequences, notes)
            sequences = window.cut(sequences)
        if add_shuffles:
            sequences, groups = _with_shuffles(sequences, groups, int(rng.integers(2**32)))
            targets = np.repeat(classes, len(targets))
        return replace(UniqueIds("", notes)(sequences), families=groups.families), targets, groups

    sequences, targets, grouping = finish(read, grouping, shuffled)
    real = slice(len(read.sequences))
    note_oddities(sequences[real], targets[real], () if shuffled else classes, notes)
    held_out = None
    if test:
        tested = _read_test(test, read, classes, shuffled, options, notes)
        shuffled = shuffled and len(set(tested.targets)) == 1
        resembles = _resembles(tested.sequences, read.sequences, n_jobs)
        test_sequences, test_targets, test_grouping = finish(
            tested, group_sequences(tested.sequences, n_jobs=n_jobs), shuffled
        )
        held_out = HeldOutSet(test_sequences, test_targets, test_grouping.groups, np.tile(resembles, 1 + shuffled))
    return Dataset(
        sequences=sequences,
        targets=targets,
        classes=classes,
        sources=tuple(display_name(Input.parse(item).path) for item in inputs),
        grouping=grouping,
        notes=tuple(notes),
        window=window,
        anchor=options.anchor if window is None else window.up,
        shuffled=shuffled,
        test=held_out,
    )


def _with_shuffles(sequences: SequenceSet, grouping: Grouping, seed: int) -> tuple[SequenceSet, Grouping]:
    """Each shuffle shares its parent's group and family."""
    ids = np.array([f"{sequences.name(row)}_shuffled" for row in range(len(sequences))], object)
    shuffles = replace(shuffle_sequences(sequences, random_state=seed), ids=ids)
    doubled = replace(grouping, groups=np.tile(grouping.groups, 2), families=np.tile(grouping.families, 2))
    return SequenceSet.concatenate([sequences, shuffles]), doubled


def _read_test(
    inputs: Sequence[FilePath],
    training: Labelled,
    classes: tuple[str, ...],
    shuffled: bool,
    options: InputOptions,
    notes: Notes,
) -> Labelled:
    options = replace(options, task="classification" if classes else "regression")
    read = read_inputs(inputs, options, notes, training.sequences.alphabet)
    if not classes:
        return read
    given = list(dict.fromkeys(read.targets.tolist()))
    if shuffled and len(given) == 1:
        if label_key(given[0]) == label_key(classes[1]):
            raise DataError(f"the test input has no sequences of the class {quoted(classes[0])}; add them")
        classes = classes[:1]
    matched = match_classes(given, classes, from_table=read.from_table)
    for name, own in matched.items():
        if label_key(name) != label_key(own):
            notes.say(f"Took the test class {quoted(name)} as {quoted(own)}, by the order of the inputs.")
    return replace(read, targets=np.array([matched[name] for name in read.targets.tolist()]))


def _resembles(test: SequenceSet, training: SequenceSet, n_jobs: int | None) -> Array:
    """Whether each test sequence is linked to a training sequence, or in the family of one."""
    joint = group_sequences(SequenceSet.concatenate([training, test]), n_jobs=n_jobs)
    resembles = np.isin(joint.families, joint.families[: len(training)])
    pairs = np.sort([joint.links.first, joint.links.second], axis=0)
    resembles[pairs[1, pairs[0] < len(training)]] = True
    return resembles[len(training) :]
