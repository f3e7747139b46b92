"""Shuffles that keep a sequence's composition."""

from dataclasses import replace

import numpy as np

from seqtell.compute import Array, kernel, mix
from seqtell.sequences.packed import SequenceSet

_CODES = 32  # More than any alphabet has, unknown letters included.


def shuffle_sequences(sequences: SequenceSet, *, keep_pairs: bool = True, random_state: int | None = 0) -> SequenceSet:
    """One shuffle of each sequence, drawn evenly from all that keep its counts.

    DNA and RNA keep their dinucleotide counts, unless told not to. Proteins keep their residue counts and their first
    residue, or a starting methionine alone would tell them from their shuffles.
    """
    seeds = np.random.default_rng(random_state).integers(2**63, size=len(sequences), dtype=np.uint64)
    codes = sequences.codes.copy()
    if sequences.alphabet.is_nucleic and keep_pairs:
        _shuffle_pairs(codes, sequences.offsets, seeds)
    else:
        _shuffle_letters(codes, sequences.offsets, int(not sequences.alphabet.is_nucleic), seeds)
    return replace(sequences, codes=codes)


@kernel
def _draw(state: Array, bound: int) -> int:
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    return int(np.int64(mix(state[0]) % np.uint64(bound)))


@kernel
def _permute(values: Array, state: Array) -> None:
    for last in range(len(values) - 1, 0, -1):
        other = _draw(state, last + 1)
        values[last], values[other] = values[other], values[last]


@kernel
def _shuffle_letters(codes: Array, offsets: Array, kept: int, seeds: Array) -> None:
    for row in range(len(seeds)):
        _permute(codes[offsets[row] + kept : offsets[row + 1]], seeds[row:])


@kernel
def _shuffle_pairs(codes: Array, offsets: Array, seeds: Array) -> None:
    """A random Euler path through the graph of letter pairs (Altschul and Erickson's shuffle)."""
    for row in range(len(seeds)):
        sequence, state = codes[offsets[row] : offsets[row + 1]], seeds[row:]
        if len(sequence) < 4:
            continue
        # followers[first[letter] : end[letter]] are the letters that come after `letter`.
        first = np.zeros(_CODES + 1, np.int64)
        for letter in sequence[:-1]:
            first[letter + 1] += 1
        for letter in range(_CODES):
            first[letter + 1] += first[letter]
        end = first.copy()
        followers = np.empty(len(sequence) - 1, np.uint8)
        for i in range(len(followers)):
            followers[end[sequence[i]]] = sequence[i + 1]
            end[sequence[i]] += 1

        # Each letter's last exit must lead on to the final letter. Wilson's walk draws such a tree evenly.
        in_tree = np.zeros(_CODES, np.int64)
        in_tree[sequence[-1]] = 1
        for origin in range(_CODES):
            if first[origin] == end[origin]:
                continue
            letter = origin
            while not in_tree[letter]:
                last, chosen = end[letter] - 1, first[letter] + _draw(state, end[letter] - first[letter])
                followers[last], followers[chosen] = followers[chosen], followers[last]
                letter = followers[last]
            letter = origin
            while not in_tree[letter]:
                in_tree[letter] = 1
                letter = followers[end[letter] - 1]

        for letter in range(_CODES):
            if first[letter] < end[letter]:
                _permute(followers[first[letter] : end[letter] - (letter != sequence[-1])], state)
        for i in range(1, len(sequence)):
            sequence[i] = followers[first[sequence[i - 1]]]
            first[sequence[i - 1]] += 1
