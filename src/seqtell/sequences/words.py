"""Words, plain or gapped, as integers.

A word's code is its letters read as a number in base alphabet size, so codes sort as words do. A mask
lists the offsets of the letters that count: `[0, 1, 3, 4]` is two letters, a gap and two more.
"""

import numpy as np

from seqtell.compute import Array, kernel
from seqtell.sequences.alphabet import Alphabet

NO_WORD = -1


def parse_mask(pattern: str) -> Array:
    """
    >>> parse_mask("xx.x").tolist()
    [0, 1, 3]
    """
    return np.array([offset for offset, mark in enumerate(pattern) if mark == "x"], np.int64)


def word_letters(words: Array, length: int, alphabet: Alphabet) -> Array:
    """The letter codes of each word: (words, length)."""
    return words[:, None] // alphabet.size ** np.arange(length - 1, -1, -1) % alphabet.size


def reverse_complements(length: int) -> Array:
    """The code of the reverse complement of each nucleic word of this length."""
    return np.arange(4**length - 1, -1, -1, dtype=np.int32).reshape([4] * length).T.ravel()


@kernel
def word_codes(codes: Array, mask: Array, size: int, merge_strands: bool, words: Array) -> int:
    """Write the code of the word at each position to `words` (int32), and return how many there are.

    A word with an unknown letter is NO_WORD. With `merge_strands`, which needs a symmetric mask, a word
    and its reverse complement both take the smaller of their codes.
    """
    count = max(0, len(codes) - mask[-1])
    base = np.int32(size)
    # Whole passes over a block are what the compiler vectorises; a block stays in the first cache.
    block = 1024
    reverse = np.empty(block, np.int32)
    highest = np.empty(block, np.int32)
    for start in range(0, count, block):
        forward = words[start : min(start + block, count)]
        for i in range(len(forward)):
            forward[i] = reverse[i] = highest[i] = 0
        place = np.int32(1)
        for offset in mask:
            letters = codes[start + offset :]
            for i in range(len(forward)):
                letter = np.int32(letters[i])
                forward[i] = forward[i] * base + letter
                reverse[i] += (3 - letter) * place
                highest[i] = max(highest[i], letter)
            place = np.int32(place * base)
        for i in range(len(forward)):
            word = min(forward[i], reverse[i]) if merge_strands else forward[i]
            forward[i] = word if highest[i] < base else NO_WORD
    return count
