"""Tables as people save them: CSV, TSV and xlsx in, TSV out."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from os import fspath
from typing import NamedTuple, TextIO

from seqtell.errors import DataError
from seqtell.formats.text import FilePath, Text, display_name, open_text
from seqtell.phrases import quoted, some_of

_SAMPLE_ROWS = 200
_MISSING = frozenset(["", "na", "n/a", "#n/a", "nan", "null", "<na>"])
_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
_GROUPED_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")

_BROWSER_LOCUS = re.compile(r"[^\s,]+:[0-9]{1,3}(,[0-9]{3})+-[0-9]{1,3}(,[0-9]{3})+")


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass
class Table:
    """Rows that are not blank, with trimmed cells. `sample` holds the first, and `rest` streams on."""

    name: str
    sample: list[Row]
    rest: Iterator[Row]
    header: list[str] | None = None
    is_ragged: bool = False  # Whether rows may run past the header, as in BED.

    @property
    def width(self) -> int:
        return len(self.header) if self.header else _usual(len(row.cells) for row in self.sample)

    @property
    def titles(self) -> list[str]:
        """The header; a column without a title goes by its number from 1."""
        return [title or str(number) for number, title in enumerate(self.header or [""] * self.width, 1)]

    def find_header(self, titles: Collection[str], is_data: Callable[[list[str]], bool]) -> list[Row]:
        """Take the row with one of these titles, or else the row above the data, as the header.

        Returns the rows above it, such as a title, which are no longer part of the table.
        """
        filled = [sum(map(bool, row.cells)) for row in self.sample]
        enough = min(_usual(filled), max(2, _usual(filled) // 2))
        wanted = {plain_title(title) for title in titles}
        first_data = next((at for at, row in enumerate(self.sample) if is_data(row.cells)), 1)
        named = (
            at
            for at, row in enumerate(self.sample[: max(first_data + 1, 20)])
            if filled[at] >= enough and wanted.intersection(map(plain_title, row.cells))
        )
        at = next(named, first_data - 1)
        if at < 0 or filled[at] < enough:
            above, self.sample = self.sample[: at + 1], self.sample[at + 1 :]
            return above
        above, header, self.sample = self.sample[:at], self.sample[at].cells, self.sample[at + 1 :]
        if not self.sample:
            raise DataError(f"{self.name} has a header but no rows")
        if all(len(row.cells) == len(header) + 1 and row.cells[-1] for row in self.sample):
            header = ["", *header]  # R writes row names without a title.
        self.header = header
        return above

    def column(self, title: str) -> int:
        """The column with this title, in any case, or with this number from 1."""
        for same in (str.__eq__, lambda a, b: plain_title(a) == plain_title(b)):
            if len(found := [at for at, own in enumerate(self.titles) if same(own, title)]) == 1:
                return found[0]
            if found:
                raise DataError(f"{self.name} has several columns {quoted(title)}; give the number of one")
        if title.isdecimal() and 1 <= int(title) <= self.width:
            return int(title) - 1
        raise DataError(f"{self.name} has no column {quoted(title)} (it has {some_of(self.titles, 12)})")

    def sampled(self, column: int) -> list[str]:
        """The first values of a column, less the missing ones."""
        cells = (row.cells[column] for row in self.sample if column < len(row.cells))
        return [cell for cell in cells if not is_missing(cell)]

    def rows(self) -> Iterator[Row]:
        """Every row, at the table's width. A repeated header and `#` comments are not rows."""
        width = self.width
        for row in chain(self.sample, self.rest):
            cells = row.cells
            if cells == self.header or (cells[0].startswith("# ") and len(cells) != width):
                continue
            if len(cells) != width:
                if any(cells[width:]) and not self.is_ragged:
                    raise DataError(
                        f"{self.name} line {row.line} has {len(cells)} cells where the table has {width}; "
                        "put quotes around a value that holds the separator"
                    )
                row = Row(row.line, (cells + [""] * width)[:width])
            yield row


@contextmanager
def open_table_or_text(path: FilePath) -> Iterator[Table | Text]:
    """A workbook's first sheet with content, or else text whose kind is still to be told."""
    suffix = fspath(path).lower().rpartition(".")[2]
    if suffix in ("xls", "ods", "numbers"):
        raise DataError(f"{display_name(path)}: .{suffix} files are not read; save it as xlsx or CSV")
    if suffix in ("xlsx", "xlsm"):
        with closing(_sheet_rows(path)) as rows:
            yield table_of(display_name(path), rows)
    else:
        with open_text(path) as text:
            yield text


def as_table(opened: Table | Text) -> Table:
    return opened if isinstance(opened, Table) else table_of(opened.name, _delimited_rows(opened))


def plain_title(title: str) -> str:
    return re.sub(r"[\W_]", "", title.casefold()) or title


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.replace("\N{MINUS SIGN}", "-")) is not None


def parse_numbers(cells: Sequence[str], lines: Sequence[int], where: str) -> list[float]:
    """Numbers with decimal points or commas; a missing one is NaN. `where` names file and column."""
    with_comma = [at for at, cell in enumerate(cells) if "," in cell]
    if with_comma and all(_GROUPED_THOUSANDS.fullmatch(cells[at]) for at in with_comma):
        raise DataError(
            f"{where} line {lines[with_comma[0]]}: {quoted(cells[with_comma[0]])} may have a decimal comma or "
            "a thousands separator; write it with a decimal point, or without the separator"
        )
    numbers = []
    for line, cell in zip(lines, cells, strict=True):
        number = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-")) if is_number(cell) else float("nan")
        if not abs(number) < float("inf") and not is_missing(cell):
            raise DataError(f"{where} line {line}: {quoted(cell)} is not a number; correct it or leave it empty")
        numbers.append(number)
    return numbers


def write_rows(stream: TextIO, rows: Iterable[Iterable[object]]) -> None:
    """Write TSV. Floats get six significant digits, and None is an empty cell."""
    csv.writer(stream, delimiter="\t", lineterminator="\n").writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.6g}" if value == value else ""
    if isinstance(value, str) and len(value) > 1 and value[0] in "=+-@" and not is_number(value):
        return "'" + value  # A spreadsheet would run it as a formula.
    return value


def _usual(values: Iterable[int]) -> int:
    counts = Counter(values)
    return max(counts, key=lambda value: (counts[value], value), default=0)


def table_of(name: str, numbered: Iterator[tuple[int, list[str]]]) -> Table:
    rows = (Row(line, trimmed) for line, cells in numbered if any(trimmed := [cell.strip() for cell in cells]))
    if not (sample := list(islice(rows, _SAMPLE_ROWS))):
        raise DataError(f"{name} is empty")
    return Table(name, sample, rows)


def _delimited_rows(text: Text) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(2**31 - 1)  # A cell may hold a long sequence.
    lines = text.lines()
    head = list(islice(lines, _SAMPLE_ROWS))
    filled = [line.strip(" \r\n") for line in head if line.strip()]

    def splits(separator: str) -> bool:
        if separator == "," and any(map(_BROWSER_LOCUS.fullmatch, filled)):
            return False
        return _usual(map(len, csv.reader(filled, delimiter=separator))) > 1

    # Ids often hold "|", and titles and numbers ",", so the order matters.
    separator = next(filter(splits, "\t;, |"), "\t")
    if separator == " " and _usual(line.count(" | ") for line in filled):
        separator = "|"
    reader = csv.reader(chain(head, lines), delimiter=separator, skipinitialspace=True, strict=False)
    for cells in reader:
        if len(cells) and any(cell.count("\n") > 50 and separator in cell for cell in cells):
            raise DataError(f"{text.name}: a quote above line {reader.line_num} is never closed; remove it")
        yield reader.line_num, cells


def _sheet_rows(path: FilePath) -> Generator[tuple[int, list[str]], None, None]:
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # About styles and extensions, which we never read.
            book = load_workbook(path, read_only=True, data_only=True)
        with closing(book):
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs write a wrong size, which would hide rows.
                has_content = False
                for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
                    has_content = has_content or any(value is not None for value in values)
                    yield line, ["" if value is None else str(value) for value in values]
                if has_content:
                    return
    except FileNotFoundError:
        raise DataError(f"{display_name(path)} does not exist; check the path") from None
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise DataError(f"{display_name(path)} is not a readable workbook ({error}); save it again") from None
