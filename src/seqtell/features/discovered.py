"""Features from motifs that are discovered in `fit`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags

from seqtell.compute import single_threaded_blas
from seqtell.features.base import SequenceFeatures, classes_or_values
from seqtell.features.sites import SiteScores
from seqtell.motifs.discovery import Finder, discover_motifs
from seqtell.motifs.motif import Motif, as_motifs
from seqtell.sequences import SequenceSet


class DiscoveredMotifs(SequenceFeatures):
    """Runs a finder on the training rows, then scores sequences with what it found.

    The features flatter the rows that they were discovered in. `DiscoveryPartition` keeps those rows from
    the classifier.

    Parameters
    ----------
    finder : `MatrixFinder()` if None; `WordFinder()`; or any object with their `find` method
    scoring : "presence", "count", "sum" (of matrix scores; for words, counts weighted by mismatches) or "best"
    mismatches : the most for any word; a word gets at most one for each three letters after its first
    p_value : of a matrix site
    motifs : the user's own matrices or words, added to those discovered
    """

    def __init__(
        self,
        finder: Finder | None = None,
        scoring: str = "sum",
        *,
        mismatches: int = 2,
        p_value: float = 1e-3,
        motifs: Sequence[Motif | str] = (),
        strand: str = "auto",
        alphabet: str | None = None,
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.finder = finder
        self.scoring = scoring
        self.mismatches = mismatches
        self.p_value = p_value
        self.motifs = motifs
        self.strand = strand
        self.alphabet = alphabet
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

    def _fit(self, sequences: SequenceSet, y: ArrayLike | None) -> SiteScores:
        with single_threaded_blas():
            self.discovery_ = discover_motifs(
                sequences,
                classes_or_values(y, len(sequences)),
                finder=self.finder,
                strand=self.strand,
                random_state=self.random_state,
                n_jobs=self.n_jobs,
            )
        # One word may be found for two classes.
        motifs = tuple(
            {m.word or m.label: m for m in (*self.discovery_.motifs, *as_motifs(self.motifs, sequences))}.values()
        )
        mismatches = np.array([min(self.mismatches, (motif.width - 1) // 3) for motif in motifs], np.int64)
        return SiteScores(motifs, mismatches, self.scoring, self.p_value, self.discovery_.both_strands)
