"""The finder of words, after WordSpy (Wang and Zhang 2006) as DMFS uses it (Xiong et al. 2011)."""

from dataclasses import dataclass

import numpy as np

from seqtell.compute import Array
from seqtell.errors import UsageError
from seqtell.motifs.discovery.contrast import Contrast
from seqtell.motifs.discovery.dictionary import Dictionary
from seqtell.motifs.discovery.seeds import word_presence
from seqtell.sequences import SequenceSet
from seqtell.sequences.kmers import count_kmers, longest_kmer
from seqtell.sequences.words import reverse_complements, word_letters

_FEWEST_OCCURRENCES = 5  # Below this, a Z-score is far from normal.


@dataclass(frozen=True, kw_only=True)
class WordFinder:
    """Finds words that are commoner than shorter words explain, and commoner in the class than outside it.

    Parameters
    ----------
    max_length : None for 7 bases or 4 residues
    z_score : what a word needs, against the dictionary of shorter words, to enter the dictionary
    discrimination : the z that it needs between the sets to be a motif; others stay as background words
    top_z, top_frequency : a motif must be in these top shares by Z-score and by frequency among its length
    """

    max_length: int | None = None
    z_score: float = 3.0
    discrimination: float = 2.0
    top_z: float = 0.8
    top_frequency: float = 0.8
    description = (
        "Words were found length by length with a dictionary model after WordSpy, fitted by expectation "
        "maximisation, filtered for discrimination, and ranked by both Z-score and frequency."
    )

    def __post_init__(self) -> None:
        if not (0 < self.top_z <= 1 and 0 < self.top_frequency <= 1):
            raise UsageError(
                f"top_z and top_frequency must be above 0 and at most 1, not {self.top_z} and {self.top_frequency}"
            )

    def find(self, sequences: SequenceSet, target: Array, *, both_strands: bool) -> list[str]:
        alphabet = sequences.alphabet
        longest = self.max_length if self.max_length is not None else 7 if alphabet.is_nucleic else 4
        limit = longest_kmer(alphabet)
        if not 2 <= longest <= limit:
            raise UsageError(f"the longest word must be from 2 to {limit} for {alphabet.title}, not {longest}")
        members, contrast = sequences[target > 0.5], Contrast.of(sequences, target, adjusted=False)
        dictionary = Dictionary(members.letter_frequencies(both_strands=both_strands), both_strands=both_strands)
        found: list[tuple[float, str]] = []
        for length in range(2, longest + 1):
            kmers = count_kmers(members, [length], merge_strands=False)
            counts = np.bincount(kmers.indices, kmers.data, kmers.shape[1])
            windows, codes = counts.sum(), np.arange(len(counts))
            partners = reverse_complements(length) if both_strands else codes
            copies = np.where(partners == codes, 1, 2)  # A word and its reverse complement are counted as one.
            counts, expected = (
                (counts + counts[partners]) / 2 * copies,
                windows * dictionary.expected_shares() * copies,
            )
            z_scores = (counts - expected) / np.sqrt(np.maximum(expected, 1e-9))
            enters = (z_scores >= self.z_score) & (counts >= _FEWEST_OCCURRENCES)
            if length < longest:
                dictionary.extend(np.where(enters, (counts - expected) / copies / max(1, windows), 0))
                dictionary.fit(members)

            words = np.flatnonzero(enters & (codes <= partners))
            presence = word_presence(sequences, contrast, np.arange(length), both_strands)[words]
            evidence = contrast.deviance(*presence.T.astype(float))
            words, evidence = (column[evidence >= self.discrimination**2] for column in (words, evidence))
            kept = _in_top(z_scores[words], self.top_z) & _in_top(counts[words], self.top_frequency)
            texts = map(alphabet.decode, word_letters(words[kept], length, alphabet))
            found += zip(evidence[kept], texts, strict=True)
        return [word for _, word in sorted(found, key=lambda entry: -entry[0])]


def _in_top(values: Array, share: float) -> Array:
    return values >= np.sort(values)[-int(np.ceil(share * len(values))) :][:1]
