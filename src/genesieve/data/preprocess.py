"""Preprocessing as a scikit-learn transformer: learnt from training samples, then applied to any."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_is_fitted

from genesieve.data.annotation import resolve
from genesieve.data.matching import named_genes
from genesieve.data.matrices import Matrix, variances, varying_genes
from genesieve.data.step_names import MISSING_AS_LOW, Step, name_and_value
from genesieve.data.steps import OPERATIONS, STEPS, Learnt
from genesieve.errors import InputError, counted, first_few, unknown

GENE_FILTERS = ("top_variance", "keep_genes")


class Preprocessor(TransformerMixin, BaseEstimator):
    """Imputes missing values, applies `steps` in order, and drops the genes that do not vary.

    Once fitted on a frame, it finds another frame's genes by id, in any order. Arrays go by position.

    Attributes
    ----------
    kept, kept_ : for each output column, the index of its gene in the training data.
    feature_names_in_ : the training data's gene ids, if it had any.
    operations_ : the name of each operation in turn, and what it learnt.
    """

    def __init__(self, steps: Sequence[Step] = ()) -> None:
        self.steps = steps

    @property
    def kept(self) -> np.ndarray:
        return self.kept_

    def fit(self, X: Any, y: Any = None, genes: Sequence[str] | None = None) -> Self:
        """`genes` gives the ids of an array's columns."""
        self.fit_transform(X, genes=genes)
        return self

    def fit_transform(
        self, X: Any, y: Any = None, genes: Sequence[str] | None = None, copy: bool = True
    ) -> Matrix:
        """Without `copy`, X may be overwritten."""
        steps = [name_and_value(step) for step in self.steps if step != MISSING_AS_LOW]
        for name, _ in steps:
            if name not in (*STEPS, *GENE_FILTERS):
                raise unknown("preprocess step", name, [*STEPS, *GENE_FILTERS])
        self._set_genes(_ids_of(X) if genes is None else genes)
        X = _as_matrix(X, copy)
        self.n_features_in_ = X.shape[1]
        self.operations_: list[tuple[str, Learnt]] = []
        self.kept_ = np.arange(X.shape[1])

        X = self._learn("impute", X, MISSING_AS_LOW in self.steps)
        wanted = varying_genes(X)
        for position, (name, value) in enumerate(steps):
            if not any(STEPS[later].needs_all_genes for later, _ in steps[position:] if later in STEPS):
                X, wanted = self._keep(wanted, X), wanted[wanted]
            if name == "top_variance":
                ranked = np.argsort(np.where(wanted, -variances(X), np.inf), kind="stable")
                wanted[ranked[int(value) :]] = False
            elif name == "keep_genes":
                wanted &= np.isin(self.kept_, self._positions_of(value))
            else:
                X = self._learn(name, X, wanted if name == "reference_genes" else value)
                wanted &= varying_genes(X)
        return self._keep(wanted, X)

    def transform(self, X: Any) -> Matrix:
        check_is_fitted(self)
        ids, X = _ids_of(X), _as_matrix(X, copy=True)
        if ids is not None and hasattr(self, "feature_names_in_") and ids != self.feature_names_in_.tolist():
            X = OPERATIONS["take_genes"].apply(X, _positions(self.feature_names_in_.tolist(), ids))
        if X.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {X.shape[1]} features, but Preprocessor is expecting {self.n_features_in_} features "
                "as input. Fit and transform frames, whose genes are found by id."
            )
        for name, learnt in self.operations_:
            X = OPERATIONS[name].apply(X, **learnt)
        return X

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> np.ndarray:
        """The ids of the genes that are kept."""
        check_is_fitted(self)
        names = getattr(self, "feature_names_in_", input_features)
        if names is None:
            names = [f"x{column}" for column in range(self.n_features_in_)]
        return np.asarray(names, dtype=object)[self.kept_]

    def _set_genes(self, genes: Sequence[str] | None) -> None:
        if genes is not None:
            self.feature_names_in_ = np.asarray(genes, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def _positions_of(self, genes: Sequence[str]) -> np.ndarray:
        if not hasattr(self, "feature_names_in_"):
            raise InputError("keep_genes needs the genes' ids. Fit on a frame.")
        ids = self.feature_names_in_.tolist()
        found = named_genes(list(map(str, genes)), ids, lambda: resolve(ids))
        _refuse_missing([name for name, columns in found.items() if not columns])
        return np.concatenate(list(found.values()))

    def _learn(self, name: str, X: Matrix, value: Any = None) -> Matrix:
        learnt = OPERATIONS[name].learn(X, value)
        self.operations_.append((name, learnt))
        return OPERATIONS[name].apply(X, **learnt)

    def _keep(self, wanted: np.ndarray, X: Matrix) -> Matrix:
        if not wanted.any():
            raise InputError(
                f"No gene varies among the {counted(X.shape[0], 'sample')} to learn from. "
                "Check the values, and any floor or ceiling in `preprocess`."
            )
        if wanted.all():
            return X
        self.kept_ = self.kept_[wanted]
        return self._learn("take_genes", X, np.flatnonzero(wanted))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags


def _ids_of(X: Any) -> list[str] | None:
    """As text, since Entrez ids are numbers in one frame and text in the next."""
    return [str(gene) for gene in X.columns] if hasattr(X, "columns") else None


def _positions(wanted: list[str], present: list[str]) -> np.ndarray:
    position = {gene: column for column, gene in enumerate(present)}
    _refuse_missing([gene for gene in wanted if gene not in position])
    in_present, in_wanted = Counter(present), Counter(wanted)
    if repeated := [gene for gene, count in in_wanted.items() if max(count, in_present[gene]) > 1]:
        raise InputError(f"Repeated gene ids cannot be matched: {first_few(repeated)}. Make them distinct.")
    return np.array([position[gene] for gene in wanted], dtype=int)


def _refuse_missing(genes: list[str]) -> None:
    if genes:
        raise InputError(f"The data lack {counted(len(genes), 'needed gene')}: {first_few(genes)}.")


def _as_matrix(X: Any, copy: bool) -> Matrix:
    if hasattr(X, "set_axis"):
        X = X.set_axis(range(X.shape[1]), axis=1)  # scikit-learn refuses repeated ids
    X = check_array(X, "csr", dtype=np.float64, order="C", copy=copy, ensure_all_finite="allow-nan")
    if sparse.issparse(X):
        X = sparse.csr_array(X)
        X.sum_duplicates()
    return X
