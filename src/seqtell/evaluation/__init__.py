"""Held-out scoring, with intervals and baselines."""

from seqtell.evaluation.evaluate import Evaluation, evaluate
from seqtell.evaluation.metrics import Estimate, Scores
from seqtell.evaluation.splits import SimilarityKFold

__all__ = ["Estimate", "Evaluation", "Scores", "SimilarityKFold", "evaluate"]
