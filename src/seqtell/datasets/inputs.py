"""Several inputs joined into sequences with a target each."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import fspath
from pathlib import Path

import numpy as np

from seqtell.compute import Array
from seqtell.datasets.labels import are_values, label_key, unify_spellings
from seqtell.datasets.notes import Notes
from seqtell.datasets.options import InputOptions
from seqtell.datasets.records import read_batches
from seqtell.errors import DataError, UsageError
from seqtell.formats.tables import is_missing, parse_numbers
from seqtell.formats.text import FilePath, display_name
from seqtell.limits import MAX_DATASET_LETTERS
from seqtell.phrases import quoted
from seqtell.sequences import Alphabet, SequenceSet, as_sequence_set

_COMPRESSION_SUFFIXES = (".gz", ".bgz", ".bz2", ".xz", ".zst")


@dataclass(frozen=True)
class Input:
    path: FilePath
    class_name: str
    is_named: bool  # By the user, as NAME=FILE; the file is then one class, whatever columns it has.

    @classmethod
    def parse(cls, given: FilePath) -> "Input":
        """
        >>> Input.parse("data/peaks.fa.gz").class_name, Input.parse("up=a.fa").class_name
        ('peaks', 'up')
        """
        name, equals, path = fspath(given).partition("=")
        if equals and name.strip() and path and not Path(given).exists():
            return cls(path, name.strip(), is_named=True)
        file = Path(given)
        file = file.with_suffix("") if file.suffix.lower() in _COMPRESSION_SUFFIXES else file
        return cls(given, "stdin" if fspath(given) == "-" else file.stem, is_named=False)


@dataclass(frozen=True)
class Labelled:
    sequences: SequenceSet
    targets: Array  # Text for classes, floats for values.
    from_table: bool  # Whether a column gave the targets.

    @property
    def has_classes(self) -> bool:
        return self.targets.dtype.kind == "U"


def read_inputs(
    given: Sequence[FilePath], options: InputOptions, notes: Notes, expected: Alphabet | None = None
) -> Labelled:
    inputs = [Input.parse(item) for item in given]
    if sum(fspath(item.path) == "-" for item in inputs) > 1:
        raise UsageError("standard input (-) can be read only once")
    parts: list[tuple[Input, SequenceSet, Array, Array | None]] = []
    for item in inputs:
        letters = sum(len(part[1].codes) for part in parts)
        parts.append((item, *_read_input(item, options, notes, expected, MAX_DATASET_LETTERS - letters)))
        expected = expected or parts[0][1].alphabet
    whole_files = [item for item, _, _, lines in parts if lines is None]
    _check_class_names(whole_files)
    sequences = SequenceSet.concatenate([part[1] for part in parts])
    sequences = as_sequence_set(sequences, expected)  # DNA and RNA files may be mixed.
    labels = np.concatenate([part[2] for part in parts])
    if whole_files and options.task == "regression":
        raise DataError(f"{display_name(whole_files[0].path)} has no column of values to regress on; give a table")
    if whole_files or not are_values(labels, options.task):
        return Labelled(sequences, unify_spellings(labels, notes), from_table=not whole_files)
    values = [
        parse_numbers(cells.tolist(), lines.tolist(), display_name(item.path))
        for item, _, cells, lines in parts
        if lines is not None
    ]
    return Labelled(sequences, np.concatenate(values), from_table=True)


def _read_input(
    item: Input, options: InputOptions, notes: Notes, expected: Alphabet | None, room: int
) -> tuple[SequenceSet, Array, Array | None]:
    """Sequences and their labels, with the line of each if a column gave the labels."""
    name, batches = display_name(item.path), []
    for batch in read_batches(item.path, options, notes, expected, labelled=not item.is_named):
        batches.append(batch)
        if (room := room - len(batch.sequences.codes)) < 0:
            raise DataError(f"{name} takes the input past the limit of {MAX_DATASET_LETTERS:,} letters; give a sample")
    sequences = SequenceSet.concatenate([batch.sequences for batch in batches])
    if batches[0].labels is None:
        return sequences, np.full(len(sequences), item.class_name, object), None
    labels = np.concatenate([batch.labels for batch in batches if batch.labels is not None])
    lines = np.concatenate([batch.lines for batch in batches if batch.lines is not None])
    kept = np.array([not is_missing(label) for label in labels])
    if not kept.any():
        raise DataError(f"{name} has no labels in its label column; check --label-column")
    notes.count(name, "left out {} without a label", "row", [sequences.name(row) for row in np.flatnonzero(~kept)])
    return sequences[kept], labels[kept], lines[kept]


def _check_class_names(inputs: list[Input]) -> None:
    """Files join one class only when the user names it."""
    seen: dict[str, Input] = {}
    for item in inputs:
        other = seen.setdefault(label_key(item.class_name), item)
        if other is not item and not (item.is_named and other.is_named):
            raise UsageError(
                f"{display_name(other.path)} and {display_name(item.path)} would both be the class "
                f"{quoted(item.class_name)}; name them as NAME=FILE"
            )
