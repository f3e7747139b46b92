"""Finders by the names that the command line gives them."""

from seqtell.errors import UsageError
from seqtell.motifs.discovery import Finder, GivenMotifs, MatrixFinder, WordFinder
from seqtell.motifs.library import listed_words, load_matrices


def named_finder(name: str, *, max_motifs: int | None = None, max_width: int | None = None) -> Finder:
    """`matrices`, `words`, or any source of motifs: a file, `jaspar:TAXON` or `words:A,B`."""
    if name.lower() == "matrices":
        return MatrixFinder(
            max_motifs=max_motifs or MatrixFinder.max_motifs, max_width=max_width or MatrixFinder.max_width
        )
    if max_motifs is not None:
        raise UsageError("only the finder of matrices takes a number of motifs")
    if name.lower() == "words":
        return WordFinder(max_length=max_width)
    return GivenMotifs(listed_words(name) or load_matrices(name))
