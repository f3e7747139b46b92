"""LibD3C (Lin et al. 2014): prune a pool by clustering, then choose members by circulating selection."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.utils.validation import check_is_fitted

from seqtell.compute import Array
from seqtell.features.base import as_targets
from seqtell.models.recipes.d3c_search import choose_members
from seqtell.models.recipes.feature_model import FeatureClassifier, inner_folds


class D3CClassifier(ClassifierMixin, BaseEstimator):
    """The mean probability of a few accurate and diverse members, chosen by out-of-fold predictions.

    `X` is a feature matrix, so pass `groups` to `fit` if rows are related. `estimators` is the pool: any
    classifiers with `predict_proba`, or None for seqtell's fifteen.
    """

    def __init__(
        self, estimators: Sequence[Any] | None = None, *, random_state: int | None = 0, n_jobs: int | None = None
    ) -> None:
        self.estimators = estimators
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        targets = as_targets(y, np.shape(X)[0])
        self.classes_, numbers = np.unique(targets, return_inverse=True)
        if self.estimators is None:
            self.members_ = [
                FeatureClassifier("d3c", random_state=self.random_state, n_jobs=self.n_jobs).fit(X, targets, groups)
            ]
            return self
        folds = PredefinedSplit(inner_folds(groups, targets, self.random_state))
        held_out = [cross_val_predict(own, X, targets, cv=folds, method="predict_proba") for own in self.estimators]
        chosen = choose_members(np.array(held_out), numbers, np.random.default_rng(self.random_state))
        self.members_ = [clone(self.estimators[index]).fit(X, targets) for index in chosen]
        return self

    def predict_proba(self, X: Any) -> Array:
        check_is_fitted(self, "members_")
        return np.mean([member.predict_proba(X) for member in self.members_], axis=0)

    def predict(self, X: Any) -> Array:
        probabilities = self.predict_proba(X)
        return self.classes_[probabilities.argmax(axis=1)]
