"""Tell sets of DNA, RNA or protein sequences apart, and say why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from seqtell.errors import DataError, UsageError
from seqtell.version import __version__

if TYPE_CHECKING:
    from seqtell.datasets import read_sequences
    from seqtell.models import SequenceClassifier, SequenceRegressor, load

__all__ = [
    "DataError",
    "SequenceClassifier",
    "SequenceRegressor",
    "UsageError",
    "__version__",
    "load",
    "read_sequences",
]

# Imported on first use: NumPy, numba and scikit-learn take a second, and `seqtell --help` needs none.
_HOMES = {"read_sequences": "datasets", "SequenceClassifier": "models", "SequenceRegressor": "models", "load": "models"}
_PACKAGES = (
    "apply",
    "datasets",
    "evaluation",
    "features",
    "models",
    "motifs",
    "report",
    "selection",
    "sequences",
    "studies",
    "workflows",
)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"seqtell.{_HOMES[name]}"), name)
    if name in _PACKAGES:
        return import_module(f"seqtell.{name}")
    raise AttributeError(f"module 'seqtell' has no attribute {name!r}")
