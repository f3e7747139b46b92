"""Plain twins of the fast paths."""

from collections import Counter
from itertools import product

import numpy as np
from simulate import reverse_complement

IUPAC = {"R": "AG", "Y": "CT", "S": "CG", "W": "AT", "K": "GT", "M": "AC", "B": "CGT", "D": "AGT", "H": "ACT"}
IUPAC |= {"V": "ACG", "N": "ACGT"} | {base: base for base in "ACGT"}


def windows(sequences, width, both_strands):
    """(row, start, strand, text as that strand reads it)"""
    for row, sequence in enumerate(sequences):
        for start in range(len(sequence) - width + 1):
            yield row, start, 1, sequence[start : start + width]
            if both_strands:
                yield row, start, -1, reverse_complement(sequence[start : start + width])


def word_score(scores, text, letters):
    return (
        sum(scores[at, letters.index(letter)] for at, letter in enumerate(text)) if set(text) <= set(letters) else None
    )


def matrix_sites(motif, sequences, p_value, background, both_strands):
    """{(row, start, strand): (bits, p)}, with p from listing every word."""
    letters, scores = motif.alphabet.letters, np.rint(100 * motif.log_odds(background)).astype(int)
    words = np.array(list(product(range(len(letters)), repeat=motif.width)))
    all_scores, chances = scores[np.arange(motif.width), words].sum(axis=1), background[words].prod(axis=1)
    sites = {}
    for row, start, strand, text in windows(sequences, motif.width, both_strands):
        score = word_score(scores, text, letters)
        if score is not None and (p := chances[all_scores >= score].sum()) <= p_value * (1 + 1e-9):
            sites[row, start, strand] = (score / 100, p)
    return sites


def word_sites(word, sequences, mismatches, both_strands=True):
    return [
        (row, start, strand)
        for row, start, strand, text in windows(sequences, len(word), both_strands)
        if sum(not set(IUPAC[have]) <= set(IUPAC[want]) for want, have in zip(word, text, strict=True)) <= mismatches
    ]


def kmer_counts(sequence, lengths, letters, merge_strands):
    words = (sequence[start : start + k] for k in lengths for start in range(len(sequence) - k + 1))
    known = (word for word in words if set(word) <= set(letters))
    return Counter(min(word, reverse_complement(word)) if merge_strands else word for word in known)


def clover_raw_score(ratios):
    """The recurrence of Frith et al."""
    means = [1.0]
    for j, ratio in enumerate(ratios, 1):
        means = [1.0] + [(i * ratio * means[i - 1] + (j - i) * [*means, 0][i]) / j for i in range(1, j + 1)]
    return np.log(np.mean(means[1:]))
