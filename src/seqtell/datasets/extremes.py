"""Two classes from a column of values."""

from bisect import bisect_left, insort
from dataclasses import replace

import numpy as np

from seqtell.datasets.inputs import Labelled
from seqtell.datasets.notes import Notes
from seqtell.datasets.options import InputOptions
from seqtell.errors import DataError
from seqtell.sequences.places import Places


def top_and_other(read: Labelled, options: InputOptions, notes: Notes) -> Labelled:
    """The N highest against the N lowest, or against the N nearest to 0, which are unchanged."""
    assert options.top is not None
    values, count, places = read.targets, options.top, Places.of(read.sequences)
    orders = {
        "top": np.argsort(-values, kind="stable"),
        "bottom": np.argsort(values, kind="stable"),
        "unchanged": np.argsort(np.abs(values), kind="stable"),
    }
    names = options.compare.split("-") if options.compare else ["top", "bottom"]
    centres: dict[str, list[int]] = {}
    chosen: dict[int, str] = {}
    for name in names:
        wanted = len(chosen) + count
        for row in orders[name].tolist():
            if len(chosen) == wanted:
                break
            if row not in chosen and _is_apart(places, row, centres, options.min_distance or 0):
                chosen[row] = name
        if len(chosen) < wanted:
            raise DataError(f"the input has too few rows for two classes of {count:,}; lower --top or --min-distance")
    rows, labels = np.array(list(chosen)), np.array(list(chosen.values()))
    spans = [
        f'"{name}" {values[rows[labels == name]].min():.3g} to {values[rows[labels == name]].max():.3g}'
        for name in names
    ]
    notes.say(f"Took two classes of {count:,} from {len(values):,} rows, with values: {'; '.join(spans)}.")
    return replace(read, sequences=read.sequences[rows], targets=labels, from_table=False)


def _is_apart(places: Places, row: int, centres: dict[str, list[int]], distance: int) -> bool:
    """If so, the row's centre joins those taken."""
    if not distance:
        return True
    if not places.on_genome[row]:
        raise DataError("--min-distance needs coordinates; give BED, genes or a table of regions")
    taken, centre = (centres.setdefault(places.contigs[row], []), int(places.starts[row] + places.ends[row]) // 2)
    at = bisect_left(taken, centre)
    if any(abs(centre - other) < distance for other in taken[max(0, at - 1) : at + 1]):
        return False
    insort(taken, centre)
    return True
