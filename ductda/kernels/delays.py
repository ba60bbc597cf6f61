"""Suggests a delay and a dimension for a series: an array with one row for each sample."""

import math

import numpy as np

from ductda.kernels.job import Floats

_MOST_DIMENSIONS = 10
_TESTED_POINTS = 600
# A neighbour is false if one more delay moves it this many times as far away.
_FALSE_RATIO = 10
_FEW_FALSE = 0.02


def suggest_delay(series: Floats, most: int) -> int:
    """The first lag at which the autocorrelation is 1/e of that at lag 1, or else `most`.

    White noise lowers every lag but 0 alike, so it does not change the answer.
    """
    spectrum = np.fft.rfft(_standardized(series), 2 * len(series), axis=0)
    covariance = np.fft.irfft((np.abs(spectrum) ** 2).sum(axis=1))[1 : most + 1]
    fallen = np.flatnonzero(covariance <= max(covariance[0], 0) / math.e)
    return int(fallen[0]) + 1 if len(fallen) else most


def suggest_dimension(series: Floats, delay: int, most: int) -> int:
    """The least from 2 with few false nearest neighbours (Kennel, Brown and Abarbanel)."""
    most = max(2, min(most, _MOST_DIMENSIONS))
    series, count = _standardized(series), len(series) - (most - 1) * delay
    if count < 2:
        return 2
    starts = np.random.default_rng(0).permutation(count)[:_TESTED_POINTS]
    # Samples close in time are neighbours in any dimension, and so show nothing.
    squared = np.where(np.abs(starts[:, None] - starts) <= delay, np.inf, 0)
    for dimension in range(1, most):
        for column in series[starts + (dimension - 1) * delay].T:
            squared += (column[:, None] - column) ** 2
        following = series[starts + dimension * delay]
        moved = ((following - following[squared.argmin(axis=1)]) ** 2).sum(axis=1)
        # An exact repeat has a distance of about 0, and moves only by rounding.
        is_false = moved > _FALSE_RATIO**2 * squared.min(axis=1) + 1e-12
        if dimension > 1 and is_false.mean() <= _FEW_FALSE:
            return dimension
    return most


def _standardized(series: Floats) -> Floats:
    scaled = series / np.maximum(np.abs(series).max(axis=0), np.finfo(float).tiny)
    spread = scaled.std(axis=0)
    return np.asarray((scaled - scaled.mean(axis=0)) / np.where(spread > 0, spread, 1))
