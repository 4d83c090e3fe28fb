"""The analysis as a scikit-learn transformer. Nothing else imports scikit-learn."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pcaviewer.api.keywords import checked_keywords
from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Notice
from pcaviewer.engine.data.moments import Convention, Scale
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.fit.projection import project
from pcaviewer.engine.fit.recipe import Components
from pcaviewer.engine.prepare.screening import Missing
from pcaviewer.files.reading import read_in_memory
from pcaviewer.project.opening import analyse_table

try:
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import _check_feature_names_in, check_array, check_is_fitted, validate_data
except ImportError as error:
    raise ImportError("pcaviewer.PCA needs scikit-learn 1.6 or later: pip install scikit-learn") from error

# In a pipeline a row is a sample and a column a variable, in every fold alike, so the reader guesses nothing.
_AS_GIVEN = ImportOptions(as_is=True, find_codes=False, square="none", image_shape="none")
_NUMBERS = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}


def _warn_of(notices: Iterable[Notice]) -> None:
    for notice in notices:
        if notice.level != "info":
            warnings.warn(notice.message, stacklevel=3)


class PCA(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Principal component analysis for a `Pipeline`. Every column is a numeric variable, and NaN is a gap.

    The parameters and their defaults are those of `pcaviewer.fit`: the variables are standardised, and the real
    components are kept. Rows or columns that are filled or left out are reported as a `UserWarning`.

    Attributes
    ----------
    components_ : array of shape (n_components_, n_features_in_)
        Unit eigenvectors. A column that was left out, such as a constant one, has weights of 0.
    explained_variance_, explained_variance_ratio_, singular_values_ : arrays of shape (n_components_,)
    """

    def __init__(
        self,
        components: Components | None = None,
        *,
        scale: Scale | None = None,
        transforms: Sequence[str] = (),
        missing: Missing | None = None,
        convention: Convention | None = None,
    ) -> None:
        self.components = components
        self.scale = scale
        self.transforms = transforms
        self.missing = missing
        self.convention = convention

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn the steps and the axes from these rows. `y` is ignored."""
        names = [str(name) for name in X.columns] if isinstance(X, pd.DataFrame) else None
        values = validate_data(self, X, ensure_min_samples=3, ensure_min_features=2, **_NUMBERS)
        given = checked_keywords({name: getattr(self, name) for name in PCA._get_param_names()})
        table = read_in_memory(values, _AS_GIVEN, names or list(_check_feature_names_in(self, None)))
        others = [column.name for column in table.columns if column.role != "variable"]
        analysis = analyse_table(table, given | {"include": others}).analysis
        model = analysis.model
        if (model.n_rows, len(model.variables)) != values.shape or np.isnan(values).any():
            _warn_of(analysis.notices)
        # Not the analysis, which holds the rows: fitted pipelines are pickled and passed on.
        self._model, self._names, self.n_components_ = model, list(table.positions), model.k
        self._columns = analysis.variable_columns
        self._means = pd.DataFrame(values).mean().to_numpy()
        self.components_ = np.zeros((model.k, self.n_features_in_))
        self.components_[:, self._columns] = model.principal.directions[:, : model.k].T
        self.explained_variance_ = model.principal.eigenvalues[: model.k].copy()
        self.explained_variance_ratio_ = model.principal.shares[: model.k].copy()
        self.singular_values_ = model.principal.singular_values[: model.k].copy()
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """The scores. A row that is empty, or that a step cannot take, has NaN and raises a warning."""
        check_is_fitted(self)
        values = validate_data(self, X, reset=False, **_NUMBERS)
        projection = project(self._model, read_in_memory(values, _AS_GIVEN, self._names))
        _warn_of(projection.receipt)
        scores = np.full((len(values), self.n_components_), np.nan)
        scores[projection.rows] = np.column_stack(projection.scores())
        return scores

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """Rows from their scores. A column that was left out has its mean."""
        check_is_fitted(self)
        scores = check_array(X, dtype=np.float64)
        if scores.shape[1] != self.n_components_:
            raise InputError(say("The scores must have {count} columns.", count=self.n_components_))
        values = np.tile(self._means, (len(scores), 1))
        values[:, self._columns] = self._model.rebuild(scores)
        return values

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> Any:
        """PC1, PC2 and so on."""
        check_is_fitted(self)
        _check_feature_names_in(self, input_features)
        return np.array([f"PC{j + 1}" for j in range(self.n_components_)], dtype=object)
