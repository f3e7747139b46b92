"""What a reader of the results should know about the data."""

import numpy as np
from scipy.special import ndtri

from seqtell.compute import Array
from seqtell.datasets.notes import Notes
from seqtell.phrases import quoted
from seqtell.sequences import SequenceSet, Window
from seqtell.sequences.similarity import first_copies

_SHORT = {True: 8, False: 4}  # The longest word that a model reads, by whether it is nucleic.


def note_oddities(sequences: SequenceSet, targets: Array, classes: tuple[str, ...], notes: Notes) -> None:
    """Duplicates, conflicting labels, very short sequences, and classes that differ in length or GC."""
    alphabet = sequences.alphabet
    originals = first_copies(sequences, either_strand=alphabet.name == "dna")
    copies = np.flatnonzero(originals != np.arange(len(sequences)))
    conflicts = copies[targets[copies] != targets[originals[copies]]]
    short = np.flatnonzero(sequences.lengths < _SHORT[alphabet.is_nucleic])
    for template, noun, rows in (
        ("Kept {} of other sequences, each in the same fold as its original", "duplicate", copies),
        (f"Found {{}} with a conflicting {'label' if classes else 'value'}", "duplicate", conflicts),
        (f"Kept {{}} shorter than {_SHORT[alphabet.is_nucleic]} letters, too short for most motifs", "sequence", short),
    ):
        notes.count("", template, noun, [sequences.name(row) for row in rows])
    note_missing_covariates(sequences, notes)
    if not classes:
        return
    if differing := _differing_classes(np.log(sequences.lengths), targets, classes, least=0.05):
        (a, b), (a_length, b_length) = (differing, (np.mean(sequences.lengths[targets == name]) for name in differing))
        notes.say(f"Lengths differ: {quoted(a)} averages {a_length:,.0f} letters and {quoted(b)} {b_length:,.0f}.")
    if alphabet.is_nucleic:
        counts = sequences.letter_counts()
        gc = counts[:, 1:3].sum(axis=1) / np.maximum(1, counts[:, :4].sum(axis=1))
        if differing := _differing_classes(gc, targets, classes, least=0.02):
            (a, b), (a_gc, b_gc) = differing, (np.mean(gc[targets == name]) for name in differing)
            notes.say(f"GC content differs: {quoted(a)} averages {a_gc:.0%} and {quoted(b)} {b_gc:.0%}.")


def note_filled(window: Window, sequences: SequenceSet, notes: Notes, *, exactly: bool) -> None:
    notes.count(
        "",
        "Filled the window with unknown letters where it ran off {}",
        "sequence",
        window.count_filled(sequences, exactly=exactly),
    )


def note_missing_covariates(sequences: SequenceSet, notes: Notes) -> None:
    for name, values in sequences.covariates.items():
        notes.count(
            f"Covariate {quoted(name)}", "took {} as the training mean", "missing value", int(np.isnan(values).sum())
        )


def _differing_classes(values: Array, labels: Array, classes: tuple[str, ...], least: float) -> tuple[str, str] | None:
    """The classes with the highest and lowest mean, if they differ by `least` and beyond chance."""
    members = {name: values[labels == name] for name in classes}
    low, *_, high = sorted(classes, key=lambda name: members[name].mean())
    error = np.sqrt(sum(members[name].var() / len(members[name]) for name in (low, high)))
    gap = members[high].mean() - members[low].mean()
    return (high, low) if gap >= max(least, -ndtri(0.001 / len(classes)) * error) else None
