"""The motif type."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from seqtell.compute import Array
from seqtell.errors import DataError, UsageError
from seqtell.limits import MAX_MOTIF_WIDTH
from seqtell.phrases import quoted
from seqtell.sequences import DNA, Alphabet, SequenceSet
from seqtell.sequences.alphabet import guess_alphabet, named_alphabet

DEFAULT_SITES = 20.0  # MEME's convention for a matrix that does not say how many sites it rests on.


@dataclass(frozen=True, eq=False)
class Motif:
    """A position probability matrix: a row for each position, a column for each letter in alphabet order.

    >>> Motif.from_counts("M1", [[9, 1, 0, 0], [0, 5, 5, 0], [3, 3, 2, 2]]).consensus
    'ASN'
    """

    id: str
    probabilities: Array
    alphabet: Alphabet = DNA
    n_sites: float = DEFAULT_SITES
    name: str = ""  # Of the factor, where the id is an accession.
    family: str = ""
    word: str = ""  # The IUPAC word that the matrix stands for, if it was given as one.

    def __post_init__(self) -> None:
        alphabet, rows = named_alphabet(self.alphabet), np.array(self.probabilities, float)
        if rows.ndim != 2 or rows.shape[1] != alphabet.size or not 1 <= len(rows) <= MAX_MOTIF_WIDTH:
            raise DataError(
                f"motif {quoted(self.id)} has shape {rows.shape}; it needs 1 to {MAX_MOTIF_WIDTH} positions of "
                f"{alphabet.size} values"
            )
        totals = rows.sum(axis=1, keepdims=True)
        if not (np.all(rows >= 0) and np.all(totals > 0) and np.isfinite(totals).all() and 0 < self.n_sites < np.inf):
            raise DataError(f"motif {quoted(self.id)} has a negative value or an empty position; give counts")
        object.__setattr__(self, "alphabet", alphabet)
        # Rows that are in order keep their last bits, so a saved motif scores as it did.
        object.__setattr__(self, "probabilities", rows if np.abs(totals - 1).max() < 1e-12 else rows / totals)

    @classmethod
    def from_counts(cls, id: str, counts: ArrayLike, **fields: Any) -> "Motif":
        """Counts, or probabilities if no position sums to more than about 1."""
        rows = np.asarray(counts, float)
        total = float(np.median(rows.sum(axis=-1))) if rows.size else 0.0
        return cls(id, rows, n_sites=total if total > 1.5 else DEFAULT_SITES, **fields)

    @classmethod
    def from_word(cls, word: str, alphabet: Alphabet | str | None = None) -> "Motif":
        """A word with IUPAC codes, or with choices in brackets such as `GAT[AT]`."""
        word = word.strip().upper()
        if alphabet is None:
            is_nucleic = re.fullmatch(r"[ACGTUNRYSWKMBDHV\[\]]+", word)
            alphabet = guess_alphabet(re.sub("[^TU]", "", word).encode()) if is_nucleic else "protein"
        chosen = named_alphabet(alphabet)
        allowed = np.array([[letter in choices for letter in chosen.letters] for choices in word_choices(word, chosen)])
        return cls(word, allowed, chosen, word=word)

    @property
    def width(self) -> int:
        return len(self.probabilities)

    @property
    def title(self) -> str:
        return self.name or self.id

    @property
    def label(self) -> str:
        """Id and name in one word."""
        return f"{self.id}_{self.name}" if self.name not in self.id else self.id

    @property
    def information(self) -> Array:
        """Bits at each position, against even letter frequencies."""
        p = self.probabilities
        return np.sum(p * np.log2(np.maximum(p, 1e-12) * self.alphabet.size), axis=1)

    @property
    def consensus(self) -> str:
        """One letter where it leads clearly, an IUPAC code for two bases, else N or X."""
        letters = self.alphabet.letters
        codes = {bases: code for code, bases in self.alphabet.ambiguity_codes.items()}
        text = ""
        for row in self.probabilities:
            first, second = np.argsort(-row, kind="stable")[:2]
            if row[first] >= (0.5 if self.alphabet.is_nucleic else 0.4) and row[first] >= 2 * row[second]:
                text += letters[first]
            elif self.alphabet.is_nucleic and row[first] + row[second] >= 0.75:
                text += codes[letters[min(first, second)] + letters[max(first, second)]]
            else:
                text += codes[letters]
        return text

    @property
    def core(self) -> str:
        """The consensus without its unspecific ends."""
        return self.consensus.strip(self.alphabet.unknown_letters[0]) or self.consensus

    @property
    def is_low_complexity(self) -> bool:
        """Whether it is mostly a repeat of up to three letters, which real sequence has and shuffles lack."""
        signal = self.probabilities - 1 / self.alphabet.size
        for period in range(1, min(3, self.width // 2) + 1):
            repeated = np.sum(signal[period:] * signal[:-period])
            if repeated >= 0.7 * np.sqrt(np.sum(signal[period:] ** 2) * np.sum(signal[:-period] ** 2)):
                return True
        return False

    def reverse_complement(self) -> "Motif":
        self.alphabet.reads_both_strands("both")
        return replace(self, probabilities=self.probabilities[::-1, ::-1], word="")

    def log_odds(self, background: Array) -> Array:
        """Bits, after adding one site's worth of background to the counts."""
        smoothed = (self.probabilities * self.n_sites + background) / (self.n_sites + 1)
        return np.log2(smoothed / background)


def word_choices(word: str, alphabet: Alphabet) -> list[str]:
    """The letters allowed at each position. An IUPAC code also allows the codes that it covers.

    >>> word_choices("AR[CT]", DNA)
    ['A', 'AGR', 'CT']
    """
    text = word.upper()
    if alphabet.is_nucleic:
        text = re.sub("[TU]", alphabet.letters[3], text)
    codes, plain = alphabet.ambiguity_codes, alphabet.letters
    if not re.fullmatch(rf"([{plain}{''.join(codes)}]|\[[{plain}]+\]){{1,{MAX_MOTIF_WIDTH}}}", text):
        raise UsageError(
            f"the word {quoted(word)} must be 1 to {MAX_MOTIF_WIDTH} {alphabet.title} letters, IUPAC codes or "
            f"choices such as [{plain[:2]}]"
        )

    def choices(token: str) -> str:
        if token not in codes:
            return token.strip("[]")
        if codes[token] == plain:
            return plain + alphabet.unknown_letters
        covered = [code for code, bases in codes.items() if set(bases) <= set(codes[token])]
        return codes[token] + ("".join(covered) if alphabet.is_nucleic else "")

    return [choices(token) for token in re.findall(r"\[.*?\]|.", text)]


def common_alphabet(motifs: Sequence[Motif]) -> Alphabet:
    if not len(motifs):
        raise UsageError("give at least one motif")
    if other := next((m for m in motifs if m.alphabet.is_nucleic != motifs[0].alphabet.is_nucleic), None):
        raise DataError(f"motifs {quoted(motifs[0].id)} and {quoted(other.id)} have different alphabets; keep one kind")
    return motifs[0].alphabet


def as_motifs(given: Sequence[Motif | str], sequences: SequenceSet) -> list[Motif]:
    """Matrices and words as motifs, checked against the sequences that they are for."""
    motifs = [m if isinstance(m, Motif) else Motif.from_word(m, sequences.alphabet) for m in given]
    if motifs and (alphabet := common_alphabet(motifs)).is_nucleic != sequences.alphabet.is_nucleic:
        raise DataError(
            f"the motifs are {alphabet.title}, but the sequences are {sequences.alphabet.title}; check both"
        )
    return motifs


def as_background(background: ArrayLike | None, alphabet: Alphabet, *, both_strands: bool) -> Array:
    """Letter frequencies, even by default. Two strands together have as much A as T, and C as G."""
    frequencies = np.ones(alphabet.size) if background is None else np.asarray(background, float)
    if frequencies.shape != (alphabet.size,) or not np.all((frequencies > 0) & np.isfinite(frequencies)):
        raise UsageError(f"background must be {alphabet.size} positive frequencies, of {alphabet.letters}")
    if both_strands:
        frequencies = frequencies + frequencies[::-1]
    return frequencies / frequencies.sum()
