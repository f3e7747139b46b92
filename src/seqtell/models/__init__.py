"""The default model, the published recipes, and the model file."""

from seqtell.models.estimators import SequenceClassifier, SequenceRegressor, load

__all__ = ["SequenceClassifier", "SequenceRegressor", "load"]
