"""Alphabets, the packed sequence set, words, shuffles, and which sequences resemble each other."""

from seqtell.sequences.alphabet import DNA, PROTEIN, RNA, Alphabet
from seqtell.sequences.folds import assign_folds
from seqtell.sequences.groups import Grouping, group_sequences
from seqtell.sequences.packed import SequenceSet, as_sequence_set
from seqtell.sequences.shuffle import shuffle_sequences
from seqtell.sequences.window import Window

__all__ = [
    "DNA",
    "PROTEIN",
    "RNA",
    "Alphabet",
    "Grouping",
    "SequenceSet",
    "Window",
    "as_sequence_set",
    "assign_folds",
    "group_sequences",
    "shuffle_sequences",
]
