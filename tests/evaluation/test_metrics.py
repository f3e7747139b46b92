import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from seqtell.evaluation.metrics import Predictions, point_metrics, score_predictions


@pytest.mark.parametrize("n_classes", [2, 4])
def test_resampled_class_metrics_agree_with_scikit_learn(rng, n_classes):
    truth, groups, counts = (
        rng.integers(n_classes, size=300),
        rng.integers(80, size=300),
        rng.integers(3, size=(1, 80)).astype(float),
    )
    one_hot = np.eye(n_classes)[truth]
    outputs = np.round(rng.random((300, n_classes)) + 0.4 * one_hot, 1)
    decided, weights = outputs.argmax(axis=1), {"sample_weight": counts[0, groups]}
    ours = point_metrics(Predictions(outputs, decided), truth, groups, counts, positive=0)
    ranked = (one_hot[:, 0], outputs[:, 0]) if n_classes == 2 else (one_hot, outputs)
    theirs = {
        "auc": metrics.roc_auc_score(*ranked, **weights),
        "average_precision": metrics.average_precision_score(*ranked, **weights),
        "mcc": metrics.matthews_corrcoef(truth, decided, **weights),
        "f1": metrics.f1_score(truth, decided, average="macro", **weights),
        "kappa": metrics.cohen_kappa_score(truth, decided, **weights),
        "accuracy": metrics.accuracy_score(truth, decided, **weights),
        "class_precision": metrics.precision_score(truth, decided, average=None, **weights),
        "class_recall": metrics.recall_score(truth, decided, average=None, **weights),
    }
    for name, value in theirs.items():
        assert ours[name][0] == pytest.approx(value), name


def test_value_metrics_agree_with_scipy(rng):
    truth = np.round(rng.normal(size=200), 1)
    predicted = truth + rng.normal(size=200)
    ours = score_predictions({"m": Predictions(predicted[:, None], None)}, truth, np.arange(200))["m"].metrics
    theirs = [
        metrics.r2_score(truth, predicted),
        stats.pearsonr(truth, predicted)[0],
        stats.spearmanr(truth, predicted)[0],
    ]
    assert [estimate.value for estimate in ours.values()] == pytest.approx(theirs)


def test_copies_in_one_group_do_not_narrow_an_interval(rng):
    truth, scores = np.arange(200) % 2, rng.random(200)

    def width(copies):
        rows = np.repeat(np.arange(200), copies)
        predictions = Predictions(np.column_stack([1 - scores, scores]), (scores > 0.5).astype(int))[rows]
        auc = score_predictions({"m": predictions}, truth[rows], rows)["m"].headline
        return auc.high - auc.low

    assert width(10) == pytest.approx(width(1))
    assert width(1) == pytest.approx(2 * 1.96 * np.sqrt(201 / (12 * 100 * 100)), rel=0.1)
