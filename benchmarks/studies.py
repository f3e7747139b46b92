"""The built-in studies through the command, and their shared work beside a plain scikit-learn loop."""

import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import SEQTELL, read_quietly, run_sections, timed, timed_command
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from seqtell.datasets import InputOptions, Notes, load_dataset
from seqtell.formats.fasta import fasta_lines
from seqtell.sequences import Window
from seqtell.studies import read_design
from seqtell.studies.fits import run_task
from seqtell.studies.plan import comparisons_of, plan_tasks

RESULTS = Path("study-results")
KERNELS = {
    "svm-linear": "linear",
    "svm-quadratic": lambda a, b: a @ b.T * (1 + a @ b.T),
    "svm-polynomial": lambda a, b: a @ b.T * (1 + a @ b.T) ** 2,
    "svm-mlp": lambda a, b: np.tanh(a @ b.T - 1),
    "svm": "rbf",
}


def study(design, name, *inputs):
    seconds, _, memory = timed_command(*SEQTELL, "study", design, *inputs, "-o", RESULTS / name)
    print(f"{seconds:.0f} s, {memory:.0f} MB in the largest process")


def kousers_pair(data, folder):
    for name in ("tissue_specific", "ubiquitous"):
        sequences = read_quietly(data / f"human_tissue_breadth/{name}.fa.gz")
        chosen = sequences[np.random.default_rng(0).permutation(len(sequences))[:100]]
        Path(folder, f"{name}.fa").write_text("".join(fasta_lines(chosen.ids, chosen)))
    return sorted(Path(folder).iterdir())


def human_promoters(data):
    return sorted((data / "promoters_human").iterdir(), reverse=True)


def selection(data):
    """Kouser's grid on 100 + 100 promoters"""
    with TemporaryDirectory() as folder:
        study("selection", "selection", *kousers_pair(data, folder))


def windows(data):
    """Carvalho's windows on human promoters"""
    study("windows", "windows", *human_promoters(data), "--anchor", 200)


def sizes(data):
    """Sizes on all of GUE's core promoters"""
    study(
        "sizes",
        "sizes",
        *(f"{path.name[:8]}={path}" for path in sorted(data.glob("gue/prom_core_all/*/*"), reverse=True)),
    )


def simulated_sizes(data):
    """Sizes on 120,000 simulated sequences of 41 nt"""
    rng = np.random.default_rng(0)
    with TemporaryDirectory() as folder:
        for name in ("planted", "plain"):
            letters = np.frombuffer(b"ACGT", np.uint8)[rng.integers(4, size=(60_000, 41))]
            letters[: 40_000 * (name == "planted"), 8:12] = list(b"TCAG")
            Path(folder, name).write_text(
                "".join(f">{name}{at}\n{row.tobytes().decode()}\n" for at, row in enumerate(letters))
            )
        study("sizes", "simulated_sizes", Path(folder, "planted"), Path(folder, "plain"))


def dmfs(data):
    """Xiong's experiment on nucleosomes"""
    study(
        "dmfs",
        "dmfs",
        *sorted((data / "nucleosome_human").iterdir(), reverse=True),
        "--words",
        "AAAA,GAAA,AGAA,TATA,CGCG",
    )


def recipes(data):
    """Every method on nucleosomes, then on protein solubility"""
    study("recipes", "recipes", *sorted((data / "nucleosome_human").iterdir(), reverse=True))
    study("recipes", "protein_recipes", *sorted((data / "solubility_soluprot/train").iterdir(), reverse=True))


def plain_model(recipe, n_features, n_rows, seed):
    """scikit-learn's nearest equivalent. We standardise by the sample deviation."""
    learner, selector = recipe.make_learner(), [own for own in [recipe.make_selector()] if own]
    scaling = [
        FunctionTransformer(np.float64),
        StandardScaler(),
        FunctionTransformer(lambda x: x * np.sqrt(1 - 1 / n_rows)),
    ]
    if learner.kind == "tree":
        return make_pipeline(*selector, DecisionTreeClassifier(min_samples_split=10, random_state=seed))
    if learner.kind == "knn":
        nearest_wins = KNeighborsClassifier(
            learner.neighbours, weights=lambda d: np.ones_like(d) + 1e-6 * 0.5 ** np.arange(d.shape[1])
        )
        return make_pipeline(*selector, *scaling * learner.scaled, nearest_wins)
    return make_pipeline(
        *selector,
        *scaling,
        SVC(kernel=KERNELS[learner.kind], gamma=learner.gamma_for(n_features), class_weight="balanced"),
    )


def beside_plain(name, design, dataset, keep, sample):
    """One split's task. The plain loop is given the features, and fits each of a sample of the settings alone."""
    (comparison,) = comparisons_of(design, dataset, "auto", 0, Notes())
    task = next(task for task in plan_tasks(design, [comparison], Notes()) if keep(task))
    task = replace(task, settings=tuple(own for own in task.settings if own.recipe.classifier != "forest"))
    first, (training, test) = task.settings[0], task.split.rows(comparison, None)
    records, ours = timed(lambda: run_task(comparison, "", task), 2)
    sequences = (
        Window.parse(first.window, dataset.anchor).cut(comparison.sequences) if first.window else comparison.sequences
    )
    columns = first.recipe.make_features(sequences.alphabet, strand="auto", seed=0, n_jobs=1).fit_transform(sequences)
    columns = np.float32(columns if first.window else columns.toarray())
    columns, gaps, begun = columns[:, np.ptp(columns[training], axis=0) > 0], [], time.perf_counter()
    with threadpool_limits(1):
        for at in np.random.default_rng(0).permutation(len(records))[:sample]:
            model = plain_model(task.settings[at].recipe, columns.shape[1], len(training), task.split.seed(comparison))
            accuracy = model.fit(columns[training], comparison.truth[training]).score(
                columns[test], comparison.truth[test]
            )
            gaps.append(abs(accuracy - records[at]["accuracy"]))
    ours, theirs = ours / len(records), (time.perf_counter() - begun) / len(gaps)
    print(
        f"{name}: {ours:.3f} s a fit, plain {theirs:.3f} s, {theirs / ours:.1f}x; "
        f"{np.sum(np.array(gaps) < 1e-9)} of {len(gaps)} accuracies equal, largest gap {max(gaps):.3f}"
    )


def plain_loops(data):
    """Shared work beside fitting each setting alone, on one thread"""
    with TemporaryDirectory() as folder:
        pair = load_dataset(kousers_pair(data, folder))
    beside_plain("selection", read_design("selection"), pair, lambda task: task.split.training == 0.7, 60)
    promoters = load_dataset(human_promoters(data), InputOptions(anchor=200))
    beside_plain(
        "windows, SVM and k-NN at 30:50",
        read_design("windows"),
        promoters,
        lambda task: task.settings[0].window == "30:50",
        2,
    )


if __name__ == "__main__":
    run_sections(__doc__, [selection, windows, sizes, simulated_sizes, dmfs, recipes, plain_loops])
