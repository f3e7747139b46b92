"""Counts of all k-mers."""

from numbers import Integral

from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix

from seqtell.errors import UsageError
from seqtell.features.base import SequenceFeatures
from seqtell.limits import MAX_KMER_COLUMNS
from seqtell.sequences import SequenceSet
from seqtell.sequences.kmers import count_kmers, kmer_names


class KmerCounts(SequenceFeatures):
    """A sparse matrix of the counts of every k-mer, for one `k` or a range such as `(1, 6)`.

    On both strands, a k-mer and its reverse complement share a column. A window with an unknown letter
    is not counted.

    >>> kmers = KmerCounts(k=1, strand="given")
    >>> kmers.fit_transform(["AACN"]).toarray().tolist(), kmers.get_feature_names_out().tolist()
    ([[2, 1, 0, 0]], ['A', 'C', 'G', 'T'])
    """

    def __init__(
        self,
        k: int | tuple[int, int] = 6,
        *,
        strand: str = "auto",
        alphabet: str | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.strand = strand
        self.alphabet = alphabet
        self.n_jobs = n_jobs

    def _fit(self, sequences: SequenceSet, y: ArrayLike | None) -> None:
        ends = self.k if isinstance(self.k, tuple | list) else (self.k, self.k)
        if len(ends) != 2 or not all(isinstance(end, Integral) for end in ends) or not 1 <= ends[0] <= ends[1]:
            raise UsageError(f"k must be a whole number from 1, or a pair such as (1, 6), not {self.k!r}")
        alphabet = sequences.alphabet
        longest = max(k for k in range(1, 20) if alphabet.size**k <= MAX_KMER_COLUMNS)
        if ends[1] > longest:
            raise UsageError(f"k must be at most {longest} for {alphabet.title}, not {ends[1]}")
        self.lengths_ = tuple(range(ends[0], ends[1] + 1))
        self.both_strands_ = alphabet.reads_both_strands(self.strand)

    def _transform(self, sequences: SequenceSet) -> csr_matrix:
        return count_kmers(sequences, self.lengths_, merge_strands=self.both_strands_, n_jobs=self.n_jobs)

    def _names(self) -> list[str]:
        return kmer_names(self.alphabet_, self.lengths_, merge_strands=self.both_strands_)
