"""Motif files, recognised by their content."""

from seqtell.motifs.files.reading import read_motifs
from seqtell.motifs.files.writing import FORMATS, write_motifs

__all__ = ["FORMATS", "read_motifs", "write_motifs"]
