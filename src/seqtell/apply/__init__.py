"""Putting a trained model to use."""

from seqtell.apply.explain import Explanation, explain

__all__ = ["Explanation", "explain"]
