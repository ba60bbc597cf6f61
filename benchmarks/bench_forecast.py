"""Forecasts of memory against the peak of the whole command."""

import re
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

import ductda
from benchmarks.harness import Side, measure, target
from benchmarks.workloads import uniform_cube, whole_command
from ductda.options import parse_size


def _peak(path: Path, points: np.ndarray, *options: Any) -> float:
    np.save(path, points)
    side = Side(whole_command, "bars", "barcode", path, *options)
    return measure(side, rounds=1, repeats=1)[0].peak_gb * 1e9


def _hold_to_forecast(points: np.ndarray, complex: str, *, capped: bool) -> None:
    """The forecast is that of a refusal. It leaves out Python and its libraries, so we do too."""
    try:
        ductda.barcode(points, complex=complex, memory="100MB")
    except ductda.LimitError as refusal:
        forecast = parse_size("forecast", re.findall(r"need (\S+ \w+)", str(refusal))[0])
    options = ["--complex", complex, *(["--memory", int(forecast * 1.02)] if capped else [])]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "points.npy"
        idle = min(_peak(path, points[:50], *options) for _ in range(2))  # The first may compile.
        target("peak over forecast", (_peak(path, points, *options) - idle) / forecast, at_most=1)


def case_rips() -> None:
    """the barcode of 7,000 points with no eps and no --memory"""
    _hold_to_forecast(uniform_cube(7000)[0], "rips", capped=False)


def case_rips_capped() -> None:
    """the same, with no more memory than the forecast"""
    _hold_to_forecast(uniform_cube(7000)[0], "rips", capped=True)


def case_cech_capped() -> None:
    """the Čech barcode of 400 points in 4-D with no eps, and no more memory than the forecast"""
    _hold_to_forecast(np.random.default_rng(0).random((400, 4)), "cech", capped=True)
