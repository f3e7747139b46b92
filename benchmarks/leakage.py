"""How leaks make accuracy out of nothing.

python benchmarks/leakage.py [folder with the human promoters]
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from seqtell.datasets import load_dataset
from seqtell.evaluation import SimilarityKFold
from seqtell.features import KmerCounts
from seqtell.selection import TTest


def noise():
    """Random counts in the shape of Kouser et al.'s first data set."""
    columns, labels = np.random.default_rng(0).poisson(0.3, (248, 5496)), np.arange(248) % 2
    for share in (0.5, 0.6, 0.7, 0.8, 0.9):
        scores = []
        for seed in range(25):
            known, new, known_labels, new_labels = train_test_split(
                columns, labels, train_size=share, stratify=labels, random_state=seed
            )
            model = KNeighborsClassifier(1).fit(known, known_labels)
            scores.append((model.score(columns, labels), model.score(new, new_labels)))
        print(
            "1-NN trained on {:.0%}: {:.2f} scored on all rows, {:.2f} on held-out rows".format(
                share, *np.mean(scores, axis=0)
            )
        )
    leaky = cross_val_score(SVC(kernel="linear"), TTest(0.1).fit_transform(columns, labels), labels)
    honest = cross_val_score(make_pipeline(TTest(0.1), SVC(kernel="linear")), columns, labels)
    print(
        f"t-test and linear SVM: {leaky.mean():.2f} selecting on all rows, {honest.mean():.2f} selecting in each fold"
    )


def overlaps(folder):
    dataset = load_dataset(sorted(Path(folder).iterdir()))
    counts, labels = KmerCounts(5).fit_transform(dataset.sequences).toarray(), dataset.targets
    grouped = list(SimilarityKFold().split(dataset.sequences, labels))
    for name, model in (
        ("1-NN", KNeighborsClassifier(1)),
        ("forest", RandomForestClassifier(random_state=0, n_jobs=-1)),
    ):
        scores = [
            cross_val_score(model, counts, labels, cv=folds).mean()
            for folds in (StratifiedKFold(shuffle=True, random_state=0), grouped)
        ]
        print("{} on 5-mers: {:.3f} with random folds, {:.3f} with grouped folds".format(name, *scores))
    fold_of = {row: fold for fold, (_, test) in enumerate(grouped) for row in test}
    folds_with = {}
    for row, text in enumerate(dataset.sequences):
        for start in range(len(text) - 49):
            folds_with.setdefault(hash(text[start : start + 50]), set()).add(fold_of[row])
    print(f"50-mers found in more than one grouped fold: {sum(len(folds) > 1 for folds in folds_with.values())}")


if __name__ == "__main__":
    noise()
    for argument in sys.argv[1:]:
        overlaps(argument)
