import numpy as np
import pytest
from scipy import stats

from seqtell.motifs.association import associate, contrasts, log_q_values


@pytest.mark.parametrize(
    "table", [[[8, 2], [1, 9]], [[2, 8], [9, 1]], [[3, 25], [0, 1100]], [[400, 100], [90, 410]], [[0, 5], [0, 5]]]
)
def test_one_stratum_is_fishers_test(table):
    in_class, has_site = (
        np.repeat(values, np.ravel(table)) for values in ([True, True, False, False], [True, False, True, False])
    )
    log_p = associate(has_site, in_class, np.zeros(len(in_class), int)).log_p
    assert log_p == pytest.approx(np.log(stats.fisher_exact(table, alternative="greater").pvalue), abs=1e-8)


def test_strata_add_up_their_hypergeometric_counts(rng):
    strata = np.repeat(np.arange(6), 30)
    in_class = rng.random(180) < (strata + 1) / 8
    has_site = rng.random(180) < 0.2 + 0.3 * in_class
    pmf = [1]
    for own in np.split(np.arange(180), 6):
        pmf = np.convolve(pmf, stats.hypergeom.pmf(np.arange(31), 30, in_class[own].sum(), has_site[own].sum()))
    assert np.exp(associate(has_site, in_class, strata).log_p) == pytest.approx(
        pmf[np.sum(has_site & in_class) :].sum()
    )


def test_a_p_value_below_the_smallest_float_is_kept():
    in_class = np.arange(4000) < 2000
    assert associate(in_class, in_class, np.zeros(4000, int)).log_p == pytest.approx(
        stats.hypergeom.logpmf(2000, 4000, 2000, 2000)
    )


def test_values_get_the_rank_sum_test(rng):
    has_site = rng.random(300) < 0.3
    values = np.round(rng.normal(size=300) + 0.3 * has_site, 1)
    expected = stats.mannwhitneyu(values[has_site], values[~has_site], alternative="greater", use_continuity=False)
    assert np.exp(associate(has_site, contrasts(values)["high"], np.zeros(300, int)).log_p) == pytest.approx(
        expected.pvalue
    )


def test_q_values_agree_with_scipy(rng):
    p_values = rng.random(50) ** 3
    assert np.exp(log_q_values(np.log(p_values))) == pytest.approx(stats.false_discovery_control(p_values))
