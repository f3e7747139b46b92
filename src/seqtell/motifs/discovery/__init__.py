"""Finding new motifs, and testing them on sequences that the search never saw."""

from seqtell.motifs.discovery.finder import Discovery, Finder, GivenMotifs, discover_motifs
from seqtell.motifs.discovery.matrix_finder import MatrixFinder
from seqtell.motifs.discovery.word_finder import WordFinder

__all__ = ["Discovery", "Finder", "GivenMotifs", "MatrixFinder", "WordFinder", "discover_motifs"]
