"""Significance of discovered motifs, from sequences that their search never saw.

Motifs found on all the data are matched to those that each fold found on its training rows, and take the
p-values that these earn on the fold's held-out rows. The folds share training rows, so their p-values are
not independent: a word that is enriched by luck looks enriched in every fold. They are therefore combined by
e times their geometric mean, which is valid under any dependence (Vovk and Wang 2020).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from seqtell.compute import Array
from seqtell.motifs.association import Strata, associate, contrasts
from seqtell.motifs.compare import likeness
from seqtell.motifs.discovery.finder import Discovery
from seqtell.sequences import SequenceSet
from seqtell.sequences.groups import independent_rows

_SAME_MOTIF = 0.6


@dataclass(frozen=True, eq=False)
class FoldTest:
    discovery: Discovery
    log_p: Array  # For each motif, corrected for all that the fold found.
    has_site: Array  # bool (motifs, held-out rows)
    targets: Array


@dataclass(frozen=True)
class Support:
    """What the folds say of one motif."""

    log_p: float  # Natural log.
    twins: tuple[int | None, ...]  # For each fold, the index of its matching motif.
    shares: dict[str, float]  # Of each class's held-out sequences with a site; for values, of each half.


def score_held_out(discovery: Discovery, sequences: SequenceSet, targets: Array) -> FoldTest:
    if not len(sequences):
        return FoldTest(discovery, np.zeros(len(discovery.motifs)), np.zeros((len(discovery.motifs), 0), bool), targets)
    has_site = discovery.best_sites(sequences).score >= discovery.cutoffs[:, None]
    rows = independent_rows(sequences, None if targets.dtype.kind == "f" else targets)
    strata, wanted = Strata(sequences[rows], both_strands=discovery.both_strands), contrasts(targets[rows])
    log_p = np.array(
        [
            associate(sites[rows], wanted[label], strata.for_motif(motif)).log_p if label in wanted else 0
            for motif, label, sites in zip(discovery.motifs, discovery.labels, has_site, strict=True)
        ]
    )
    # Bonferroni's correction, shared out by training rank so that a tail of weak motifs costs the best little.
    ranks = np.arange(1, len(log_p) + 1)
    return FoldTest(discovery, np.minimum(0, log_p + np.log(ranks * np.sum(1 / ranks))), has_site, targets)


def gather_support(final: Discovery, folds: Sequence[FoldTest]) -> list[Support]:
    twins = [_twins(final, fold.discovery) for fold in folds]
    supports = []
    for own in zip(*twins, strict=True):
        found = [(fold, twin) for fold, twin in zip(folds, own, strict=True) if twin is not None]
        log_p = sum(fold.log_p[twin] for fold, twin in found) / len(folds) + min(1, np.log(len(folds)))
        shares = {}
        if found:
            has_site = np.concatenate([fold.has_site[twin] for fold, twin in found])
            sides = contrasts(np.concatenate([fold.targets for fold, _ in found]))
            shares = {
                label: float(np.sum(has_site[side > 0.5]) / max(1, np.sum(side > 0.5))) for label, side in sides.items()
            }
        supports.append(Support(min(0.0, float(log_p)), own, shares))
    return supports


def _twins(final: Discovery, fold: Discovery) -> list[int | None]:
    if final is fold:
        return list(range(len(final.motifs)))
    matrices = ([motif.probabilities for motif in discovery.motifs] for discovery in (final, fold))
    alike = likeness(*matrices, both_strands=final.both_strands)
    alike *= np.equal.outer(np.array(final.labels, object), np.array(fold.labels, object)) & (alike >= _SAME_MOTIF)
    twins: list[int | None] = [None] * len(final.motifs)
    for index, twin in zip(*linear_sum_assignment(alike**4, maximize=True), strict=True):
        twins[index] = int(twin) if alike[index, twin] else None
    return twins
