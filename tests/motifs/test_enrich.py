import numpy as np
import pytest
from simulate import plant, random_sequences, write_fasta

from seqtell.datasets import load_dataset
from seqtell.motifs import jaspar
from seqtell.workflows.enrich import enrich


def dataset_of(tmp_path, first, second):
    return load_dataset([write_fasta(tmp_path / "a.fa", first, "a"), write_fasta(tmp_path / "b.fa", second, "b")])


@pytest.fixture
def with_reb1(tmp_path, rng):
    return dataset_of(
        tmp_path, plant(rng, random_sequences(rng, 100, 90), "TTACCCGG", 0.6, at=60), random_sequences(rng, 100, 90)
    )


def test_the_planted_motif_leads_with_its_effect_and_position(with_reb1):
    best = enrich(jaspar("fungi"), with_reb1).enrichments[0]
    assert (best.label, best.has_position) == ("a", True)
    assert best.motif.name in ("REB1", "NSI1")
    assert (best.share, best.share_outside) == pytest.approx((0.6, 0), abs=0.05)
    assert best.effect > 10
    assert best.q_value < 1e-10
    low, high = map(int, best.profile.preferred.split(" to "))
    assert 55 < low < high < 70


def test_gc_content_and_length_enrich_nothing(tmp_path, rng):
    rich = random_sequences(rng, 600, (150, 500), frequencies=[0.22, 0.28, 0.28, 0.22])
    assert not enrich(jaspar("fungi"), dataset_of(tmp_path, rich, random_sequences(rng, 600, (50, 400)))).significant


def test_clover_finds_nothing_between_two_small_sets_of_noise(tmp_path, rng):
    dataset = dataset_of(tmp_path, random_sequences(rng, 100, (50, 70)), random_sequences(rng, 40, (50, 200)))
    enrichments = enrich(jaspar("fungi")[:100], dataset, method="clover", n_controls=200).enrichments
    assert np.mean([each.log_p <= np.log(0.05) for each in enrichments]) < 0.1


def test_a_word_in_nearly_every_sequence_is_judged_by_its_count(tmp_path, rng):
    first = random_sequences(rng, 100, 600)
    for _ in range(6):
        first = plant(rng, first, "GATC")
    best = enrich(["GATC"], dataset_of(tmp_path, first, random_sequences(rng, 100, 600))).enrichments[0]
    assert best.least_sites > 1
    assert best.q_value < 1e-6


@pytest.mark.parametrize("control", ["background", "letters", "dinucleotides", "motif"])
def test_clover_finds_it_under_each_control(with_reb1, control):
    motifs = [motif for motif in jaspar("fungi") if motif.name in ("REB1", "GAL4")]
    best, *others = enrich(motifs, with_reb1, method="clover", control=control, n_controls=100).enrichments
    assert (best.motif.name, best.label) == ("REB1", "a")
    assert best.raw_score > 50
    assert np.exp(best.log_p) <= 0.02
    assert all(np.exp(other.log_p) > 0.02 for other in others if other.label == "b")
