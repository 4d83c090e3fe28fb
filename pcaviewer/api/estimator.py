"""The analysis as a scikit-learn transformer. Nothing else imports scikit-learn."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pcaviewer.api.keywords import checked_keywords
from pcaviewer.api.result import Result
from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError
from pcaviewer.engine.data.moments import Convention, Scale
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.fit.recipe import Components
from pcaviewer.engine.prepare.screening import Missing
from pcaviewer.files.reading import read_in_memory
from pcaviewer.project.keywords import reading_with
from pcaviewer.project.opening import analyse_table

try:
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import _check_feature_names_in, check_array, check_is_fitted, validate_data
except ImportError as error:
    raise ImportError("pcaviewer.PCA needs scikit-learn 1.6 or later: pip install scikit-learn") from error

# In a pipeline a row is a sample and a column a variable, in every fold alike, so the reader guesses nothing.
_AS_GIVEN = {"as_is": True, "find_codes": False, "square": "none", "image_shape": "none"}
_NUMBERS = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}


class PCA(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Principal component analysis for a `Pipeline`. Every column is a numeric variable, and NaN is a gap.

    The parameters and their defaults are those of `pcaviewer.fit`: the variables are standardised, and the real
    components are kept. Rows or columns that are filled or left out are reported as a `UserWarning`.

    Attributes
    ----------
    components_ : array of shape (n_components_, n_features_in_)
        Unit eigenvectors. A column that was left out, such as a constant one, has weights of 0.
    explained_variance_, explained_variance_ratio_, singular_values_ : arrays of shape (n_components_,)
    result_ : Result
        The whole analysis, with its figures, advice and notices.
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
        reading = reading_with(ImportOptions(), _AS_GIVEN)
        table = read_in_memory(values, reading, names or list(_check_feature_names_in(self, None)))
        others = [column.name for column in table.columns if column.role != "variable"]
        project = analyse_table(table, given | {"include": others})
        analysis, model = project.analysis, project.analysis.model
        if (model.n_rows, len(model.variables)) != values.shape or np.isnan(values).any():
            for notice in analysis.notices:
                if notice.level != "info":
                    warnings.warn(notice.message, stacklevel=2)
        self.result_, self.n_components_ = Result(project), model.k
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
        return self.result_.transform(values).reindex(range(len(values))).to_numpy(copy=True)

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """Rows from their scores. A column that was left out has its mean."""
        check_is_fitted(self)
        scores = check_array(X, dtype=np.float64)
        if scores.shape[1] != self.n_components_:
            raise InputError(say("The scores must have {count} columns.", count=self.n_components_))
        values = np.tile(self._means, (len(scores), 1))
        values[:, self._columns] = self.result_.inverse_transform(scores).to_numpy()
        return values

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> Any:
        """PC1, PC2 and so on."""
        check_is_fitted(self)
        _check_feature_names_in(self, input_features)
        return np.array([f"PC{j + 1}" for j in range(self.n_components_)], dtype=object)
