"""The default model. docs/model.md describes it."""

from seqtell.models.stack.stack import Stack, fit_stack

__all__ = ["Stack", "fit_stack"]
