"""The one number that explanations, scans and variant effects are about."""

import numpy as np

from seqtell.compute import Array
from seqtell.errors import DataError
from seqtell.models.fitted import Model
from seqtell.phrases import quoted, some_of


def class_column(model: Model, name: object | None) -> int:
    """The column of this class, by default the model's positive one; 0 for a regression."""
    names = [str(own).casefold() for own in model.classes]
    if name is None:
        return model.classes.index(model.positive) if names else 0
    if str(name).casefold() not in names:
        instead = f"has {some_of(model.classes, 10)}" if names else "predicts a value"
        raise DataError(f"the model has no class {quoted(name)} (it {instead})")
    return names.index(str(name).casefold())


def as_scores(model: Model, outputs: Array, column: int) -> Array:
    """The natural log odds of one class against the rest, or the predicted value."""
    if not model.classes:
        return outputs[:, 0]
    rest = np.delete(outputs, column, axis=1).sum(axis=1)
    return np.log(np.maximum(outputs[:, column], 1e-12)) - np.log(np.maximum(rest, 1e-12))
