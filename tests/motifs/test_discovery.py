from itertools import product

import numpy as np
import pytest
from simulate import BASES, RESIDUES, contains, copied_families, plant, random_sequences, two_classes, write_fasta

from seqtell.datasets import load_dataset
from seqtell.motifs import GivenMotifs, Motif, WordFinder, jaspar, name_motifs
from seqtell.motifs.discovery.dictionary import Dictionary
from seqtell.sequences import as_sequence_set
from seqtell.workflows.discover import discover


@pytest.fixture
def found_in(tmp_path):
    def run(sequences, labels, **options):
        (tmp_path / "in.csv").write_text(
            "sequence,label\n" + "".join(f"{s},{y}\n" for s, y in zip(sequences, labels, strict=True))
        )
        return discover(load_dataset(tmp_path / "in.csv"), known=[], **options).findings

    return run


@pytest.mark.parametrize(("letters", "word"), [(BASES, "TGACGCATCG"), (RESIDUES, "WCHMKY")])
def test_a_motif_in_a_tenth_of_a_thousand_sequences_is_the_one_found(rng, found_in, letters, word):
    (finding,) = found_in(*two_classes(rng, 1000, 100, word, 0.1, letters)).motifs
    assert contains(finding.motif, word)
    assert (finding.label, finding.folds_found) == ("yes", 5)
    assert finding.support.shares == pytest.approx({"yes": 0.1, "no": 0}, abs=0.02)


def test_a_long_motif_in_two_parts_comes_out_whole(rng, found_in):
    sequences = random_sequences(rng, 800, 100)
    for row, spacer in enumerate(random_sequences(rng, 200, 10)):
        (sequences[row],) = plant(rng, [sequences[row]], "TCAGCAC" + spacer + "GGACAGC")
    (finding,) = found_in(sequences, np.repeat(["yes", "no"], 400)).motifs
    assert contains(finding.motif, "TCAGCACNNNNNNNNNNGGACAGC")


def test_each_class_gets_its_own_motif_and_position(rng, found_in):
    words = {"a": "TGACGCAT", "b": "GGATTACC", "c": "CTCGAGTA"}
    sequences = [
        s
        for label, word in words.items()
        for s in plant(rng, random_sequences(rng, 150, 80), word, 0.6, 40 if label == "a" else None)
    ]
    findings = {finding.label: finding for finding in found_in(sequences, np.repeat(list(words), 150)).motifs}
    assert all(contains(findings[label].motif, word) for label, word in words.items())
    assert [findings[label].profile.is_significant for label in words] == [True, False, False]
    assert words["a"] in findings["a"].motif.consensus  # As the given strand reads it.


def test_values_have_motifs_at_both_ends(rng, found_in):
    sequences = random_sequences(rng, 600, 60)
    sequences = plant(rng, sequences[:150], "TGACGCAT") + plant(rng, sequences[150:300], "GGATTACC") + sequences[300:]
    findings = {f.label: f.motif for f in found_in(sequences, rng.normal(np.repeat([2, -2, 0, 0], 150))).motifs}
    assert contains(findings["high"], "TGACGCAT")
    assert contains(findings["low"], "GGATTACC")


def test_rna_motifs_are_on_the_given_strand(rng, found_in):
    sequences = plant(rng, random_sequences(rng, 150, 50, "ACGU"), "UGUACAUA") + plant(
        rng, random_sequences(rng, 150, 50, "ACGU"), "UAUGUACA"
    )
    findings = {f.label: f.motif.consensus for f in found_in(sequences, np.repeat(["a", "b"], 150)).motifs}
    assert "UGUACAUA" in findings["a"]
    assert "UAUGUACA" in findings["b"]


def test_nothing_is_found_in_copies_with_random_labels(rng, found_in):
    assert not found_in(*copied_families(rng, 100, 6, 100)[:2]).motifs


def test_gc_content_and_length_are_no_motifs(rng, found_in):
    sequences = random_sequences(rng, 500, (100, 250), frequencies=[0.22, 0.28, 0.28, 0.22]) + random_sequences(
        rng, 500, (50, 200)
    )
    assert not found_in(sequences, np.repeat(["a", "b"], 500)).motifs


def test_simple_repeats_are_set_apart_against_shuffles(rng, tmp_path):
    sequences = plant(rng, plant(rng, random_sequences(rng, 400, 100), "CAG" * 6, 0.7)[::-1], "TGACGCATCG", 0.4)
    findings = discover(load_dataset(write_fasta(tmp_path / "peaks.fa", sequences)), known=[]).findings.motifs
    assert contains(findings[0].motif, "TGACGCATCG")
    assert (findings[0].is_set_apart, findings[-1].is_set_apart) == (False, True)


def test_a_fixed_spacing_between_two_motifs_is_reported(rng, found_in):
    sequences = random_sequences(rng, 600, 150)
    for row, spacer in enumerate(random_sequences(rng, 150, 35)):
        (sequences[row],) = plant(rng, [sequences[row]], "TGACGCAT" + spacer + "GGATTACC")
    finder = GivenMotifs(["TGACGCAT", "GGATTACC"])
    ((label, spacing),) = found_in(sequences, np.repeat(["yes", "no"], 300), finder=finder).spacings
    assert (label, spacing.gap, spacing.is_same_strand, spacing.count) == ("yes", 35, True, 150)


def test_the_word_finder_and_a_users_own_plug_in(rng, found_in):
    class Mine:
        def find(self, sequences, target, *, both_strands):
            return ["TGACGCA", Motif.from_word("CCCCCCCA")]

    sequences, labels = two_classes(rng, word="TGACGCA", share=0.5)
    assert contains(found_in(sequences, labels, finder=WordFinder()).motifs[0].motif, "TGACGCA")
    assert [finding.motif.word for finding in found_in(sequences, labels, finder=Mine()).motifs] == ["TGACGCA"]


def test_the_dictionary_learns_and_predicts_what_wrote_the_text(rng):
    words, chances = ["A", "C", "G", "T", "CA", "GGT"], [0.2, 0.2, 0.2, 0.2, 0.12, 0.08]
    text = "".join(rng.choice(words, 200_000, p=chances))
    dictionary = Dictionary(np.full(4, 0.25), both_strands=False)
    dictionary.extend(0.05 * (np.arange(16) == 4))
    dictionary.extend(0.05 * (np.arange(64) == 43))
    dictionary.fit(as_sequence_set([text]), rounds=40)
    assert (dictionary.probabilities[1][4], dictionary.probabilities[2][43]) == pytest.approx((0.12, 0.08), abs=0.005)
    windows, counts = np.unique([text[start : start + 4] for start in range(len(text) - 3)], return_counts=True)
    assert windows.tolist() == ["".join(word) for word in product(BASES, repeat=4)]
    assert dictionary.expected_shares() == pytest.approx(counts / counts.sum(), abs=0.0007)


def test_a_noisy_flipped_copy_is_named_with_its_look_alikes_as_one_family(rng):
    (myc,) = (motif for motif in jaspar() if motif.id == "MA0059.2")
    noisy = Motif(
        "new",
        np.pad([rng.dirichlet(60 * row + 0.5) for row in myc.probabilities], ((3, 2), (0, 0)), constant_values=0.25),
    )
    families, flat = name_motifs(
        [noisy.reverse_complement(), Motif("flat", np.full((8, 4), 0.25))], jaspar("vertebrates")
    )
    assert {"MAX::MYC", "MYC", "MAX"} <= set(families[0].names)
    assert families[0].family == "bHLH-ZIP"
    assert families[0].matches[0].q_value < 0.01
    assert flat == ()
