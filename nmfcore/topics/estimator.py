"""scikit-learn's conventions, without its import, which takes longer than most fits.

Until a program loads scikit-learn or asks for one of its methods, `Transformer` has a stand-in for a base
class. Then it gets the real ones, for good.
"""

import sys
from numbers import Integral
from threading import RLock
from typing import Any

import numpy as np
import scipy.sparse as sp

_changing_bases = RLock()


class _StandIn:
    def __init_subclass__(cls) -> None:
        if not cls.__module__.startswith(f"{__package__}."):  # a user's class may call them through super()
            _inherit()

    def __getattribute__(self, name: str) -> Any:
        if "sklearn" in sys.modules:
            _inherit()
        try:
            return object.__getattribute__(self, name)
        except AttributeError:
            if name.endswith("_") and not name.startswith("_repr"):  # fitted attributes, and pickle's probes
                raise
        _inherit()
        return getattr(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if "sklearn" in sys.modules:
            _inherit()
        object.__setattr__(self, name, value)

    def __repr__(self) -> str:
        _inherit()
        return repr(self)

    def __dir__(self) -> list[str]:
        _inherit()
        return dir(self)


class Transformer(_StandIn):
    """A scikit-learn transformer whose output columns are named after its class."""


def _inherit() -> None:
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin

    with _changing_bases:
        if issubclass(Transformer, _StandIn):
            Transformer.__bases__ = ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator
            classes: list[Any] = [Transformer]
            for cls in classes:  # what a class statement would have run; `set_output` depends on it
                super(cls, cls).__init_subclass__()
                classes += cls.__subclasses__()


def validate(model: Any, X: Any, *, reset: bool, lazy: bool) -> Any:
    """scikit-learn's `validate_data`, which has nothing to convert or to object to in a plain matrix.

    A `lazy` X is on disk or on a cluster, and only its shape is looked at.
    """
    numeric = (sp.issparse(X) or type(X) is np.ndarray) and X.ndim == 2 and X.dtype.kind in "biuf"
    plain = (lazy or (numeric and 0 not in X.shape)) and not hasattr(model, "feature_names_in_")
    if plain and (reset or X.shape[1] == model.n_features_in_):
        model.n_features_in_ = X.shape[1]
        return X
    from sklearn.utils.validation import validate_data

    options = {"accept_sparse": ("csr", "coo"), "ensure_all_finite": False}
    return validate_data(model, X, reset=reset, skip_check_array=lazy, **options)


def require_fitted(model: Any) -> None:
    if not hasattr(model, "components_"):
        from sklearn.utils.validation import check_is_fitted

        check_is_fitted(model, "components_")


def as_generator(random_state: Any) -> np.random.Generator:
    if isinstance(random_state, np.random.Generator):
        return random_state
    if isinstance(random_state, Integral):
        source = np.random.RandomState(int(random_state))
    else:
        from sklearn.utils import check_random_state

        source = check_random_state(random_state)
    return np.random.default_rng(source.randint(2**31 - 1))
