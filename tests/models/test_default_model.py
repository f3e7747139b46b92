import numpy as np
import pandas as pd
import pytest
from simulate import RESIDUES, plant, random_sequences, reverse_complement, two_classes
from sklearn.metrics import r2_score, recall_score, roc_auc_score

from seqtell import DataError, SequenceClassifier, SequenceRegressor
from seqtell.evaluation.metrics import calibration_error


def auc(model, sequences, labels):
    return roc_auc_score(labels == model.classes_[1], model.predict_proba(sequences)[:, 1])


def test_it_nears_the_best_possible_and_is_calibrated(classifier, rng):
    sequences, labels = two_classes(rng, 1000)
    assert auc(classifier, sequences, labels) > 0.88  # A fifth of the class has no site, so 0.9 is the limit.
    assert calibration_error(classifier.predict_proba(sequences), labels == "yes") < 0.04


def test_threads_change_nothing(planted, classifier):
    for n_jobs in (1, 3):
        other = SequenceClassifier(n_jobs=n_jobs).fit(*planted)
        assert np.array_equal(other.predict_proba(planted[0]), classifier.predict_proba(planted[0]))


def test_a_score_does_not_depend_on_its_company(classifier, planted):
    sequences = planted[0][595:605]
    together = classifier.predict_proba(["A" * 500, *sequences, "C"])
    assert np.isfinite(together).all()
    assert np.array_equal(together[1:-1], np.vstack([classifier.predict_proba([one]) for one in sequences]))


def test_other_lengths_are_still_told_apart(classifier, rng):
    assert auc(classifier, *two_classes(rng, 200, (40, 120), share=1)) > 0.9


@pytest.mark.parametrize(("letters", "length", "word"), [(RESIDUES, (30, 200), "WCHMK"), ("ACGU", (5, 150), "UGUAC")])
def test_protein_and_rna_of_unequal_lengths(rng, letters, length, word):
    def make(count):
        return two_classes(rng, count, length, word, 1, letters)

    assert auc(SequenceClassifier().fit(*make(200)), *make(200)) > 0.9


def test_thirty_sequences_are_enough_for_a_clear_signal(rng):
    model = SequenceClassifier().fit(*two_classes(rng, 15, 50, "TGACGCATCG", 1))
    assert auc(model, *two_classes(rng, 100, 50, "TGACGCATCG", 1)) > 0.9


def test_three_classes_that_differ_by_position_alone(rng):
    def make(count):
        return [
            s for at in (5, 25, 45) for s in plant(rng, random_sequences(rng, count, 60), "TATAAA", at=at)
        ], np.repeat([3, 1, 2], count)

    assert SequenceClassifier().fit(*make(100)).score(*make(100)) > 0.95


def test_unequal_lengths_line_up_at_an_anchor(rng):
    def make(count):
        tails = [tail for at in (0, 4) for tail in plant(rng, random_sequences(rng, count, 50), "TATAAA", at=at)]
        return [
            head + tail for head, tail in zip(random_sequences(rng, 2 * count, (10, 200)), tails, strict=True)
        ], np.repeat(["a", "b"], count)

    assert auc(SequenceClassifier(anchor="end").fit(*make(150)), *make(100)) > 0.97


def test_a_rare_class_is_still_called(rng):
    def make(count):
        return plant(rng, random_sequences(rng, 21 * count, 50), "TGACGC", 1 / 21), np.arange(21 * count) < count

    sequences, labels = make(100)
    assert recall_score(labels, SequenceClassifier().fit(*make(60)).predict(sequences)) > 0.7


def test_strands(rng):
    def make(count):
        return plant(rng, random_sequences(rng, count, 50), "TGACGCAT") + plant(
            rng, random_sequences(rng, count, 50), "ATGCGTCA"
        ), np.repeat(["a", "b"], count)

    sequences, labels = make(100)
    for strand in ("auto", "given"):
        assert auc(SequenceClassifier(strand=strand).fit(*make(100)), sequences, labels) > 0.95
    both = SequenceClassifier(strand="both").fit(*two_classes(rng, 100, 50))
    assert np.array_equal(both.predict_proba(sequences), both.predict_proba([reverse_complement(s) for s in sequences]))


def test_values_from_a_motif_and_a_covariate(rng):
    def make(count):
        depth = rng.normal(size=count)
        frame = pd.DataFrame(
            {"sequence": plant(rng, random_sequences(rng, count, 50), "TGACGCAT", 0.5), "depth": depth}
        )
        return frame, 100 + 4 * (np.arange(count) < count / 2) + 2 * depth + rng.normal(0, 0.5, count)

    model, (frame, values) = SequenceRegressor().fit(*make(400)), make(300)
    assert r2_score(values, model.predict(frame)) > 0.88
    with pytest.raises(DataError, match='needs the covariate "depth"'):
        model.predict(frame["sequence"])


@pytest.mark.parametrize(
    ("sequences", "labels", "reason"),
    [
        (["ACGT", "GGCC"], ["a", "a"], "1 class"),
        (["ACGT", "GGCC", "TTTA"], ["a", "a", "b"], "too few"),
        (["ACGT", "", "AA", "CC"], [0, 0, 1, 1], "empty"),
        (["ACGT", "GGCC"], [1, np.nan], "no usable value"),
    ],
)
def test_what_cannot_be_learned_is_refused(sequences, labels, reason):
    with pytest.raises(DataError, match=reason):
        SequenceClassifier().fit(sequences, labels)
