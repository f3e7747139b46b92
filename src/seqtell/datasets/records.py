"""One input file, of any kind, as batches of encoded sequences."""

import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from seqtell.compute import Array
from seqtell.datasets.columns import Columns, choose_columns, has_sequences
from seqtell.datasets.notes import Notes
from seqtell.datasets.options import InputOptions
from seqtell.datasets.region_tables import has_coordinates, read_regions
from seqtell.datasets.regions import DEFAULT_WINDOWS, Regions
from seqtell.errors import DataError
from seqtell.formats.fasta import is_fasta, read_fasta_blocks, whole_records
from seqtell.formats.intervals import bed_table, is_bed, refuse_annotation
from seqtell.formats.tables import Row, Table, as_table, is_missing, open_table_or_text, parse_numbers
from seqtell.formats.text import FilePath, Text, display_name
from seqtell.limits import MAX_DATASET_LETTERS
from seqtell.phrases import quoted
from seqtell.sequences import Alphabet, SequenceSet, Window
from seqtell.sequences.alphabet import guess_alphabet, named_alphabet


@dataclass(frozen=True)
class Batch:
    sequences: SequenceSet
    labels: Array | None = None  # Text, as the table has it.
    lines: Array | None = None
    continues: bool = False  # Whether the first sequence is the rest of the previous batch's last.
    window: Window | None = None  # That regions were cut to.
    are_genes: bool = False


@dataclass(frozen=True)
class _Records:
    ids: list[str]
    texts: list[str]
    labels: Array | None = None
    lines: Array | None = None
    covariates: dict[str, Array] = field(default_factory=dict)
    continues: bool = False
    window: Window | None = None
    are_genes: bool = False


class UniqueIds:
    """Tells repeated ids apart: the second `p` becomes `p#2`."""

    def __init__(self, source: str, notes: Notes) -> None:
        self._source, self._notes = source, notes
        self._seen: Counter[str] = Counter()

    def __call__(self, sequences: SequenceSet) -> SequenceSet:
        assert sequences.ids is not None
        ids, repeated = sequences.ids.copy(), []
        for row, name in enumerate(sequences.ids):
            unique = name
            while unique in self._seen:
                self._seen[name] += 1
                unique = f"{name}#{self._seen[name]}"
            self._seen[unique] = 1
            if unique != name:
                ids[row] = unique
                repeated.append(name)
        self._notes.count(self._source, "Numbered {} to tell them apart, as in name#2", "repeated id", repeated)
        return replace(sequences, ids=ids)


def read_sequences(
    path: FilePath, *, alphabet: str | None = None, sequence_column: str | None = None, id_column: str | None = None
) -> SequenceSet:
    """Read FASTA or a table, plain or compressed. Whatever is left out or odd is counted in a warning."""
    notes = Notes()
    options = InputOptions(alphabet=alphabet, sequence_column=sequence_column, id_column=id_column)
    sequences = SequenceSet.concatenate(list(stream_sequences(path, options, notes)))
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return sequences


def stream_sequences(
    path: FilePath, options: InputOptions, notes: Notes, expected: Alphabet | None = None
) -> Iterator[SequenceSet]:
    """A file's sequences with unique ids, a few million letters at a time."""
    unique = UniqueIds("", notes)
    return (unique(batch.sequences) for batch in read_batches(path, options, notes, expected))


def read_batches(
    path: FilePath,
    options: InputOptions,
    notes: Notes,
    expected: Alphabet | None = None,
    *,
    labelled: bool = False,
    whole: bool = True,
) -> Iterator[Batch]:
    """Batches without their empty records. `expected` is the alphabet of a model or of other inputs.

    Unless `whole`, a record may be split between batches.
    """
    name, alphabet, is_empty = display_name(path), None, True
    for records in _read_records(path, options, notes, labelled, whole):
        if alphabet is None and any(records.texts):
            alphabet = choose_alphabet(name, records.texts, options, expected)
        sequences = replace(encode(name, records.ids, records.texts, alphabet, notes), covariates=records.covariates)
        batch = Batch(
            sequences,
            records.labels,
            records.lines,
            records.continues and sequences.lengths[0] > 0,
            records.window,
            records.are_genes,
        )
        if not (kept := sequences.lengths > 0).all():
            notes.count(name, "left out {} without a sequence", "record", np.array(records.ids)[~kept].tolist())
            labels, lines = (None if column is None else column[kept] for column in (records.labels, records.lines))
            batch = replace(batch, sequences=sequences[kept], labels=labels, lines=lines)
        if len(batch.sequences):
            is_empty = False
            yield batch
    if is_empty:
        raise DataError(f"{name} holds no sequences")


def choose_alphabet(name: str, texts: list[str], options: InputOptions, expected: Alphabet | None) -> Alphabet:
    if options.alphabet is not None:
        found = named_alphabet(options.alphabet)
    else:
        found = guess_alphabet("".join(texts).encode("ascii", "replace"))
    if expected is not None and expected.is_nucleic != found.is_nucleic:
        raise DataError(
            f"{name} reads as {found.title}, but {expected.title} is needed here; check the file, or if it is "
            f"{expected.title}, say so with --alphabet {expected.name}"
        )
    return found


def encode(name: str, ids: list[str], texts: list[str], alphabet: Alphabet | None, notes: Notes) -> SequenceSet:
    try:
        sequences = SequenceSet.from_strings(texts, alphabet=alphabet, ids=ids)
    except DataError as error:
        raise DataError(f"{name}: {error}") from None
    ignored = sum(map(len, texts)) - len(sequences.codes)
    notes.count(name, "ignored {} in sequences (digits, spaces, gaps or a final *)", "character", ignored)
    unknown = int(np.count_nonzero(sequences.codes >= sequences.alphabet.size))
    example = sequences.alphabet.unknown_letters[0]
    notes.count(name, f"found {{}} such as {example}, which no motif or word matches", "unknown letter", unknown)
    return sequences


def _read_records(
    path: FilePath, options: InputOptions, notes: Notes, labelled: bool, whole: bool
) -> Iterator[_Records]:
    with open_table_or_text(path) as opened:
        if isinstance(opened, Text) and opened.head.startswith("@") and "\n+" in opened.head:
            raise DataError(f"{opened.name} is FASTQ; convert it to FASTA, for instance with seqkit fq2fa")
        if isinstance(opened, Text) and is_fasta(opened):
            refuse_annotation(opened)  # GFF may end in FASTA.
            if options.covariates:
                raise DataError(
                    f"{opened.name} is FASTA, which cannot hold the covariate {quoted(options.covariates[0])}; "
                    "give a table with that column"
                )
            blocks = read_fasta_blocks(opened)
            for block in whole_records(blocks) if whole else blocks:
                yield _Records(block.ids, block.texts, continues=block.continues)
            return
        table = _as_table(opened)
        may_be_regions = table.header is not None or options.genome is not None or has_coordinates(table)
        if (
            may_be_regions
            and options.sequence_column is None
            and (table.header is not None or not has_sequences(table))
        ):
            yield from _region_records(table, options, notes, labelled)
        else:
            yield from _table_records(table, options, notes, labelled)


def read_region_file(path: FilePath, options: InputOptions, notes: Notes) -> Regions:
    """Intervals or genes' start sites, with no window around them."""
    options = replace(options, label_column=None, id_column=None, covariates=())
    with open_table_or_text(path) as opened:
        table = _as_table(opened)
        if table.header is not None:  # The whole of a peak, not its summit.
            table.header = table.header[:6]
        return read_regions(table, options, notes, labelled=False).regions


def _as_table(opened: Table | Text) -> Table:
    if isinstance(opened, Text):
        refuse_annotation(opened)
    return bed_table(opened) if isinstance(opened, Text) and is_bed(opened) else as_table(opened)


def _table_records(table: Table, options: InputOptions, notes: Notes, labelled: bool) -> Iterator[_Records]:
    columns = choose_columns(table, options, notes, labelled=labelled)
    batch_size = max(100, 2_000_000 // max(map(len, table.sampled(columns.sequence)), default=1))
    rows, done = table.rows(), 0
    while batch := list(islice(rows, batch_size)):
        names = ("" if columns.id is None else row.cells[columns.id] for row in batch)
        texts = ["" if is_missing(text := row.cells[columns.sequence]) else text for row in batch]
        yield _with_cells(
            _Records([name or str(number) for number, name in enumerate(names, done + 1)], texts), table, batch, columns
        )
        done += len(batch)


def _region_records(table: Table, options: InputOptions, notes: Notes, labelled: bool) -> Iterator[_Records]:
    found, window = read_regions(table, options, notes, labelled=labelled), None
    regions, genome = found.regions, options.reference.genome
    if sides := options.window or DEFAULT_WINDOWS.get(found.kind):
        window = Window.parse(sides, found.kind if found.kind != "center" or options.anchor is None else options.anchor)
        regions = regions.around(window.up, window.down, window.anchor)
    notes.count(
        table.name, "filled {} with N past the end of the chromosome", "region", regions.count_off_contig(genome)
    )
    if (letters := np.cumsum(regions.ends - regions.starts))[-1] > MAX_DATASET_LETTERS:
        raise DataError(
            f"{table.name} covers {letters[-1]:,} bases, past the limit of {MAX_DATASET_LETTERS:,}; give a window"
        )
    for rows in np.array_split(np.arange(len(regions)), min(len(regions), letters[-1] // 2_000_000 + 1)):
        sequences = regions[rows].sequences(genome)
        records = _Records(
            list(map(sequences.name, range(len(rows)))), list(sequences), window=window, are_genes=found.are_genes
        )
        yield _with_cells(records, table, [found.rows[row] for row in rows], found.columns)


def _with_cells(records: _Records, table: Table, rows: list[Row], columns: Columns) -> _Records:
    lines = [row.line for row in rows]
    covariates = {
        title: np.array(
            parse_numbers([row.cells[column] for row in rows], lines, f"{table.name}, column {quoted(title)},")
        )
        for title, column in columns.covariates.items()
    }
    labels = None if columns.label is None else np.array([row.cells[columns.label] for row in rows], object)
    return replace(records, labels=labels, lines=np.array(lines), covariates=covariates)
