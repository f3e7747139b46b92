"""Grids of experiments: a design, its fits, and what they show."""

from seqtell.studies.design import Design, read_design
from seqtell.studies.study import StudyResult, run_study

__all__ = ["Design", "StudyResult", "read_design", "run_study"]
