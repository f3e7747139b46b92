"""Words, plain and in two parts, from which matrices are grown."""

import numpy as np

from seqtell.compute import Array, kernel
from seqtell.motifs.compare import likeness
from seqtell.motifs.discovery.contrast import Contrast
from seqtell.sequences import SequenceSet
from seqtell.sequences.words import NO_WORD, parse_mask, word_codes, word_letters

_NUCLEIC_MASKS = (
    *("x" * length for length in (5, 6, 7, 8)),
    *("xxx" + "." * gap + "xxx" for gap in range(1, 13)),
    *("xxxx" + "." * gap + "xxxx" for gap in (1, 2, 3)),
)
_PROTEIN_MASKS = ("xx", "xxx", "xxxx", "x.x", "x..x", "xx.x", "x.xx", "x.x.x", "xx..x", "x..xx", "x..x..x")
_SHORTLIST = 25  # Words of each mask.
_SAME_SEED = 0.6


def word_presence(sequences: SequenceSet, contrast: Contrast, mask: Array, both_strands: bool) -> Array:
    """(words, 3): how many sequences have each word, and their sums of the target and of its expectation."""
    sums = np.zeros((sequences.alphabet.size ** len(mask), 4), np.float32)
    _sum_by_word(
        sequences.codes,
        sequences.offsets,
        mask,
        sequences.alphabet.size,
        both_strands,
        contrast.target,
        contrast.expected,
        np.empty(sequences.lengths.max(), np.int32),
        sums,
    )
    return sums[:, :3]


def seed_matrices(
    sequences: SequenceSet, contrast: Contrast, background: Array, *, both_strands: bool, count: int, least: float
) -> list[Array]:
    """Probability matrices for the most telling words that differ from each other.

    `least` is the evidence a word needs beyond what the best of that many random words would have.
    """
    alphabet = sequences.alphabet
    shortlist = []
    for pattern in _NUCLEIC_MASKS if alphabet.is_nucleic else _PROTEIN_MASKS:
        mask = parse_mask(pattern)
        sums = word_presence(sequences, contrast, mask, both_strands)
        words = np.flatnonzero(sums[:, 1] - sums[:, 2] > np.sqrt(contrast.dispersion * sums[:, 2]) + 1)
        chance = 2 * np.log(1 + np.count_nonzero(sums[:, 0]))
        evidence = contrast.deviance(*sums[words].T.astype(float)) - chance
        for best in np.argsort(-evidence, kind="stable")[:_SHORTLIST]:
            if evidence[best] >= least:
                matrix = np.tile(background, (len(pattern), 1))
                matrix[mask] *= 0.15
                matrix[mask, word_letters(words[best : best + 1], len(mask), alphabet)[0]] += 0.85
                shortlist.append((evidence[best], matrix))
    matrices = [matrix for _, matrix in sorted(shortlist, key=lambda entry: -entry[0])]
    seeds: list[Array] = []
    while matrices and len(seeds) < count:
        seeds.append(matrices[0])
        alike = likeness(matrices, matrices[:1], both_strands=both_strands)[:, 0]
        matrices = [matrix for matrix, cosine in zip(matrices, alike, strict=True) if cosine < _SAME_SEED]
    return seeds


@kernel
def _sum_by_word(
    codes: Array,
    offsets: Array,
    mask: Array,
    size: int,
    merge_strands: bool,
    target: Array,
    expected: Array,
    words: Array,
    sums: Array,
) -> None:
    """The fourth column of `sums` notes the last sequence counted, so that each counts once."""
    for row in range(len(target)):
        stamp, observed, predicted = np.float32(row + 1), np.float32(target[row]), np.float32(expected[row])
        for word in words[: word_codes(codes[offsets[row] : offsets[row + 1]], mask, size, merge_strands, words)]:
            if word != NO_WORD:
                entry = np.uint32(word)
                new = np.float32(sums[entry, 3] != stamp)
                sums[entry, 0] += new
                sums[entry, 1] += new * observed
                sums[entry, 2] += new * predicted
                sums[entry, 3] = stamp
