"""Counts of whatever was left out, changed or odd in the input."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from seqtell.phrases import count_of, some_of


@dataclass
class _Tally:
    noun: str
    number: int = 0
    examples: list[object] = field(default_factory=list)


class Notes:
    """Sentences about the data. Counts of one kind add up, so a stream of batches gives one sentence.

    >>> notes = Notes()
    >>> notes.count("a.fa", "left out {} without a sequence", "record", ["x", "y"])
    >>> list(notes)
    ['a.fa: left out 2 records without a sequence ("x", "y").']
    """

    def __init__(self) -> None:
        self._entries: dict[tuple[str, str], _Tally | None] = {}
        self.left_out: list[tuple[str, str, str]] = []  # File, name and reason, where users want them all.

    def say(self, sentence: str) -> None:
        self._entries["", sentence] = None

    def count(self, source: str, template: str, noun: str, found: int | Sequence[object]) -> None:
        """`found` is a number, or the things themselves, of which a few are then named."""
        if number := found if isinstance(found, int) else len(found):
            tally = self._entries.get((source, template)) or _Tally(noun)
            tally.number += number
            tally.examples = [*tally.examples, *([] if isinstance(found, int) else found[:4])][:4]
            self._entries[source, template] = tally

    def __iter__(self) -> Iterator[str]:
        for (source, text), tally in self._entries.items():
            if tally is not None:
                text = text.replace("{}", count_of(tally.number, tally.noun), 1)
                text += f" ({some_of(tally.examples, 3)})." if tally.examples else "."
            yield f"{source}: {text}" if source else text
