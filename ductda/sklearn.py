"""Point clouds to a feature matrix, as a step of a scikit-learn pipeline."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pyarrow as pa

from ductda.commands.diagrams import features
from ductda.commands.homology import barcode
from ductda.errors import InputError
from ductda.io.clouds import are_clouds, is_empty
from ductda.runtime.result import summary

try:
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import check_is_fitted
except ImportError as error:
    raise ImportError("ductda.sklearn needs scikit-learn; run: pip install scikit-learn") from error

_OF_BARCODE = ("complex", "homology", "eps", "metric", "standardize", "threads", "memory")
_OF_FEATURES = ("method", "homology", "resolution", "layers", "bandwidth", "threads", "memory")


class ShapeFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Gives each cloud one row of features of its barcode.

    X is a list of arrays with one row per point, or a 3-D array. The parameters are those of
    `ductda.barcode` and `ductda.features`. With `eps`, the bars still alive there end there.

    `fit` learns `span_`, the ends of the grid; it is None for statistics, which have no grid.
    It also notes `n_coordinates_`, which later clouds must have too.
    """

    def __init__(
        self,
        method: str = "statistics",
        *,
        complex: str = "rips",
        homology: int = 1,
        eps: float | None = None,
        metric: str | None = None,
        standardize: bool = False,
        resolution: int | None = None,
        layers: int = 5,
        bandwidth: float | None = None,
        threads: int | None = None,
        memory: str | int | None = None,
    ) -> None:
        self.method = method
        self.complex = complex
        self.homology = homology
        self.eps = eps
        self.metric = metric
        self.standardize = standardize
        self.resolution = resolution
        self.layers = layers
        self.bandwidth = bandwidth
        self.threads = threads
        self.memory = memory

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        """Computes the barcodes only once."""
        bars = self._barcode(_in_order(X))
        self.n_coordinates_ = len(summary(bars)["columns"])
        table = self._features(bars, None)
        found = summary(table)
        self.span_ = (found["start"], found["stop"]) if "start" in found else None
        self.feature_names_ = table.column_names[1:]
        return np.column_stack(table.columns[1:])

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        clouds = _in_order(X)
        if hasattr(clouds, "__len__") and len(clouds) and all(map(is_empty, clouds)):
            bars: Any = [[np.empty((0, 2))]] * len(clouds)
        else:
            bars = self._barcode(clouds)
            if (count := len(summary(bars)["columns"])) != self.n_coordinates_:
                raise InputError(
                    f"these points have {count} coordinates, but those given to fit had "
                    f"{self.n_coordinates_}"
                )
        return np.column_stack(self._features(bars, self.span_).columns[1:])

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array(self.feature_names_, object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        return tags

    def _barcode(self, clouds: Any) -> pa.Table:
        if not are_clouds(clouds):
            raise InputError(
                "X must be many clouds: a list of arrays with one row per point, or a 3-D array"
            )
        return barcode(clouds, **{name: getattr(self, name) for name in _OF_BARCODE})

    def _features(self, bars: Any, span: tuple[float, float] | None) -> pa.Table:
        start, stop = span or (None, None)
        cap = None if self.eps == np.inf else self.eps
        options = {name: getattr(self, name) for name in _OF_FEATURES}
        return features(bars, start=start, stop=stop, cap=cap, **options)


def _in_order(clouds: Any) -> Any:
    """The rows follow a dict's own order, and not that of its keys."""
    return list(clouds.values()) if isinstance(clouds, Mapping) else clouds
