"""Angles round a loop, against DREiMac."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.harness import Side, measure, needs, target
from benchmarks.shapes import in_noisy_columns

# DREiMac has no default. Its time grows with this number; `angles` takes 700 to 1,500 by itself.
PEER_LANDMARKS = 500
# Its accuracy is the best of these, which only someone who knows the true angles could pick.
PEER_CHOICES = (200, 300, 500, 800)


def _on_circle(angles):
    return np.column_stack([np.cos(angles), np.sin(angles)])


def ring(count):
    """The points, and a row of true angles for each loop."""
    rng = np.random.default_rng(0)
    angles = rng.uniform(0, 2 * np.pi, (1, count))
    return _on_circle(angles[0]) + rng.normal(0, 0.1, (count, 2)), angles


def ring_in_50_columns(count):
    rng = np.random.default_rng(0)
    angles = rng.uniform(0, 2 * np.pi, (1, count))
    return in_noisy_columns(rng, _on_circle(angles[0])), angles


def torus(count):
    rng = np.random.default_rng(0)
    around, through = angles = rng.uniform(0, 2 * np.pi, (2, count))
    radius = 2 + 0.8 * np.cos(through)
    points = np.column_stack([_on_circle(around) * radius[:, None], 0.8 * np.sin(through)])
    return points + rng.normal(0, 0.05, points.shape), angles


def correlation(one, other):
    """The size of Fisher and Lee's circular correlation, which ignores a turn and a reflection."""
    a, b = _on_circle(one), _on_circle(other)
    return abs(np.linalg.det(a.T @ b)) / np.sqrt(np.linalg.det(a.T @ a) * np.linalg.det(b.T @ b))


def worst_match(found, true):
    """Of the true angles, the one that its best found angle matches least."""
    return min(max((correlation(one, other) for one in found), default=0) for other in true)


def _ductda_angles(points, _):
    import ductda

    rows = ductda.angles(points, quiet=True)
    found = np.zeros((ductda.summary(rows)["loops"], len(points)))
    found[rows["loop"].to_numpy(), rows["id"].to_numpy()] = rows["angle"].to_numpy()
    return found


def _dreimac_angles(points, loops, landmarks=PEER_LANDMARKS):
    """It is told the number of loops, and gets its wider range where the standard one is empty."""
    from dreimac import ToroidalCoords

    coordinates = ToroidalCoords(points, min(landmarks, len(points) // 4))
    try:
        return coordinates.get_coordinates(cocycle_idxs=list(range(loops)))
    except Exception:
        return coordinates.get_coordinates(cocycle_idxs=list(range(loops)), standard_range=False)


def _principal_plane(points):
    """DREiMac finds no ring in many noisy columns, so its users reduce them first."""
    centred = points - points.mean(axis=0)
    return centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T


def _work(find, shape, count):
    points, true = globals()[shape](count)
    find(ring(2000)[0], 1)
    return lambda: round(float(worst_match(find(points, len(true)), true)), 4)


def ductda_angles(shape, count):
    return _work(_ductda_angles, shape, count)


def dreimac_angles(shape, count):
    return _work(_dreimac_angles, shape, count)


def dreimac_at_its_best(shape, count):
    points, true = globals()[shape](count)
    points = _principal_plane(points) if shape == "ring_in_50_columns" else points

    def match(landmarks):
        return round(float(worst_match(_dreimac_angles(points, len(true), landmarks), true)), 4)

    return lambda: max(map(match, PEER_CHOICES))


def case_accuracy():
    """The answer is the circular correlation with the true angles, for 5,000 rows."""
    needs("dreimac")
    for shape in ("ring", "ring_in_50_columns", "torus"):
        print(f"  {shape}")
        sides = (Side(side, shape, 5000) for side in (ductda_angles, dreimac_at_its_best))
        ours, peer = measure(*sides, rounds=1, repeats=1)
        target("1 - correlation", 1 - ours.answer, at_most=0.05)
        target("DREiMac's lead", peer.answer - ours.answer, at_most=0)


def case_time():
    """Angles for 100,000 rows of a noisy ring. The answer is the circular correlation."""
    needs("dreimac")
    sides = (Side(side, "ring", 100_000) for side in (ductda_angles, dreimac_angles))
    ours, peer = measure(*sides, rounds=1, repeats=2)
    target("time ratio", ours.seconds / peer.seconds, at_most=0.5)
    target("DREiMac's lead", peer.answer - ours.answer, at_most=0)


def within_memory(folder):
    import ductda

    def work():
        rows = ductda.angles(
            f"{folder}/ring.parquet", output=f"{folder}/angles.parquet", memory="1GB", quiet=True
        )
        return ductda.summary(rows)["rows"]

    return work


def case_memory():
    """Angles for 5M rows of a ring, from Parquet to Parquet under --memory 1GB."""
    import duckdb

    with tempfile.TemporaryDirectory() as folder:
        duckdb.sql("""
            SELECT cos(range) + random() / 4 AS x, sin(range) + random() / 4 AS y
            FROM range(5000000)
        """).write_parquet(str(Path(folder) / "ring.parquet"))
        (ours,) = measure(Side(within_memory, folder), rounds=1, repeats=1)
    target("rows without an angle", 5_000_000 - ours.answer, at_most=0)
    target("peak GB", ours.peak_gb, at_most=1)
