import numpy as np
import pytest
import scikit_posthocs
from scipy import stats

from seqtell.evaluation.ranks import rank_test


def test_friedman_and_nemenyi_agree_with_scipy_and_scikit_posthocs(rng):
    scores = np.round(rng.normal(size=(10, 6)) + np.linspace(0, 2, 6), 0)
    test = rank_test(scores)
    assert test.p_value == pytest.approx(stats.friedmanchisquare(*scores.T).pvalue)
    assert test.pairwise == pytest.approx(scikit_posthocs.posthoc_nemenyi_friedman(scores).to_numpy(), abs=1e-6)
    assert test.is_worse(0, 5)


def test_the_critical_difference_of_sixteen_windows_in_ten_folds():
    test = rank_test(np.ones((10, 16)))
    assert (test.critical_difference, test.p_value) == (pytest.approx(7.295, abs=0.001), 1)
