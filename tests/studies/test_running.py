import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

from seqtell.cli.app import run
from seqtell.datasets import load_dataset
from seqtell.studies import read_design, run_study

DESIGN = '[splits]\nfolds = 4\nrepeats = 6\n[[grid]]\nk = 4\nclassifier = ["svm", "forest"]\ntrees = 40\n'
TIMES = ["seconds", "select_seconds"]


@pytest.fixture(scope="module")
def study(fitted, tmp_path_factory):
    """The arguments of a study, and the scores that one process gives."""
    folder = tmp_path_factory.mktemp("study")
    (folder / "design.toml").write_text(DESIGN)
    arguments = list(map(str, ["study", folder / "design.toml", fitted / "yes.fa", fitted / "no.fa"]))
    assert run([*arguments, "--threads", "1", "-q", "-o", str(folder)]) == 0
    return arguments, scores_in(folder)


def scores_in(folder):
    return pd.read_csv(Path(folder, "results.tsv"), sep="\t").drop(columns=TIMES)


def wait_for(condition):
    for _ in range(12_000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it never happened")


def test_a_killed_study_resumes_on_two_processes_with_the_same_scores(command, study):
    arguments, expected = study
    with subprocess.Popen(
        [sys.executable, "-m", "seqtell", *arguments, "--threads", "1", "-q", "-o", "out"]
    ) as process:
        wait_for(lambda: list(Path("out").glob("finished/*.json")))
        process.kill()
    assert not Path("out/results.tsv").exists()
    assert "are finished already" in command(*arguments, "--threads", 2, "-o", "out").err
    pd.testing.assert_frame_equal(scores_in("out"), expected)


def test_changed_inputs_and_settings_reuse_nothing(command, fitted):
    Path("yes.fa").write_text((fitted / "yes.fa").read_text())
    Path("scales.tsv").write_text("".join(f"mine\t{base}\t{value}\n" for value, base in enumerate("ACGT")))
    Path("design.toml").write_text(
        '[splits]\nfolds = 2\n[[grid]]\nfeatures = "structure"\nscales = "scales.tsv"\ncost = 1'
    )

    def reuses(*options):
        return (
            "already"
            in command(
                "study", "design.toml", "yes.fa", fitted / "no.fa", "--threads", 1, "--force", "-o", "out", *options
            ).err
        )

    assert [reuses(), reuses(), reuses("--seed", 1)] == [False, True, False]
    for name, old, new in (("yes.fa", "AC", "AG"), ("scales.tsv", "3", "9"), ("design.toml", "cost = 1", "cost = 2")):
        Path(name).write_text(Path(name).read_text().replace(old, new, 1))
        assert not reuses(), name


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_dask_cluster_that_loses_a_worker_gives_the_same_scores(study, tmp_path):
    arguments, expected = study

    def start(*words):
        return subprocess.Popen(
            [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1", "--no-dashboard"],
            cwd=tmp_path,
            stderr=subprocess.PIPE,
            text=True,
        )

    def first_line_with(process, text):
        return next(line for line in process.stderr if text in line)

    processes = [start("scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0")]
    try:
        address = first_line_with(processes[0], "Scheduler at").split()[-1]
        processes += [
            start("worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", str(tmp_path))
            for _ in range(2)
        ]
        for worker in processes[1:]:
            first_line_with(worker, "Registered to")

        def kill_midway(step):
            if step.startswith("8 of"):
                processes[1].kill()

        result = run_study(
            read_design(arguments[1]), load_dataset(arguments[2:]), scheduler=address, progress=kill_midway
        )
        assert processes[1].poll() is not None
    finally:
        for process in processes:
            process.kill()
            process.communicate()
    assert [record["auc"] for record in result.records] == pytest.approx(expected.auc.tolist(), abs=1e-6)
