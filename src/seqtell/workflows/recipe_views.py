"""What the published methods show besides their accuracy."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from seqtell.compute import Array
from seqtell.datasets import Dataset
from seqtell.evaluation import Evaluation
from seqtell.features.bands import BandCounts
from seqtell.features.structure import Profiles
from seqtell.models.recipes.recipe import TrainedRecipe
from seqtell.motifs.association import contrasts

_MOST_MOTIFS = 30


@dataclass(frozen=True, eq=False)
class Selection:
    names: list[str]  # Of the final model's features, those that most folds chose first.
    recurrence: Array  # The share of the folds' models that chose each.
    stability: float | None  # The mean Jaccard index between two folds' choices.


@dataclass(frozen=True, eq=False)
class BandMap:
    motifs: list[str]
    band: int
    recurrence: Array  # (motifs, bands): the share of all the models that chose the cell.


@dataclass(frozen=True, eq=False)
class RecipeViews:
    selection: Selection | None = None
    band_map: BandMap | None = None
    profiles: dict[str, dict[str, Array]] | None = None  # For each scale, each class's mean along the sequence.


def recipe_views(dataset: Dataset, evaluation: Evaluation) -> RecipeViews:
    final = evaluation.final.model_
    if not isinstance(final.scorer, TrainedRecipe):
        return RecipeViews()
    extractor, selection, band_map = final.scorer.extractor, None, None
    if final.about["recipe"]["select"] not in ("none", "pca", "svd"):
        own, *folds = (_chosen(model.model_.scorer) for model in (evaluation.final, *evaluation.models))
        chosen = [set(names) for names in folds]
        recurrence = np.array([np.mean([name in names for names in chosen]) for name in own])
        overlaps = [len(a & b) / max(1, len(a | b)) for a, b in combinations(chosen, 2)]
        order = np.argsort(-recurrence, kind="stable")
        selection = Selection(
            [own[at] for at in order], recurrence[order], float(np.mean(overlaps)) if overlaps else None
        )
        if isinstance(extractor, BandCounts):
            shares = np.mean([[name in names for name in extractor.names()] for names in (set(own), *chosen)], axis=0)
            shares = shares.reshape(len(extractor.motifs), -1)
            best = np.argsort(-np.sum(shares**4, axis=1), kind="stable")[
                : min(_MOST_MOTIFS, np.sum(shares.any(axis=1)))
            ]
            band_map = BandMap([extractor.motifs[at].title for at in best], extractor.band, shares[best])
    return RecipeViews(selection, band_map, _profiles(extractor, dataset) if isinstance(extractor, Profiles) else None)


def _chosen(trained: TrainedRecipe) -> list[str]:
    names = [*trained.extractor.names(), *trained.covariates]
    return [names[column] for column in trained.model.reduction.columns]


def _profiles(extractor: Profiles, dataset: Dataset) -> dict[str, dict[str, Array]]:
    sides, means = contrasts(dataset.targets), {}
    for label in dataset.classes or sides:
        own = dataset.sequences[sides[label] > 0.5]
        sums = sum(extractor(own[first:last]).sum(axis=0, dtype=float) for first, last in own.row_ranges())
        means[label] = np.split(sums / len(own), extractor.offsets[1:-1])
    return {scale: {label: own[at] for label, own in means.items()} for at, scale in enumerate(extractor.scales)}
