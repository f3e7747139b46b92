"""Choosing or combining columns, as scikit-learn transformers."""

from seqtell.selection.components import Components
from seqtell.selection.mrmr import MRMR
from seqtell.selection.univariate import TTest, VarianceCover
from seqtell.selection.vote import SelectorVote

__all__ = ["MRMR", "Components", "SelectorVote", "TTest", "VarianceCover"]
