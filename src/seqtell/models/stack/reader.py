"""How the stack reads sequences: whether they line up, and what describes them."""

from dataclasses import dataclass, replace

import numpy as np

from seqtell.compute import Array
from seqtell.models.predictors import Scaling
from seqtell.models.stack.descriptors import describe
from seqtell.models.stack.problem import Views
from seqtell.sequences import SequenceSet, Window
from seqtell.sequences.window import Anchor, anchor_positions

_FARTHEST = 5.0  # Standard deviations; one odd sequence must not steer a part.


@dataclass(frozen=True, eq=False)
class Reader:
    oriented: bool  # False if a sequence and its reverse complement must score the same.
    frame: Window | None  # Where position terms apply.
    anchored: bool  # If not, the frame is the training length, and other lengths do not line up.
    covariates: tuple[str, ...]
    sources: tuple[str, ...] = ()  # Of each descriptor.
    scaling: Scaling | None = None

    @classmethod
    def fit(cls, sequences: SequenceSet, anchor: Anchor | None, *, oriented: bool) -> tuple["Reader", Views]:
        lengths = sequences.lengths
        frame, anchored = None, oriented and anchor is not None and np.ptp(lengths) > 0
        if anchored and anchor is not None:
            up = anchor_positions(anchor, lengths)
            frame = Window(int(np.percentile(up, 90)), int(np.percentile(lengths - up - 1, 90)), anchor)
        elif oriented and (shared := sequences.shared_length()) is not None:
            frame = Window(0, shared - 1, "start")
        reader = cls(oriented, frame, bool(anchored), tuple(sequences.covariates))
        views, sources = reader._unscaled(sequences)
        reader = replace(reader, sources=sources, scaling=Scaling.of(views.descriptors))
        return reader, reader._scaled(views)

    def read(self, sequences: SequenceSet) -> Views:
        return self._scaled(self._unscaled(sequences)[0])

    def lines_up(self, sequences: SequenceSet) -> Array:
        if self.frame is None or self.anchored:
            return np.ones(len(sequences), bool)
        return sequences.lengths == self.frame.length

    def _unscaled(self, sequences: SequenceSet) -> tuple[Views, tuple[str, ...]]:
        framed = None if self.frame is None else self.frame.cut(sequences)
        columns, sources = None, tuple[str, ...]()
        for first, last in sequences.row_ranges(4_000_000):
            part = sequences[first:last]
            described = describe(part, None if framed is None else framed[first:last], oriented=self.oriented)
            if self.covariates:
                described["covariates"] = np.array([part.covariates[name] for name in self.covariates], np.float32).T
            sources = tuple(source for source, block in described.items() for _ in range(block.shape[1]))
            columns = np.empty((len(sequences), len(sources)), np.float32) if columns is None else columns
            columns[first:last] = np.hstack(list(described.values()))
        assert columns is not None
        return Views(sequences, sequences if framed is None else framed, columns), sources

    def _scaled(self, views: Views) -> Views:
        assert self.scaling is not None
        for first in range(0, len(views.descriptors), 50_000):  # In place, since a large set's are large.
            block = views.descriptors[first : first + 50_000]
            block[:] = self.scaling(block).clip(-_FARTHEST, _FARTHEST)
        return views
