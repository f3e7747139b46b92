"""Counts of all k-mers."""

from dataclasses import dataclass
from numbers import Integral

from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix

from seqtell.errors import UsageError
from seqtell.features.base import SequenceFeatures
from seqtell.sequences import Alphabet, SequenceSet
from seqtell.sequences.kmers import count_kmers, kmer_names, longest_kmer


@dataclass(frozen=True)
class Kmers:
    alphabet: Alphabet
    lengths: tuple[int, ...]
    both_strands: bool

    def __post_init__(self) -> None:
        longest = longest_kmer(self.alphabet)
        if not self.lengths or self.lengths != tuple(
            range(max(1, self.lengths[0]), min(longest, self.lengths[-1]) + 1)
        ):
            raise UsageError(f"k must be from 1 to {longest} for {self.alphabet.title}, the shorter first")
        self.alphabet.reads_both_strands("both" if self.both_strands else "given")

    def __call__(self, sequences: SequenceSet, n_jobs: int | None = 1) -> csr_matrix:
        return count_kmers(sequences, self.lengths, merge_strands=self.both_strands, n_jobs=n_jobs)

    def names(self) -> list[str]:
        return kmer_names(self.alphabet, self.lengths, merge_strands=self.both_strands)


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

    def _fit(self, sequences: SequenceSet, y: ArrayLike | None) -> Kmers:
        ends = self.k if isinstance(self.k, tuple | list) else (self.k, self.k)
        if len(ends) != 2 or not all(isinstance(end, Integral) for end in ends):
            raise UsageError(f"k must be a whole number, or a pair such as (1, 6), not {self.k!r}")
        lengths = tuple(range(ends[0], ends[1] + 1)[:50])
        return Kmers(sequences.alphabet, lengths, sequences.alphabet.reads_both_strands(self.strand))
