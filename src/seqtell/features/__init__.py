"""Sequences to matrices with named columns, as scikit-learn transformers."""

from seqtell.features.bands import PositionalMotifCounts
from seqtell.features.discovered import DiscoveredMotifs
from seqtell.features.kmers import KmerCounts
from seqtell.features.sites import MotifScores, WordCounts
from seqtell.features.structure import StructuralProfile

__all__ = ["DiscoveredMotifs", "KmerCounts", "MotifScores", "PositionalMotifCounts", "StructuralProfile", "WordCounts"]
