"""The finder of matrices: seed, grow, keep the best, erase its sites, and go round again."""

from dataclasses import dataclass, replace

import numpy as np

from seqtell.compute import Array
from seqtell.errors import UsageError
from seqtell.motifs.compare import likeness
from seqtell.motifs.discovery.contrast import Contrast
from seqtell.motifs.discovery.grow import Candidate, Search, grow
from seqtell.motifs.discovery.seeds import seed_matrices
from seqtell.motifs.discovery.sharpen import sharpen
from seqtell.motifs.motif import Motif
from seqtell.sequences import SequenceSet

_SEEDS_A_ROUND = 16
_LEAST_SEED_EVIDENCE = -4.0
_LEAST_EVIDENCE = 34.0  # Weaker matrices never pass the held-out test.
_CLEAR_EVIDENCE = 60.0  # Matrices grown from noise stay under this.
_REDUNDANT = 0.7


@dataclass(frozen=True, kw_only=True)
class MatrixFinder:
    """Finds up to `max_motifs` matrices for each class, with widths taken from the data."""

    max_motifs: int = 12
    max_width: int = 30
    description = (
        "Matrices were grown from the most enriched plain and two-part words, with widths taken from the data, "
        "and sharpened by gradient steps on how well their best sites tell the sets apart."
    )

    def __post_init__(self) -> None:
        if self.max_motifs < 1 or not 4 <= self.max_width <= 60:
            raise UsageError(
                f"max_motifs must be at least 1 and max_width from 4 to 60, not {self.max_motifs} and {self.max_width}"
            )

    def find(self, sequences: SequenceSet, target: Array, *, both_strands: bool) -> list[Motif]:
        background = sequences.letter_frequencies(both_strands=both_strands)
        whole = Search(sequences, Contrast.of(sequences, target), background, both_strands, self.max_width)
        search = replace(whole, sequences=replace(sequences, codes=sequences.codes.copy()))
        kept: list[Candidate] = []
        for _ in range(2 + self.max_motifs // 6):
            seeds = seed_matrices(
                search.sequences,
                search.contrast,
                background,
                both_strands=both_strands,
                count=_SEEDS_A_ROUND,
                least=_LEAST_SEED_EVIDENCE,
            )
            strongest = _keep_distinct(search, grow(search, seeds), kept) if seeds else 0
            if strongest < _CLEAR_EVIDENCE or len(kept) >= self.max_motifs:
                break
        kept = sorted(kept, key=lambda candidate: -candidate.evidence)[: self.max_motifs]
        matrices = sharpen(whole, kept) if kept else []
        alike = likeness(matrices, matrices, both_strands=both_strands)
        return [
            Motif("", matrix, sequences.alphabet, candidate.n_sites)
            for rank, (matrix, candidate) in enumerate(zip(matrices, kept, strict=True))
            if not np.any(alike[rank, :rank] >= _REDUNDANT)
        ]


def _keep_distinct(search: Search, candidates: list[Candidate], kept: list[Candidate]) -> float:
    """Add the candidates to `kept`, best first, each judged once the better ones' sites are erased.

    Returns the evidence for the best.
    """
    strongest = 0.0
    while candidates:
        sites = search.scan([candidate.probabilities for candidate in candidates])
        cutoffs, evidence = search.contrast.best_cutoffs(sites.score)
        best = int(np.argmax(evidence))
        if evidence[best] < _LEAST_EVIDENCE:
            break
        strongest = max(strongest, evidence[best])
        surprise = search.contrast.target - search.contrast.expected
        share = surprise[sites.score[best] >= cutoffs[best]].sum() / surprise[surprise > 0].sum()
        chosen = replace(candidates[best], cutoff=cutoffs[best], evidence=evidence[best], share=share)
        earlier = [candidate.probabilities for candidate in kept]
        if not np.any(likeness([chosen.probabilities], earlier, both_strands=search.both_strands) >= _REDUNDANT):
            kept.append(chosen)
        _erase(search, chosen)
        # Erasing took the evidence from a candidate that had the same sites.
        candidates = [
            candidate
            for index, candidate in enumerate(candidates)
            if index != best and evidence[index] >= max(_LEAST_EVIDENCE, 0.4 * candidate.evidence)
        ]
    return strongest


def _erase(search: Search, candidate: Candidate) -> None:
    """Overwrite up to three sites in each sequence with unknown letters."""
    sequences, span = search.sequences, np.arange(len(candidate.probabilities))
    rows = np.arange(len(sequences))
    for _ in range(3):
        sites = replace(search, sequences=sequences[rows]).scan([candidate.probabilities])
        has_site = sites.score[0] >= candidate.cutoff
        rows = rows[has_site]
        sequences.codes[(sequences.offsets[rows] + sites.start[0, has_site])[:, None] + span] = sequences.alphabet.size
