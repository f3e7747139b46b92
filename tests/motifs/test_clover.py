import numpy as np
import oracles
import pytest
from simulate import random_sequences

from seqtell.motifs import Motif, jaspar
from seqtell.motifs.clover import CloverScanner, raw_scores
from seqtell.sequences import as_sequence_set


def test_the_figures_that_clover_gives():
    counts = [[10, 0, 0, 0], [0, 8, 2, 0], [0, 1, 9, 0], [2, 3, 0, 5], [7, 1, 1, 1], [1, 1, 8, 0]]
    scanner, sequences = (
        CloverScanner([Motif.from_counts("m", counts)]),
        as_sequence_set(["TTACGTAGACGTAGTT", "GGCTACGTCCANNTGA"]),
    )
    hits, ratios = scanner.find(sequences), scanner.mean_ratios(sequences)
    assert (hits.sequence.tolist(), hits.start.tolist(), hits.strand.tolist()) == ([0, 0, 1], [2, 8, 2], [1, 1, -1])
    assert np.log(ratios[0]) == pytest.approx([4.1025, 3.1659], abs=1e-4)
    assert raw_scores(ratios) == pytest.approx([6.6042], abs=1e-4)


def test_mean_ratios_equal_brute_force(rng):
    motifs, sequences = jaspar("fungi")[:40], random_sequences(rng, 3, (30, 60))
    for motif, ratios in zip(motifs, CloverScanner(motifs).mean_ratios(as_sequence_set(sequences)), strict=True):
        counts = motif.probabilities * motif.n_sites + 0.375
        scores = np.log(counts / counts.sum(axis=1, keepdims=True))
        for sequence, ratio in zip(sequences, ratios, strict=True):
            own = [
                np.exp(oracles.word_score(scores, text, "ACGT"))
                / np.prod([sequence.count(base) / len(sequence) for base in sequence[start : start + motif.width]])
                for _, start, _, text in oracles.windows([sequence], motif.width, True)
            ]
            assert ratio == pytest.approx(np.mean(own))


def test_a_palindrome_is_scanned_once():
    assert len(CloverScanner([Motif.from_word("GAATTC")]).find(as_sequence_set(["CGGAATTCCG"]))) == 1


@pytest.mark.parametrize(("count", "centre"), [(1, 0), (7, 1), (400, -1.5), (400, -0.4), (400, 0.5), (400, -6)])
def test_raw_scores_equal_the_recurrence(rng, count, centre):
    ratios = np.exp(rng.normal(centre, 1, (1, count)))
    assert raw_scores(ratios)[0] == pytest.approx(oracles.clover_raw_score(ratios[0]), abs=1e-4)
