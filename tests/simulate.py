"""Made-up sequences with known answers."""

import numpy as np

BASES = "ACGT"
RESIDUES = "ACDEFGHIKLMNPQRSTVWY"


def random_sequences(rng, count, length, letters=BASES, frequencies=None):
    lengths = rng.integers(*length, size=count) if isinstance(length, tuple) else [length] * count
    return ["".join(rng.choice(list(letters), size, p=frequencies)) for size in lengths]


def plant(rng, sequences, word, share=1.0, at=None):
    """Overwrite a stretch of the first `share` of the sequences."""
    planted = list(sequences)
    for row in range(round(share * len(planted))):
        start = rng.integers(len(planted[row]) - len(word) + 1) if at is None else at
        planted[row] = planted[row][:start] + word + planted[row][start + len(word) :]
    return planted


def mutate(rng, sequence, count, letters=BASES):
    changed = list(sequence)
    for position in rng.choice(len(changed), count, replace=False):
        changed[position] = rng.choice([letter for letter in letters if letter != changed[position]])
    return "".join(changed)


def reverse_complement(sequence):
    return sequence.translate(str.maketrans("ACGTRYKMBDHV", "TGCAYRMKVHDB"))[::-1]


def two_classes(rng, count=200, length=60, word="TGACGCAT", share=0.8, letters=BASES):
    """Sequences and labels, the planted class `yes` first."""
    positives = plant(rng, random_sequences(rng, count, length, letters), word, share)
    return positives + random_sequences(rng, count, length, letters), np.repeat(["yes", "no"], count)


def copied_families(rng, families, copies, length, letters=BASES):
    """Mutated, shifted and flipped copies that share a random label. Returns sequences, labels, families."""
    sequences = []
    for parent in random_sequences(rng, families, length + 20, letters):
        for _ in range(copies):
            start = rng.integers(21)
            copy = mutate(rng, parent[start : start + length], length // (20 if letters == BASES else 6), letters)
            sequences.append(reverse_complement(copy) if letters == BASES and rng.random() < 0.5 else copy)
    labels = rng.permutation(np.resize(["a", "b"], families))
    return sequences, np.repeat(labels, copies), np.repeat(np.arange(families), copies)


def write_fasta(path, sequences, prefix="s"):
    path.write_text("".join(f">{prefix}{row}\n{sequence}\n" for row, sequence in enumerate(sequences)))
    return path


def contains(motif, word):
    return word in motif.consensus or (motif.alphabet.is_nucleic and reverse_complement(word) in motif.consensus)
