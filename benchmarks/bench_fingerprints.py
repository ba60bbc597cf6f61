"""Diverse molecular fingerprints, against RDKit's MaxMinPicker."""

from collections.abc import Callable

import numpy as np

from benchmarks.harness import Side, measure, needs, target

_BITS = 1024


def fingerprints(count: int) -> np.ndarray:
    """Like Morgan fingerprints: about 45 bits of very unequal frequency, most from a scaffold."""
    random = np.random.default_rng(0)
    weights = 1 / (np.arange(_BITS) + 5)
    weights = random.permutation(weights / weights.sum())
    scaffolds = random.choice(_BITS, (count // 20, 30), p=weights)
    own = random.choice(_BITS, (count, 40), p=weights)
    on = np.hstack([scaffolds[random.integers(len(scaffolds), size=count)], own])
    flags = np.zeros((count, _BITS), bool)
    is_kept = np.arange(on.shape[1]) < random.integers(35, 71, (count, 1))
    flags[is_kept.nonzero()[0], on[is_kept]] = True
    return flags


def _bit_strings(flags: np.ndarray) -> list[str]:
    return [row.tobytes().decode() for row in flags.view(np.uint8) + ord("0")]


def _least_distance(chosen: np.ndarray) -> float:
    shared = (rows := chosen.astype(np.float32)) @ rows.T
    either = shared.diagonal() + shared.diagonal()[:, None] - shared
    return round(float(1 - (shared / either)[np.triu_indices(len(rows), 1)].max()), 4)


def _ductda_side(flags: np.ndarray, data: object, k: int) -> Callable[[], float]:
    import ductda

    ductda.diverse(flags[:20_000], 100, metric="jaccard")  # Loads the kernels.
    return lambda: _least_distance(flags[ductda.diverse(data, k, metric="jaccard")["id"]])


def ductda_array(count: int, k: int) -> Callable[[], float]:
    flags = fingerprints(count)
    return _ductda_side(flags, flags, k)


def ductda_bit_strings(count: int, k: int) -> Callable[[], float]:
    import pyarrow as pa

    flags = fingerprints(count)
    return _ductda_side(flags, pa.table({"fp": _bit_strings(flags)}), k)


def rdkit_picker(count: int, k: int) -> Callable[[], float]:
    """Its time does not include making the bit vectors."""
    from rdkit.DataStructs import CreateFromBitString
    from rdkit.SimDivFilters import MaxMinPicker

    flags = fingerprints(count)
    vectors = list(map(CreateFromBitString, _bit_strings(flags)))
    pick = MaxMinPicker().LazyBitVectorPick
    return lambda: _least_distance(flags[list(pick(vectors, count, k, firstPicks=[0]))])


def case_pick() -> None:
    """1,000 of 200,000 fingerprints of 1,024 bits. The answer is the picks' least distance."""
    needs("rdkit")
    sides = [Side(side, 200_000, 1000) for side in (ductda_array, ductda_bit_strings, rdkit_picker)]
    *ours, peer = measure(*sides, rounds=1, repeats=2)
    for side, measured in zip(sides, ours, strict=False):
        target(f"{side.name}: time ratio", measured.seconds / peer.seconds, at_most=1.0)
        target(
            f"{side.name}: RDKit's distance over ours", peer.answer / measured.answer, at_most=1.01
        )
