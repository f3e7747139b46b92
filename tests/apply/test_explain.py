import numpy as np
import pytest
from scipy.special import logit
from simulate import contains, plant, random_sequences, write_fasta

from seqtell.apply import explain
from seqtell.datasets import load_dataset
from seqtell.workflows.fit import fit


def test_contributions_are_the_mean_effect_of_changing_a_letter(classifier, planted):
    sequence = planted[0][0][:5] + "N" + planted[0][0][6:]
    (explanation,) = explain(classifier, [sequence])
    scores = logit(classifier.predict_proba([sequence[:20] + base + sequence[21:] for base in "ACGT"])[:, 1])
    own = scores["ACGT".index(sequence[20])]
    assert explanation.contributions[20] == pytest.approx(own - (scores.sum() - own) / 3)
    assert explanation.contributions[5] == 0


def test_planted_motifs_rank_first_and_light_up_and_a_decoy_does_not(rng, tmp_path):
    def with_decoy():
        return list(rng.permutation(plant(rng, random_sequences(rng, 400, 90), "CCTAGGTTCA", 0.8)))

    positives = plant(rng, plant(rng, with_decoy(), "TGACGCAT", 0.6, at=10)[::-1], "GGATTACC", 0.25, at=60)
    result = fit(
        load_dataset(
            [write_fasta(tmp_path / "a.fa", positives, "a"), write_fasta(tmp_path / "b.fa", with_decoy(), "b")]
        ),
        folds=3,
    )
    first, second, *others = result.findings.motifs
    assert contains(first.motif, "TGACGCAT")
    assert contains(second.motif, "GGATTACC")
    assert first.importance.low > second.importance.high
    assert second.importance.low > max([0.05, *(other.importance.high for other in others)])
    assert 10 <= result.positions.edges[result.positions.importance.argmax()] < 18
    assert result.sources["composition"] < 0.1 * sum(result.sources.values())

    (sequence,) = plant(rng, plant(rng, random_sequences(rng, 1, 90), "TGACGCAT", at=10), "CCTAGGTTCA", at=40)
    (explanation,) = explain(result.model, [sequence])
    assert set(np.argsort(-explanation.contributions)[:7]) <= set(range(10, 18))
    assert explanation.contributions[40:50].sum() < 0.1 * explanation.contributions[10:18].sum()
    assert explanation.sites.overlapping(10, 18).motif.tolist() == [0]
