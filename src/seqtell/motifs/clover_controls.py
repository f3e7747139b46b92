"""Clover's p-values: a set's raw score beside those of control sets."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from seqtell.compute import Array, map_threads
from seqtell.errors import DataError
from seqtell.motifs.clover import CloverScanner, raw_scores
from seqtell.motifs.motif import Motif
from seqtell.sequences import SequenceSet, shuffle_sequences

CONTROLS = ("background", "letters", "dinucleotides", "motif")
_BATCH = 25
_SETTLED = 15  # With this many controls above its score, a motif is not significant and needs no more.


def clover_p_values(
    motifs: Sequence[Motif],
    members: SequenceSet,
    others: SequenceSet,
    *,
    control: str,
    n_controls: int,
    both_strands: bool,
    random_state: int | None,
    n_jobs: int | None,
) -> tuple[Array, Array]:
    """Each motif's raw score in `members`, and the share of control sets that score as high.

    The set itself counts as one of the controls, so no p-value is 0.
    """
    observed = raw_scores(CloverScanner(motifs, both_strands=both_strands).mean_ratios(members, n_jobs))
    if control == "background" and others.lengths.max() < members.lengths.max():
        raise DataError(
            f"no background sequence is as long as {members.lengths.max():,} letters, so fragments of matching "
            "length cannot be drawn; give longer ones, or use --control dinucleotides"
        )
    seeds = np.random.default_rng(random_state).integers(2**32, size=n_controls)
    above, drawn = np.zeros(len(motifs)), np.zeros(len(motifs))
    for first in range(0, n_controls, _BATCH):
        if not (open_ := np.flatnonzero(above < _SETTLED)).size:
            break
        chosen = [motifs[index] for index in open_.tolist()]
        scanner = CloverScanner(chosen, both_strands=both_strands)

        def score(seed: int, chosen: list[Motif] = chosen, scanner: CloverScanner = scanner) -> Array:
            rng, sequences = np.random.default_rng(seed), members
            if control == "motif":
                permuted = [replace(motif, probabilities=rng.permutation(motif.probabilities)) for motif in chosen]
                scanner = CloverScanner(permuted, both_strands=both_strands)
            elif control == "background":
                sequences = _fragments(others, members, rng)
            else:
                sequences = shuffle_sequences(members, keep_pairs=control == "dinucleotides", random_state=seed)
            return raw_scores(scanner.mean_ratios(sequences))

        for scores in map_threads(score, seeds[first : first + _BATCH].tolist(), n_jobs):
            above[open_] += scores >= observed[open_] - 1e-9
            drawn[open_] += 1
    return observed, (above + 1) / (drawn + 1)


def _fragments(source: SequenceSet, like: SequenceSet, rng: np.random.Generator) -> SequenceSet:
    """Random stretches of `source` with the lengths of `like`."""
    by_length = np.argsort(source.lengths, kind="stable")
    rows = by_length[rng.integers(np.searchsorted(source.lengths[by_length], like.lengths), len(source))]
    starts = source.offsets[rows] + rng.integers(source.lengths[rows] - like.lengths + 1)
    positions = np.arange(len(like.codes)) + np.repeat(starts - like.offsets[:-1], like.lengths)
    return replace(like, codes=source.codes[positions])
