"""What the selectors share: each ranks the columns and keeps the first of them."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from seqtell.compute import Array
from seqtell.errors import UsageError


class RankingSelector(SelectorMixin, BaseEstimator):
    """After `fit`, `ranking_` lists the columns kept, best first."""

    ranking_: Array

    def fit(self, X: Any, y: ArrayLike | None = None) -> Self:
        X = validate_data(self, X, accept_sparse="csr")
        self.ranking_ = self._rank(X.toarray() if issparse(X) else X, y)
        return self

    def _rank(self, columns: Array, y: ArrayLike | None) -> Array:
        raise NotImplementedError

    def count_at(self, share: float) -> int:
        """How many columns a share keeps. Up to the fitted share, they are the first of `ranking_`."""
        return count_for_share(share, self.n_features_in_)

    def _get_support_mask(self) -> Array:
        check_is_fitted(self, "ranking_")
        return np.isin(np.arange(self.n_features_in_), self.ranking_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def count_for_share(share: float, total: float) -> int:
    """Rounded to the nearest, and at least 1."""
    return max(1, int(checked_share(share) * total + 0.5))


def checked_share(share: float) -> float:
    if not 0 < share <= 1:
        raise UsageError(f"share must be above 0 and at most 1, such as 0.1 for 10%, not {share}")
    return share
