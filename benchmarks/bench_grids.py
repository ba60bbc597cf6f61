"""Barcodes of images and volumes, beside Perseus."""

from collections.abc import Callable

import numpy as np

from benchmarks.harness import Side, compare, needs

Work = Callable[[], list[int]]


def ours(shape: list[int]) -> Work:
    import ductda

    noise = np.random.default_rng(0).random(shape)

    def work() -> list[int]:
        bars = ductda.barcode(noise, kind="grid", homology=len(shape) - 1)
        return list(ductda.summary(bars)["bars"])

    return work


def perseus(shape: list[int]) -> Work:
    from perseus import cubical

    noise = np.random.default_rng(0).random(shape)

    def work() -> list[int]:
        bars = cubical(noise, coeff=2, classify=False)["barcode"]
        return [len(bars[dim]) for dim in range(len(shape))]

    return work


def _beside_perseus(*shape: int) -> None:
    needs("perseus")
    compare(Side(ours, shape), Side(perseus, shape), at_most=1.5)


def case_image() -> None:
    """All bars of a 2048 x 2048 image of noise."""
    _beside_perseus(2048, 2048)


def case_volume() -> None:
    """All bars of a 96 x 96 x 96 volume of noise."""
    _beside_perseus(96, 96, 96)
