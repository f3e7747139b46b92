"""The user's inputs as one labelled data set."""

from seqtell.datasets.dataset import Dataset
from seqtell.datasets.demo import load_demo
from seqtell.datasets.loader import load_dataset
from seqtell.datasets.notes import Notes
from seqtell.datasets.options import InputOptions
from seqtell.datasets.records import read_sequences, stream_sequences

__all__ = ["Dataset", "InputOptions", "Notes", "load_dataset", "load_demo", "read_sequences", "stream_sequences"]
