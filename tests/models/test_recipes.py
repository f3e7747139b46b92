import numpy as np
import pytest
from simulate import RESIDUES, copied_families, plant, random_sequences, two_classes
from sklearn.dummy import DummyClassifier
from sklearn.metrics import roc_auc_score

import seqtell
from seqtell import SequenceClassifier, SequenceRegressor, UsageError
from seqtell.evaluation import evaluate
from seqtell.features import KmerCounts
from seqtell.models import DiscoveryPartition, Recipe
from seqtell.models.recipes.recipe import RECIPES, SELECTORS

QUICK = {
    "kmers": {"k": (1, 4)},
    "psmm": {"motifs": "jaspar:fungi", "band": 20},
    "structure": {"tuning": "none"},
    "dmfs": {},
}


def reb1(rng, count):
    return plant(rng, random_sequences(rng, count, 50), "TTACCCGG", at=20) + random_sequences(
        rng, count, 50
    ), np.repeat([10, 2], count)


@pytest.mark.parametrize("name", RECIPES)
def test_every_recipe_with_every_selector_scores_at_chance_on_random_labels(rng, name):
    scores = []
    for select in SELECTORS:
        sequences, labels, _ = copied_families(rng, 60, 2, 60)
        evaluation = evaluate(
            SequenceClassifier(Recipe.named(name, select=select, **QUICK[name])), sequences, labels, folds=3
        )
        scores.append(evaluation.metrics["auc"].value)
    assert max(scores) < 0.72  # Selecting on all rows would give about 0.95.
    assert np.mean(scores) == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        *((name, {}) for name in RECIPES),
        ("kmers", {"classifier": "forest", "trees": 100, "select": "mrmr", "share": 0.3}),
        ("kmers", {"classifier": "knn", "select": "ttest"}),
        ("structure", {"classifier": "linear", "select": "pca", "share": 0.3}),
        ("psmm", {"classifier": "d3c", "p_value": 1e-4}),
        ("dmfs", {"finder": "matrices", "fraction": 0.4, "classifier": "tree"}),
        ("dmfs", {"scoring": "presence", "mismatches": 0, "motifs": "words:TTACCCGG", "classifier": "boosting"}),
    ],
)
def test_a_recipe_learns_and_survives_its_file(rng, tmp_path, name, settings):
    model = SequenceClassifier(Recipe.named(name, **QUICK[name] | settings)).fit(*reb1(rng, 100))
    sequences, labels = reb1(rng, 50)
    assert roc_auc_score(labels, model.predict_proba(sequences)[:, 1]) > 0.9
    model.save(tmp_path / "model")
    loaded = seqtell.load(tmp_path / "model")
    assert np.array_equal(loaded.predict_proba(sequences), model.predict_proba(sequences))
    assert loaded.predict(sequences[:1]).tolist() == [10]
    assert loaded.recipe == model.recipe


def test_dmfs_takes_protein_of_unequal_lengths_and_values(rng):
    def make():
        sequences, labels = two_classes(rng, 200, (40, 120), "WCHM", 1, RESIDUES)
        return sequences, 5 + 2 * (labels == "yes") + rng.normal(0, 0.3, 400)

    assert SequenceRegressor("dmfs").fit(*make()).score(*make()) > 0.6


def test_the_classifier_never_sees_the_discovery_partition(rng):
    class Features(KmerCounts):
        def fit(self, X, y=None):
            self.seen_ = set(X)
            return super().fit(X)

    class Classifier(DummyClassifier):
        def fit(self, X, y):
            self.count_ = X.shape[0]
            return super().fit(X, y)

    sequences, _, families = copied_families(rng, 50, 4, 80)
    labels = families < 15
    fitted = DiscoveryPartition(Features(2), Classifier()).fit(sequences, labels)
    found = np.isin(sequences, list(fitted.features_.seen_))
    assert (found[labels].sum(), found[~labels].sum(), fitted.classifier_.count_) == (12, 28, 160)
    assert set(families[found]).isdisjoint(families[~found])


@pytest.mark.parametrize("fraction", [0, 1])
def test_an_impossible_discovery_fraction_is_refused(fraction):
    with pytest.raises(UsageError, match="discovery fraction"):
        Recipe.named("dmfs", fraction=fraction)
