"""Opening text files: plain or compressed, or standard input."""

import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from lzma import LZMAError
from os import PathLike, fspath
from typing import TextIO

from xopen import xopen

from seqtell.errors import DataError

FilePath = str | PathLike[str]


def display_name(path: FilePath) -> str:
    return "standard input" if fspath(path) == "-" else fspath(path)


@dataclass
class Text:
    """An open file whose start has been read, so that its kind can be told even from a pipe."""

    name: str
    head: str
    rest: TextIO

    def lines(self) -> Iterator[str]:
        return chain(io.StringIO(self.head + self.rest.readline()), self.rest)

    def blocks(self, size: int) -> Iterator[str]:
        """Blocks of about `size` characters, which end at a line end unless the line is longer than that."""
        block = self.head
        while block := block + self.rest.read(size):
            yield block + self.rest.readline(max(size, 100_000))
            block = ""


@contextmanager
def open_text(path: FilePath) -> Iterator[Text]:
    """Faults met while reading become one line that names the file."""
    name = display_name(path)
    source = sys.stdin.buffer if fspath(path) == "-" else path
    try:
        with xopen(source, "rt", encoding="utf-8-sig", threads=0) as stream:
            head = stream.read(200_000)
            if "\0" in head:
                raise UnicodeError
            if not head.strip():
                raise DataError(f"{name} is empty")
            yield Text(name, head, stream)
    except UnicodeError:
        raise DataError(f"{name} is not UTF-8 text; save it as plain text in UTF-8") from None
    except FileNotFoundError:
        raise DataError(f"{name} does not exist; check the path") from None
    except OSError as error:
        raise DataError(f"{name} cannot be read: {error.strerror or error}") from None
    except Exception as error:
        # Each library that xopen may choose has its own class for damaged data.
        library = type(error).__module__.split(".")[0].lower()
        if isinstance(error, EOFError | zlib.error | LZMAError) or any(
            word in library for word in ("isal", "zlib", "zstd", "igzip")
        ):
            raise DataError(f"{name} is cut short or damaged; copy or download it again") from None
        raise
