"""The position-specific motif matrix of Kouser et al. (2016)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix

from seqtell.errors import UsageError
from seqtell.features.base import SequenceFeatures
from seqtell.features.sites import listed_motifs
from seqtell.motifs.clover import CloverScanner
from seqtell.motifs.motif import Motif, as_motifs
from seqtell.motifs.sites import SiteFinder
from seqtell.sequences import SequenceSet


@dataclass(frozen=True, eq=False)
class BandCounts:
    motifs: tuple[Motif, ...]
    band: int
    n_bands: int
    p_value: float | None
    both_strands: bool

    def __call__(self, sequences: SequenceSet, n_jobs: int | None = 1) -> csr_matrix:
        as_motifs(self.motifs[:1], sequences)
        sites = self._finder.find(sequences, n_jobs)
        columns = sites.motif * self.n_bands + np.minimum(sites.start // self.band, self.n_bands - 1)
        shape = len(sequences), len(self.motifs) * self.n_bands
        return csr_matrix((np.ones(len(sites), np.int32), (sites.sequence, columns)), shape)

    def names(self) -> list[str]:
        starts = range(0, self.n_bands * self.band, self.band)
        return [f"{motif.label}@{start}-{start + self.band}" for motif in self.motifs for start in starts]

    @cached_property
    def _finder(self) -> CloverScanner | SiteFinder:
        if self.p_value is None:
            return CloverScanner(self.motifs, both_strands=self.both_strands)
        return SiteFinder.for_motifs(self.motifs, p_value=self.p_value, background=None, both_strands=self.both_strands)


class PositionalMotifCounts(SequenceFeatures):
    """A sparse matrix of each motif's sites in each band of positions; column = motif x bands + band.

    A site belongs to the band of its leftmost letter, and strands are pooled. Sites follow Clover's hit
    rule, or with `p_value` that strict limit. The bands span the longest training sequence, and the last
    takes anything beyond.
    """

    def __init__(
        self,
        motifs: Sequence[Motif],
        band: int = 50,
        *,
        p_value: float | None = None,
        strand: str = "auto",
        alphabet: str | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.motifs = motifs
        self.band = band
        self.p_value = p_value
        self.strand = strand
        self.alphabet = alphabet
        self.n_jobs = n_jobs

    def _fit(self, sequences: SequenceSet, y: ArrayLike | None) -> BandCounts:
        if not isinstance(self.band, Integral) or self.band < 1:
            raise UsageError(f"band must be a whole number from 1, not {self.band!r}")
        n_bands = max(1, -(-int(sequences.lengths.max()) // self.band))
        both_strands = sequences.alphabet.reads_both_strands(self.strand)
        return BandCounts(listed_motifs(self.motifs, sequences), self.band, n_bands, self.p_value, both_strands)
