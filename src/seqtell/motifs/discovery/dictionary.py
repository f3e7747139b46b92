"""A dictionary model: sequence written word by word, each drawn at random from a dictionary."""

import numpy as np

from seqtell.compute import Array, kernel
from seqtell.sequences import SequenceSet
from seqtell.sequences.packed import offsets_from
from seqtell.sequences.words import reverse_complements

_LONGEST_RUN = 200  # Letters parsed together; over more, the likelihood could overflow.


class Dictionary:
    """`probabilities[k - 1]` holds the probability of every word of k letters; most are 0."""

    def __init__(self, letter_frequencies: Array, *, both_strands: bool) -> None:
        self.probabilities = [letter_frequencies.copy()]
        self._size, self._both_strands = len(letter_frequencies), both_strands

    def expected_shares(self) -> Array:
        """How often each word one letter longer than any in the dictionary turns up by chance."""
        size, words = self._size, self.probabilities
        longest = len(words)

        def sharing(length: int, axis: int) -> Array:
            """The total probability of words that start (axis 1) or end (axis 0) with each string."""
            shape = (size**length, -1) if axis else (-1, size**length)
            return sum((p.reshape(shape).sum(axis=axis) for p in words[length - 1 :]), np.zeros(size**length))

        # starts[j]: the chance that the j letters after a word's end are each string.
        starts = [np.ones(1)]
        for j in range(1, longest + 1):
            starts.append(sharing(j, 1) + sum(np.kron(words[k - 1], starts[j - k]) for k in range(1, j)))
        shares = np.zeros(size ** (longest + 1))
        for k in range(1, longest + 1):
            shares += np.kron(sharing(k, 0), starts[longest + 1 - k])
        return shares / shares.sum()

    def extend(self, shares: Array) -> None:
        """Add words one letter longer, with these starting probabilities."""
        total = 1 + shares.sum()
        self.probabilities = [p / total for p in (*self.probabilities, shares)]

    def fit(self, sequences: SequenceSet, rounds: int = 8) -> None:
        """Expectation maximisation: each word's probability becomes its share of the expected parses."""
        first = offsets_from(np.array([len(p) for p in self.probabilities]))
        for _ in range(rounds):
            # Scaling by the alphabet size for each letter keeps the running products near 1.
            scaled = np.concatenate([p * self._size**k for k, p in enumerate(self.probabilities, 1)])
            counts = np.zeros(len(scaled))
            _count_uses(sequences.codes, sequences.offsets, self._size, first, scaled, counts)
            counts[: self._size] += 1
            parts = np.split(counts / counts.sum(), first[1:-1])
            if self._both_strands:
                parts = [(p + p[reverse_complements(k)]) / 2 for k, p in enumerate(parts, 1)]
            self.probabilities = parts


@kernel
def _count_uses(codes: Array, offsets: Array, size: int, first: Array, probabilities: Array, counts: Array) -> None:
    longest = len(first) - 1
    forward, backward = np.empty(_LONGEST_RUN + 1), np.empty(_LONGEST_RUN + 1)
    entries = np.empty((_LONGEST_RUN, longest), np.int64)  # Of the word of each length from each start.
    for row in range(len(offsets) - 1):
        start = offsets[row]
        while start < offsets[row + 1]:
            n = 0
            while n < _LONGEST_RUN and start + n < offsets[row + 1] and codes[start + n] < size:
                n += 1
            backward[n] = 1
            for i in range(n - 1, -1, -1):
                word = np.int64(0)
                backward[i] = forward[i + 1] = 0.0
                for k in range(min(longest, n - i)):
                    word = word * size + np.int64(codes[start + i + k])
                    entries[i, k] = first[k] + word
                    backward[i] += probabilities[entries[i, k]] * backward[i + k + 1]
            forward[0] = 1
            for i in range(n if backward[0] > 0 else 0):
                for k in range(min(longest, n - i)):
                    reached = forward[i] * probabilities[entries[i, k]]
                    if reached > 0:
                        forward[i + k + 1] += reached
                        counts[entries[i, k]] += reached * backward[i + k + 1] / backward[0]
            start += max(n, 1)
