import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from simulate import plant, random_sequences, write_fasta
from sklearn.metrics import accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from seqtell import DataError
from seqtell.datasets import Notes, load_dataset
from seqtell.features import KmerCounts
from seqtell.selection import MRMR
from seqtell.studies import read_design, run_study
from seqtell.studies.plan import plan_tasks


@pytest.fixture
def promoters(tmp_path, rng):
    """A word 25 letters after the anchor, which is at 20."""
    yes = plant(rng, random_sequences(rng, 60, 60), "TGACGTCA", at=42)
    return write_fasta(tmp_path / "yes.fa", yes, "y"), write_fasta(
        tmp_path / "no.fa", random_sequences(rng, 60, 60), "n"
    )


def design_of(tmp_path, text):
    (tmp_path / "design.toml").write_text(text)
    return read_design(tmp_path / "design.toml")


def test_the_papers_grids_are_whole():
    selection, windows = read_design("selection"), read_design("windows")
    assert len(selection.settings) * len(selection.splits.training) * selection.splits.repeats == 42_625
    assert (len(windows.settings), windows.splits.folds) == (16 * 3, 10)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("selection", ["d3c in the winner", "features kept"]),
        ("windows", ["shortest window", "Nemenyi", "Left out the window 50:50"]),
        ("sizes", ["data would", "Confusion at size 120"]),
        ("dmfs", ["Motifs that recur, in 3 searches", "<code>GACG</code>", "False positive rate"]),
        ("recipes", ["Critical-difference", "psmm"]),
    ],
)
def test_each_built_in_design_runs_quickly_and_can_be_printed(command, promoters, name, shown):
    Path("mine.toml").write_text(command("study", name, "--print").out.replace("vertebrates", "fungi"))
    printed = command(
        "study", "mine.toml", *promoters, "--anchor", 20, "--quick", "--words", "gacg", "--threads", 1, "-o", "out"
    )
    results, page = pd.read_csv("out/results.tsv", sep="\t"), Path("out/report.html").read_text(encoding="utf-8")
    assert printed.err.startswith(f"{len(results):,} fits.")
    assert results.auc.max() > 0.9
    assert [text for text in shown if not re.search(text, page)] == []


def test_shared_work_gives_the_scores_of_a_plain_loop(tmp_path, promoters):
    text = (
        '[splits]\ntraining = [0.6]\nrepeats = 3\n[[grid]]\nk = 4\nselect = "mrmr"\nshare = [0.5, 0.1]\n'
        "cost = [0.3, 3]\ngamma = 0.02"
    )
    design = design_of(tmp_path, text)
    (outcome,) = run_study(design, load_dataset(promoters), n_jobs=1).outcomes
    comparison = outcome.comparison
    counts = KmerCounts(4).fit_transform(comparison.sequences).toarray()
    for repeat, task in enumerate(plan_tasks(design, [comparison], Notes())):
        training, test = task.split.rows(comparison, None)
        assert not comparison.is_set_aside[np.append(training, test)].any()
        columns = counts[:, np.ptp(counts[training], axis=0) > 0]
        for setting in task.settings:
            gamma = 0.02 * (len(training) - 1) / len(training)  # We standardise by the sample deviation.
            plain = make_pipeline(
                MRMR(share=setting.recipe.share),
                StandardScaler(),
                SVC(C=setting.recipe.cost, gamma=gamma, class_weight="balanced"),
            )
            predicted = plain.fit(columns[training], comparison.truth[training]).predict(columns[test])
            assert outcome.fits[setting][repeat]["accuracy"] == accuracy_score(comparison.truth[test], predicted)


def test_the_winner_among_noise_is_quoted_at_chance(tmp_path, rng):
    design = design_of(
        tmp_path,
        '[splits]\nfolds = 3\n[[grid]]\nk = [2, 3, 4, 5]\nselect = "ttest"\nshare = [0.02, 0.1, '
        '0.5]\nclassifier = ["knn", "tree", "svm"]',
    )
    best, quoted = [], []
    for _ in range(8):
        inputs = [write_fasta(tmp_path / name, random_sequences(rng, 40, 50), name) for name in "ab"]
        (outcome,) = run_study(design, load_dataset(inputs), n_jobs=1).outcomes
        best.append(np.mean([record["auc"] for record in outcome.fits[outcome.winner]]))
        quoted.append(outcome.confirmed["auc"].value)
    assert np.mean(best) > 0.6 > np.mean(quoted)


def test_pairs_of_three_sets_and_values(command, promoters, rng):
    Path("small.toml").write_text('[splits]\nfolds = 2\n[[grid]]\nk = [3, 6]\n[[figures]]\nkind = "curves"\nx = "k"')
    third = write_fasta(Path("other.fa"), random_sequences(rng, 30, 60))
    command("study", "small.toml", *promoters, third, "--pairs", "first", "--threads", 1, "-o", "pairs")
    assert set(pd.read_csv("pairs/results.tsv", sep="\t").comparison) == {"yes against no", "yes against other"}
    sequences = random_sequences(rng, 100, 30)
    pd.DataFrame(
        {"sequence": sequences, "value": [text.count("CG") + text.count("A") / 3 for text in sequences]}
    ).to_csv("in.csv")
    assert "best is k 3, with R²" in command("study", "small.toml", "in.csv", "--threads", 1, "-o", "values").err


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("[[grid]\n", "line 1"),
        ('metric = "f1"', r"needs a \[\[grid\]\]"),
        ('[[grid]]\nclasifier = "knn"', "not 'clasifier'"),
        ('[[grid]]\nclassifier = "net"', "not 'net'"),
        ('[[grid]]\nclassifier = "knn"\nneighbours = "many"', "neighbours"),
        ("[splits]\ntraining = [50]\n[[grid]]\nk = 3", "from 0.1 to 0.98"),
    ],
)
def test_a_faulty_design_is_named_with_its_fault(tmp_path, text, reason):
    with pytest.raises(DataError, match=f"design.toml: .*{reason}"):
        design_of(tmp_path, text)
