"""How long jobs say where they are."""

from collections.abc import Callable

Progress = Callable[[str], None]


def silent(step: str) -> None:
    """The default: a library says nothing."""
