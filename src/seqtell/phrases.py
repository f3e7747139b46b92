"""Wording shared by messages, notes and reports."""

from collections.abc import Iterable


def count_of(number: int, noun: str, plural: str | None = None) -> str:
    """
    >>> count_of(1, "row"), count_of(1200, "row"), count_of(2, "class", "classes")
    ('1 row', '1,200 rows', '2 classes')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def quoted(text: object, longest: int = 40) -> str:
    """A user's text, cut and kept on one line so that it fits in a message."""
    line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(text)[: longest + 1])
    return f'"{line[:longest]}..."' if len(line) > longest else f'"{line}"'


def some_of(names: Iterable[object], most: int = 4) -> str:
    """
    >>> some_of("abcdef", most=2)
    '"a", "b", ...'
    """
    listed = list(names)
    return ", ".join([*map(quoted, listed[:most]), *(["..."] if len(listed) > most else [])])
