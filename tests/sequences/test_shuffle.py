from collections import Counter
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from seqtell.sequences import as_sequence_set, shuffle_sequences


@given(st.lists(st.text("ACGTN", max_size=50), min_size=1, max_size=5))
def test_dinucleotide_counts_are_kept(strings):
    for before, after in zip(strings, shuffle_sequences(as_sequence_set(strings, "dna")), strict=True):
        assert Counter(pairwise(before)) == Counter(pairwise(after))
        assert before[:1] == after[:1]


def test_every_outcome_is_equally_likely():
    outcomes = Counter(shuffle_sequences(as_sequence_set(["ACAGATA"] * 6000)))
    assert len(outcomes) == 6
    assert chisquare(list(outcomes.values())).pvalue > 0.01


def test_a_protein_keeps_its_residues_and_its_start():
    protein = "MKTAYIAKQRQISFVKSHFSRQ"
    (shuffled,) = shuffle_sequences(as_sequence_set([protein]))
    assert shuffled != protein
    assert (shuffled[0], sorted(shuffled)) == ("M", sorted(protein))
