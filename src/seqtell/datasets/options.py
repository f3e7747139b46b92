"""How inputs are to be read."""

from dataclasses import dataclass

from seqtell.errors import check_choice
from seqtell.formats.text import FilePath
from seqtell.sequences.alphabet import named_alphabet
from seqtell.sequences.window import Anchor, Window, parse_anchor


@dataclass(frozen=True, kw_only=True)
class InputOptions:
    """The command line's input options, under the same names. Whatever is None is told from the data."""

    alphabet: str | None = None
    sequence_column: str | None = None
    label_column: str | None = None
    id_column: str | None = None
    covariates: tuple[str, ...] = ()
    task: str | None = None
    positive: str | None = None
    window: str | None = None
    anchor: Anchor | None = None
    groups: FilePath | None = None

    def __post_init__(self) -> None:
        if self.alphabet is not None:
            named_alphabet(self.alphabet)
        if self.task is not None:
            check_choice("task", self.task, ("classification", "regression"))
        if self.anchor is not None:
            object.__setattr__(self, "anchor", parse_anchor(self.anchor))
        if self.window is not None:
            Window.parse(self.window, self.anchor)
