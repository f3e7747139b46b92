"""Counts of every k-mer in each sequence."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_matrix

from seqtell.compute import Array, kernel, map_threads
from seqtell.compute.lanes import lowest_bit
from seqtell.limits import MAX_KMER_COLUMNS
from seqtell.sequences.alphabet import Alphabet
from seqtell.sequences.packed import SequenceSet, offsets_from
from seqtell.sequences.words import NO_WORD, reverse_complements, word_codes, word_letters


def count_kmers(
    sequences: SequenceSet, lengths: Sequence[int], *, merge_strands: bool, n_jobs: int | None = 1
) -> csr_matrix:
    """(sequences, k-mers), with columns as `kmer_names` lists them. Each window counts once."""
    size = sequences.alphabet.size
    columns, first_codes, n_columns = _columns(size, tuple(lengths), merge_strands)
    sizes = np.array(lengths, np.int64)
    # Every row gets room for the most k-mers it could hold, so that threads never share memory.
    room = offsets_from(np.minimum(sequences.lengths * len(lengths), n_columns))
    indices, counts = np.empty(room[-1], np.int32), np.empty(room[-1], np.int32)
    filled = np.zeros(len(sequences), np.int64)

    def count(rows: tuple[int, int]) -> int:
        first, last = rows
        offsets, start = sequences.offsets[first : last + 1], room[first]
        return _count(
            sequences.codes,
            offsets,
            sizes,
            size,
            merge_strands,
            columns,
            first_codes,
            n_columns,
            indices[start:],
            counts[start:],
            filled[first:],
        )

    ranges = sequences.row_ranges(max(500_000, n_columns))
    total = 0
    for (first, _), used in zip(ranges, list(map_threads(count, ranges, n_jobs)), strict=True):
        for array in (indices, counts):
            array[total : total + used] = array[room[first] : room[first] + used]
        total += used
    return csr_matrix((counts[:total], indices[:total], offsets_from(filled)), (len(sequences), n_columns))


def longest_kmer(alphabet: Alphabet) -> int:
    return max(k for k in range(20) if alphabet.size**k <= MAX_KMER_COLUMNS)


def kmer_names(alphabet: Alphabet, lengths: Sequence[int], *, merge_strands: bool) -> list[str]:
    """Short k-mers first, in alphabetical order; a merged pair goes by its first member."""
    names = []
    for k in lengths:
        words = np.flatnonzero(_is_listed(alphabet.size, k, merge_strands))
        text = alphabet.decode(word_letters(words, k, alphabet))
        names += [text[start : start + k] for start in range(0, len(text), k)]
    return names


def _is_listed(size: int, k: int, merge_strands: bool) -> Array:
    if not merge_strands:
        return np.ones(size**k, bool)
    return np.arange(size**k) <= reverse_complements(k)


@lru_cache(maxsize=4)
def _columns(size: int, lengths: tuple[int, ...], merge_strands: bool) -> tuple[Array, Array, int]:
    """The column of each word code, where each length's codes begin, and the number of columns."""
    listed = [_is_listed(size, k, merge_strands) for k in lengths]
    columns = np.cumsum(np.concatenate(listed), dtype=np.int32) - 1
    return columns, offsets_from(np.array([len(words) for words in listed])), int(columns[-1]) + 1


@kernel
def _count(
    codes: Array,
    offsets: Array,
    lengths: Array,
    size: int,
    merge_strands: bool,
    columns: Array,
    first_codes: Array,
    n_columns: int,
    indices: Array,
    counts: Array,
    filled: Array,
) -> int:
    tally = np.zeros(n_columns, np.int32)
    # A bit for each column in use, and a bit for each 64 of those, give sorted rows without sorting.
    used = np.zeros(n_columns // 64 + 1, np.int64)
    used_blocks = np.zeros(len(used) // 64 + 1, np.int64)
    mask = np.arange(lengths[-1])
    piece = 4096
    words = np.empty(piece, np.int32)
    total = 0
    for row in range(len(offsets) - 1):
        sequence = codes[offsets[row] : offsets[row + 1]]
        for which, k in enumerate(lengths):
            column_of = columns[first_codes[which] :]
            for start in range(0, len(sequence), piece):
                found = word_codes(sequence[start : start + piece + k - 1], mask[:k], size, merge_strands, words)
                for word in words[:found]:
                    if word != NO_WORD:
                        column = np.uint32(column_of[np.uint32(word)])
                        tally[column] += 1
                        used[np.uint32(column >> 6)] |= 1 << (column & 63)
                        used_blocks[np.uint32(column >> 12)] |= 1 << (column >> 6 & 63)
        before = total
        for top in range(len(used_blocks)):
            blocks, used_blocks[top] = used_blocks[top], 0
            while blocks:
                block = top * 64 + lowest_bit(blocks)
                blocks &= blocks - 1
                bits, used[block] = used[block], 0
                while bits:
                    column = np.uint32(block * 64 + lowest_bit(bits))
                    bits &= bits - 1
                    indices[total], counts[total] = column, tally[column]
                    tally[column] = 0
                    total += 1
        filled[row] = total - before
    return total
