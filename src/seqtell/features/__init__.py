"""Sequences to matrices with named columns, as scikit-learn transformers."""

from seqtell.features.kmers import KmerCounts

__all__ = ["KmerCounts"]
