"""Labelled sequences, ready to learn from."""

from dataclasses import dataclass, replace

from seqtell.compute import Array
from seqtell.sequences import Grouping, SequenceSet, Window
from seqtell.sequences.window import Anchor

BACKGROUND = "background"


@dataclass(frozen=True, eq=False)
class HeldOutSet:
    """Sequences given for testing only."""

    sequences: SequenceSet
    targets: Array
    groups: Array
    resembles_training: Array  # bool (sequences,)


@dataclass(frozen=True, eq=False)
class Dataset:
    sequences: SequenceSet  # Cut to the window.
    targets: Array  # Each sequence's class as text, or its value.
    classes: tuple[str, ...]  # The positive one first; none when the targets are values.
    sources: tuple[str, ...]
    grouping: Grouping
    notes: tuple[str, ...] = ()
    window: Window | None = None
    anchor: Anchor | None = None  # Where positions in the cut sequences are counted from.
    negatives: str = "given"  # Or how they were made: "shuffled", "matched", "promoters" or "distant".
    test: HeldOutSet | None = None
    left_out: tuple[tuple[str, str, str], ...] = ()  # File, name and reason of each gene that was.

    @property
    def shuffled(self) -> bool:
        return self.negatives == "shuffled"

    def subset(self, rows: Array, *notes: str) -> "Dataset":
        return replace(
            self,
            sequences=self.sequences[rows],
            targets=self.targets[rows],
            grouping=self.grouping.subset(rows),
            notes=(*self.notes, *notes),
        )

    @property
    def labels(self) -> Array | None:
        return self.targets if self.classes else None
