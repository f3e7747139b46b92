import json
from pathlib import Path

import pandas as pd
import pytest
from simulate import RESIDUES, contains, copied_families, mutate, plant, random_sequences, two_classes, write_fasta
from sklearn.metrics import roc_auc_score

from seqtell.motifs import read_motifs


def summary_of(folder):
    return json.loads(Path(folder, "summary.json").read_text())


def write_table(sequences, labels, **columns):
    pd.DataFrame({"sequence": sequences, "label": labels, **columns}).to_csv("in.csv", index=False)
    return "in.csv"


def test_the_files_agree_with_each_other(fitted):
    summary, predictions = summary_of(fitted / "out"), pd.read_csv(fitted / "out/predictions.tsv", sep="\t")
    assert summary["classes"] == ["yes", "no"]
    assert list(summary["metrics"]) == ["auc", "average_precision", "mcc", "f1", "kappa", "accuracy"]
    assert summary["metrics"]["auc"] == pytest.approx(
        roc_auc_score(predictions.label == "yes", predictions.p_yes), abs=1e-3
    )
    assert summary["metrics"]["accuracy"] == pytest.approx((predictions.label == predictions.prediction).mean())
    assert summary["intervals"]["auc"][0] > summary["baselines"]["composition"]["metrics"]["auc"]
    assert sorted(set(predictions.fold)) == [1, 2, 3, 4, 5]
    (motif,), table = (read_motifs(fitted / "out/motifs.meme"), pd.read_csv(fitted / "out/motifs.tsv", sep="\t"))
    assert contains(motif, "TGACGTCATC")
    assert (table.id.tolist(), table["class"][0]) == ([motif.id], "yes")
    assert "ATF" in table.known_match[0].upper() + table.known_alike[0].upper()


def test_one_thread_writes_the_same_bytes(fitted, command):
    command("fit", fitted / "yes.fa", fitted / "no.fa", "-o", "again", "--threads", 1)
    for file in (fitted / "out").iterdir():
        assert Path("again", file.name).read_bytes() == file.read_bytes(), file.name


def test_the_demo_finds_dre_and_is_accurate(command):
    command("demo")
    assert summary_of("seqtell-demo")["metrics"]["auc"] >= 0.86
    assert any(contains(motif, "ATCGATA") for motif in read_motifs("seqtell-demo/motifs.meme"))


@pytest.mark.parametrize("letters", ["ACGT", RESIDUES])
def test_random_labels_get_a_report_that_says_so(command, rng, letters):
    printed = command("fit", write_table(*copied_families(rng, 60, 4, 90, letters)[:2]), "-o", "out", "--folds", 3)
    assert summary_of("out")["motifs"] == []
    for text in (printed.err, Path("out/report.html").read_text(encoding="utf-8"), summary_of("out")["warnings"][0]):
        assert "no better than chance" in text


def test_shuffled_negatives_earn_no_accuracy_claim(command, fitted):
    printed = command("fit", fitted / "yes.fa", "-o", "out", "--folds", 3)
    summary = summary_of("out")
    assert (summary["metrics"], summary["classes"]) == ({}, ["yes", "background"])
    assert summary["against_shuffles"]["auc"]["value"] > 0.7
    assert summary["motifs"]
    assert "No accuracy is claimed" in printed.err
    assert "Confusion" not in Path("out/report.html").read_text(encoding="utf-8")


def test_a_test_set_is_scored_with_and_without_look_alikes(command, fitted, rng):
    sequences, _ = two_classes(rng, 60, word="TGACGTCATC")
    copies = [mutate(rng, line, 2) for line in (fitted / "yes.fa").read_text().split()[1:20:2]]
    tests = write_fasta(Path("p.fa"), sequences[:60] + copies), write_fasta(Path("n.fa"), sequences[60:], "n")
    printed = command("fit", fitted / "yes.fa", fitted / "no.fa", "--test", tests[0], "--test", tests[1], "-o", "out")
    summary = summary_of("out")
    assert summary["evaluation"] | {"groups": 0} == {
        "method": "test set",
        "folds": 1,
        "sequences": 130,
        "groups": 0,
        "resembling_training": 10,
    }
    assert summary["without_similar"]["metrics"]["auc"] > 0.8
    assert "resemble 10 of the 130" in printed.err


def test_values_with_a_covariate_and_given_groups(command, rng):
    sequences, depth = plant(rng, random_sequences(rng, 240, 50), "TGACGCAT", 0.5), rng.normal(size=240)
    table = write_table(
        sequences, 3.0 * (pd.RangeIndex(240) < 120) + depth, id=[f"g{row}" for row in range(240)], depth=depth
    )
    Path("groups.tsv").write_text("".join(f"g{row}\tchr{row % 12}\n" for row in range(240)))
    command("fit", table, "--covariate", "depth", "--groups", "groups.tsv", "--folds", 3, "-o", "out")
    summary, predictions = summary_of("out"), pd.read_csv("out/predictions.tsv", sep="\t")
    assert summary["metrics"]["r2"] > 0.8 > summary["baselines"]["covariates"]["metrics"]["r2"] > 0.15
    assert predictions.groupby(predictions.index % 12).fold.nunique().eq(1).all()
    assert len(command("predict", "out/model.seqtell", table).out.splitlines()) == 241


@pytest.mark.parametrize(
    ("arguments", "code", "reason"),
    [
        (["missing.fa"], 1, "missing.fa does not exist"),
        (["a.fa", "two.fa"], 1, 'class "two" has 2 sequences'),
        (["a.fa", "--folds", "50"], 1, "too few for 50 folds"),
        (["a.fa", "--window", "10:5"], 2, "needs an anchor"),
        (["a.fa", "--window", "ten", "--anchor", "3"], 2, "UP:DOWN"),
        (["a.fa", "--folds", "1"], 2, "--folds"),
        (["a.fa", "--alphabet", "protein", "--strand", "both"], 2, "one strand"),
        ([], 2, "INPUT"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(command, rng, arguments, code, reason):
    write_fasta(Path("a.fa"), random_sequences(rng, 20, 40))
    write_fasta(Path("two.fa"), random_sequences(rng, 2, 40))
    assert reason in command("fit", *arguments, "-o", "out", code=code).err
    assert sorted(path.name for path in Path().iterdir()) == ["a.fa", "two.fa"]


def test_earlier_results_are_refused_before_the_work(command, fitted):
    assert "--force" in command("fit", "missing.fa", "-o", fitted / "out", code=2).err


def test_swapped_test_classes_are_suspected(command, fitted):
    yes, no = fitted / "yes.fa", fitted / "no.fa"
    printed = command("fit", yes, no, "--test", f"no={yes}", "--test", f"yes={no}", "--recipe", "kmers", "-o", "out")
    assert "swapped" in printed.out + printed.err
