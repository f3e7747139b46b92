import numpy as np
import pytest
from scipy import stats
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.metrics import mutual_info_score

from seqtell import UsageError
from seqtell.selection import MRMR, Components, SelectorVote, TTest, VarianceCover


@pytest.mark.parametrize("share", [0.05, 0.3, 0.5, 1])
def test_the_variance_rule_meets_kousers_equations(rng, share):
    columns = rng.poisson(rng.random(60) * 3, (20, 60))
    variances = columns.var(axis=0, ddof=1)
    kept = variances[VarianceCover(share).fit(columns).ranking_]
    assert kept == pytest.approx(np.sort(variances)[::-1][: len(kept)])
    assert kept[:-1].sum() < share * variances.sum() <= kept.sum() + 1e-9


def test_kousers_worked_example():
    differences = np.array([2, 1, 2, 1, 1, 0, 1, 2, 1])  # Three variances of 2 in a total of 8.5.
    assert VarianceCover(0.5).fit([0 * differences, differences]).ranking_.tolist() == [0, 2, 7]


def test_p_values_agree_with_scipy(rng):
    columns, values = rng.normal(size=(60, 25)), rng.normal(size=60)
    two, three = np.arange(60) < 25, np.arange(60) % 3
    assert TTest().fit(columns, two).pvalues_ == pytest.approx(stats.ttest_ind(columns[two], columns[~two]).pvalue)
    assert TTest().fit(columns, three).pvalues_ == pytest.approx(
        stats.f_oneway(*(columns[three == k] for k in range(3))).pvalue
    )
    selector = TTest(0.2).fit(columns, values)
    expected = np.array([stats.pearsonr(column, values).pvalue for column in columns.T])
    assert selector.pvalues_ == pytest.approx(expected)
    assert selector.ranking_.tolist() == np.argsort(expected)[:5].tolist()


@pytest.mark.parametrize("selector", [TTest(1), MRMR(3)])
def test_a_perfect_column_is_first_and_a_constant_one_last(rng, selector):
    labels = np.arange(30) < 10
    assert selector.fit(np.column_stack([np.ones(30), rng.normal(size=30), labels]), labels).ranking_.tolist() == [
        2,
        1,
        0,
    ]


@pytest.mark.parametrize("criterion", ["miq", "mid"])
def test_mrmr_equals_a_plain_implementation(rng, criterion):
    labels = rng.integers(3, size=150)
    columns = (
        rng.normal(size=(150, 6)) @ rng.normal(size=(6, 24))
        + rng.normal(size=(150, 24))
        + np.outer(labels, rng.random(24))
    )
    z = stats.zscore(columns, ddof=1)
    states = ((z > 0.5).astype(int) - (z < -0.5)).T
    relevance = np.array([mutual_info_score(own, labels) for own in states]) / np.log(2)
    chosen, redundancy = [int(relevance.argmax())], np.zeros(24)
    while len(chosen) < 20:
        redundancy += np.array([mutual_info_score(own, states[chosen[-1]]) for own in states]) / np.log(2)
        merit = (
            relevance / (redundancy / len(chosen) + 1e-4)
            if criterion == "miq"
            else relevance - redundancy / len(chosen)
        )
        merit[chosen] = -np.inf
        chosen.append(int(merit.argmax()))
    assert MRMR(20, criterion=criterion, threshold=0.5).fit(columns, labels).ranking_.tolist() == chosen


def test_the_vote_keeps_what_most_keep(rng):
    columns, labels = rng.poisson(1, (40, 50)), np.arange(40) < 20
    voters = [VarianceCover(0.4), TTest(0.4), MRMR(share=0.4)]
    votes = sum(voter.fit(columns, labels).get_support().astype(int) for voter in voters)
    assert SelectorVote(share=0.4).fit(columns, labels).get_support().tolist() == (votes >= 2).tolist()


@pytest.mark.parametrize(("centre", "theirs"), [(True, PCA(4)), (False, TruncatedSVD(4, algorithm="arpack"))])
def test_components_agree_with_scikit_learn(rng, centre, theirs):
    columns = rng.poisson(2, (20, 50)).astype(float)
    assert np.abs(Components(0.2, centre=centre).fit_transform(columns)) == pytest.approx(
        np.abs(theirs.fit_transform(columns))
    )


def test_a_percentage_is_not_a_share():
    with pytest.raises(UsageError, match=r"0\.1 for 10%"):
        TTest(10).fit(np.eye(4), [0, 0, 1, 1])
