"""BED files, gene lists, and tables that hold coordinates or genes in place of sequences."""

import re
from dataclasses import dataclass

import numpy as np

from seqtell.datasets.columns import ID_TITLES, Columns, choose_label
from seqtell.datasets.genes import GeneIndex, as_date
from seqtell.datasets.genome import Genome
from seqtell.datasets.notes import Notes
from seqtell.datasets.options import InputOptions
from seqtell.datasets.regions import Regions
from seqtell.errors import DataError
from seqtell.formats.tables import Row, Table, plain_title
from seqtell.phrases import quoted, some_of

_CONTIG_TITLES = ("chrom", "chr", "chromosome", "seqnames", "seqname", "contig")
_GENE_TITLES = ("gene", "genes", "symbol", "genesymbol", "genename", "geneid", "ensembl", "id", "name")
_LOCUS = re.compile(r"(\S+):([0-9,]+)-([0-9,]+)")
_STRANDS = {"+": 1, "-": -1, "\N{MINUS SIGN}": -1, "1": 1, "-1": -1, ".": 1, "*": 1, "": 1}


@dataclass(frozen=True)
class RegionTable:
    regions: Regions
    rows: list[Row]
    columns: Columns
    kind: str  # What one base stands for, `tss` or `summit`; or `center` for whole intervals.
    are_genes: bool = False


def has_coordinates(table: Table) -> bool:
    return any(
        _titled(row.cells, _CONTIG_TITLES) is not None or any(map(_LOCUS.fullmatch, row.cells))
        for row in table.sample[:20]
    )


def read_regions(table: Table, options: InputOptions, notes: Notes, *, labelled: bool) -> RegionTable:
    """A table of a BED file already has its header."""
    if options.genome is None:
        raise DataError(f"{table.name} holds coordinates or genes, not sequences; give the genome with --genome")
    if table.header is not None or (has_coordinates(table) and not (options.annotation and options.id_column)):
        return _intervals(table, options, notes, labelled)
    if options.annotation is None:
        raise DataError(f"{table.name} has neither sequences nor coordinates; if it lists genes, give --annotation too")
    return _genes(table, options, notes, labelled)


def _titled(cells: list[str], titles: tuple[str, ...]) -> int | None:
    plain = [plain_title(cell) for cell in cells]
    return next((plain.index(title) for title in titles if title in plain), None)


def _intervals(table: Table, options: InputOptions, notes: Notes, labelled: bool) -> RegionTable:
    genome, is_bed = options.reference.genome, table.header is not None
    if not is_bed:
        above = table.find_header(_CONTIG_TITLES, lambda cells: any(map(_LOCUS.fullmatch, cells)))
        notes.count(table.name, "skipped {} above the table", "line", len(above))
    contig, start, end, strand, summit = (
        _titled(table.titles, titles)
        for titles in (
            _CONTIG_TITLES,
            ("start", "chromstart", "begin"),
            ("end", "chromend", "stop"),
            ("strand",),
            ("summit",) * is_bed,
        )
    )
    locus = next((at for at in range(table.width) if all(map(_LOCUS.fullmatch, table.sampled(at) or [""]))), None)
    if None in (contig, start, end) and locus is None:
        raise DataError(f"{table.name} needs columns titled chrom, start and end (it has {some_of(table.titles, 8)})")
    is_homer = plain_title(table.titles[0]).startswith("peakid")
    name = table.column(options.id_column) if options.id_column else 0 if is_homer else _titled(table.titles, ID_TITLES)
    columns = choose_label(
        table,
        options,
        notes,
        {contig, start, end, strand, locus, name},
        labelled=labelled and (not is_bed or options.label_column is not None),
    )
    # HOMER, GenomicRanges and MACS count from 1 in their tables, which their titles give away.
    first = int(is_homer or _titled(table.titles, ("seqnames", "abssummit")) is not None)
    kept, places, lacking = [], [], []
    for row in table.rows():
        where = f"{table.name} line {row.line}"
        if contig is not None and start is not None and end is not None:
            own, *edges = row.cells[contig], row.cells[start], row.cells[end]
        else:
            assert locus is not None
            own, *edges = (
                parts.groups() if (parts := _LOCUS.fullmatch(row.cells[locus])) else (row.cells[locus], "", "")
            )
        low, high = (_coordinate(edge, where) for edge in edges)
        low -= first
        sign = _STRANDS.get("" if strand is None else row.cells[strand])
        if sign is None or not 0 <= low <= high:
            raise DataError(f"{where}: a region needs 0 <= start <= end, and +, - or . as its strand; correct it")
        if (number := genome.number(own, notes)) is None:
            lacking.append((where, own))
        elif low >= genome.lengths[number]:
            raise DataError(
                f"{where}: {own} has only {genome.lengths[number]:,} bases in {genome.name}; is it the same assembly?"
            )
        else:
            if summit is not None:
                offset = _coordinate(row.cells[summit], where)
                low = low + offset if 0 <= offset < high - low else (low + high) // 2
            label = "" if name is None or row.cells[name] == "." else row.cells[name]
            places.append((label, number, low, low + 1 if summit is not None else max(high, low + 1), sign))
            kept.append(row)
    _check_lacking(table.name, lacking, len(kept), genome, notes)
    regions = Regions.of(places)
    are_starts = np.all(regions.ends - regions.starts == 1) and np.any(regions.strands < 0)
    return RegionTable(regions, kept, columns, "summit" if summit is not None else "tss" if are_starts else "center")


def _coordinate(cell: str, where: str) -> int:
    """R writes 100000 as 1e+05, and spreadsheets as 100,000."""
    if re.fullmatch(r"-?[0-9]{1,12}(\.0)?|[0-9](\.[0-9]+)?e\+?0[0-9]|[0-9]{1,3}(,[0-9]{3}){1,3}", cell):
        return round(float(cell.replace(",", "")))
    raise DataError(f"{where}: {quoted(cell)} is not a coordinate; correct it")


def _check_lacking(name: str, lacking: list[tuple[str, str]], n_kept: int, genome: Genome, notes: Notes) -> None:
    """A few regions on scaffolds that the genome leaves out are usual; many mean the wrong genome."""
    if len(lacking) > 0.25 * n_kept:
        raise DataError(f"{lacking[0][0]}: {genome.lacks(lacking[0][1])}; give the genome that the coordinates are on")
    notes.count(name, "left out {} on chromosomes that the genome lacks", "row", [contig for _, contig in lacking])


def _genes(table: Table, options: InputOptions, notes: Notes, labelled: bool) -> RegionTable:
    genome, index = options.reference.genome, options.reference.genes
    table = _as_list(table, index)
    told = [title for title in (options.id_column, options.label_column) if title and not title.isdecimal()]
    first_known = table.sample[0].cells
    above = table.find_header(
        [*_GENE_TITLES, *told], lambda cells: any(index.find(cell) for cell in cells if not cell.isdecimal())
    )
    unknown = [row.cells[0] for row in above] if table.width == 1 else []
    if table.width == 1 and table.header and plain_title(table.header[0]) not in _GENE_TITLES:
        unknown.append(table.header[0])  # A title or a misspelt gene: either way it is listed.
    notes.count(table.name, "skipped {} above the table", "line", len(above) * (table.width > 1))
    column = max(
        range(table.width), key=lambda at: len({cell for cell in table.sampled(at) if len(index.find(cell)) == 1})
    )
    column = table.column(options.id_column) if options.id_column else column
    other_names = _gene_columns(table, index, column, is_chosen=options.id_column is not None)
    columns = choose_label(table, options, notes, {column, *other_names}, labelled=labelled)
    dates = []
    kept, places, lacking, ambiguous, repeated, seen = [], [], [], list[str](), [], set()
    for row in table.rows():
        name = row.cells[column]
        found = index.find(name)
        if len(found) != 1:
            (ambiguous if found else unknown).append(name)
        elif (number := genome.number(found[0].contig, notes)) is None:
            lacking.append((f"{table.name} line {row.line}", found[0].contig))
        elif id(found[0]) in seen:
            repeated.append(name)
        else:
            seen.add(id(found[0]))
            if as_date(name) and name.casefold() not in map(str.casefold, found[0].names):
                dates.append(f"{name} as {found[0].names[0]}")
                name = found[0].names[0]
            places.append((name, number, found[0].tss, found[0].tss + 1, found[0].strand))
            kept.append(row)
    if not kept and not lacking:
        known = some_of([gene.names[0] for gene in index.genes[:4]], 3)
        raise DataError(
            f"{table.name}: none of its genes ({some_of(unknown or first_known, 3)}) is in the "
            f"annotation (it has {known})"
        )
    _check_lacking(table.name, lacking, len(kept), genome, notes)
    notes.count(table.name, "read {} as the gene that a spreadsheet made it from", "date", dates)
    for reason, names in (
        ("not in the annotation", unknown),
        ("that may mean several genes", ambiguous),
        ("of a gene already listed", repeated),
    ):
        notes.count(table.name, f"left out {{}} {reason}", "name", names)
        notes.left_out += [(table.name, name, reason) for name in names]
    return RegionTable(Regions.of(places), kept, columns, "tss", are_genes=True)


def _gene_columns(table: Table, index: GeneIndex, main: int, *, is_chosen: bool) -> list[int]:
    """The columns that name genes. Unless one was chosen, all must name the genes that the main one does."""
    columns = []
    for column in range(table.width):
        cells = table.sampled(column)
        if len(known := {cell for cell in cells if index.find(cell)}) <= len(cells) / 2:
            continue
        columns.append(column)
        pairs = [(row.cells[main], row.cells[column]) for row in table.sample if max(main, column) < len(row.cells)]
        same = sum(any(gene in index.find(other) for gene in index.find(own)) for own, other in pairs)
        if not is_chosen and same < len(known) / 2 and not all(map(str.isdecimal, known)):
            raise DataError(
                f"{table.name}: the columns {quoted(table.titles[main])} and {quoted(table.titles[column])} list "
                "different genes; save each list in its own file, one gene a line, or choose with --id-column"
            )
    return columns


def _as_list(table: Table, index: GeneIndex) -> Table:
    """Genes typed along one line become a column."""
    if len(table.sample) == 1 and sum(bool(index.find(cell)) for cell in table.sample[0].cells) > 1:
        return Table(
            table.name, [Row(table.sample[0].line, [cell]) for cell in table.sample[0].cells if cell], iter(())
        )
    return table
