"""Measures and sorts all pairs of a dense cloud, in eight bytes for each pair.

The order is that of `sql/homology/4_rank.sql`. One array holds first the lengths, then sort keys,
then the ends of the edges. A key is the bits of a length, which sort as the length does, with the
edge's two vertices in place of the last few. Edges whose keys tie in the rest are measured again.
"""

from itertools import pairwise

import numpy as np

from ductda.kernels.homology.result import offsets
from ductda.kernels.jit import helper, kernel, poll
from ductda.kernels.job import Flags, Floats, Ints, Job
from ductda.kernels.long_vectors import Points, measure

# Keys are sorted in pieces of at most this many, so that Ctrl-C need not wait long.
_MOST_SORTED = 1 << 22
_LEAST_SPLIT = 1 << 16
_CHUNK = 256  # pairs that are measured together


def ranked_edges(job: Job, cloud: Points, bounds: Ints, eps: float) -> tuple[Ints, int]:
    """The ends of each group's edges in order, up to its enclosing radius; and how many pairs are
    within eps. `bounds` holds the first point of each group, then the number of points."""
    sizes = np.diff(bounds)
    keys = job.empty(int(sizes @ (sizes - 1)) // 2, np.int64)
    turns = job.threads if len(keys) * cloud.rows.shape[1] > _LEAST_SPLIT else 1
    farthest = job.full((turns, len(cloud.rows)), 0, np.int64)
    job.map(
        lambda turn: _measure_all(cloud, bounds, turn, turns, *_scratch(), keys, farthest[turn]),
        range(turns),
    )
    bits, start = int(sizes.max() - 1).bit_length(), np.zeros(len(bounds), np.int64)
    limit = int(np.float64(abs(eps)).view(np.int64))
    within = _make_keys(keys, bounds, farthest.max(axis=0), limit, bits, start, job.stop)
    ends = keys.view(np.int32).reshape(-1, 2)

    def sort(task: tuple[Ints, Ints]) -> None:
        for begin, end in pairwise(task[0].tolist()):
            keys[begin:end].sort()
        _finish(cloud, keys, *task, bits, *_scratch(), ends)

    tasks = [(start, bounds)]
    if len(sizes) == 1:
        most = min(_MOST_SORTED, max(_LEAST_SPLIT, start[1] // (2 * job.threads)))
        cuts = offsets(np.array(_split(keys[: start[1]], most, bits, job.stop)))
        tasks = [(cuts[i : i + 2], bounds) for i in range(len(cuts) - 1)]
    job.map(sort, tasks)
    return ends[: start[-1]], within


def edge_lengths(cloud: Points, ends: Ints) -> Floats:
    lengths = np.empty((2, len(ends)))
    measure(cloud, np.array(ends.T, np.int64, order="C"), len(ends), lengths)
    return np.asarray(lengths[0])


def _scratch() -> tuple[Ints, Floats]:
    return np.empty((2, _CHUNK), np.int64), np.empty((2, _CHUNK))


def _split(keys: Ints, most: int, bits: int, stop: Flags) -> list[int]:
    """The sizes of pieces that can be sorted apart. Keys that tie in length stay together."""
    if len(keys) > most:
        sample = np.sort(keys[:: len(keys) // 101 + 1])
        count = _partition(keys, int(sample[len(sample) // 2]) >> 2 * bits << 2 * bits, stop)
        if count:
            return _split(keys[:count], most, bits, stop) + _split(keys[count:], most, bits, stop)
    return [len(keys)]


@kernel
def _partition(keys: Ints, pivot: int, stop: Flags) -> int:
    """Move the keys below the pivot to the front, and count them."""
    poll(stop)
    count = 0
    for i in range(len(keys)):
        key = keys[i]
        keys[i], keys[count] = keys[count], key
        count += key < pivot
    return count


@kernel
def _measure_all(
    cloud: Points,
    bounds: Ints,
    turn: int,
    turns: int,
    pairs: Ints,
    lengths: Floats,
    keys: Ints,
    farthest: Ints,
) -> None:
    """Write the bits of the lengths, row by row. Threads take turns at the rows."""
    position, as_bits = 0, lengths[0].view(np.int64)
    for group in range(len(bounds) - 1):
        end = bounds[group + 1]
        for a in range(bounds[group], end):
            for first in range(a + 1, end if a % turns == turn else 0, _CHUNK):
                count = min(_CHUNK, end - first)
                for i in range(count):
                    pairs[0, i], pairs[1, i] = a, first + i
                measure(cloud, pairs, count, lengths)
                row, others, greatest = keys[position + first - a - 1 :], farthest[first:], 0
                for i in range(count):
                    row[i], others[i] = as_bits[i], max(others[i], as_bits[i])
                    greatest = max(greatest, as_bits[i])
                farthest[a] = max(farthest[a], greatest)
            position += end - a - 1


@kernel
def _make_keys(
    keys: Ints, bounds: Ints, farthest: Ints, eps: int, bits: int, start: Ints, stop: Flags
) -> int:
    """Replace the lengths by the keys of the edges that matter, and count those within eps.

    Of the edges at a group's enclosing radius, those of its centre suffice to end every bar.
    """
    position = count = within = 0
    for group in range(len(bounds) - 1):
        reach, centre = farthest[bounds[group] : bounds[group + 1]], 0
        for a in range(len(reach)):
            centre = a if reach[a] < reach[centre] else centre
        radius = reach[centre] if len(reach) else 0
        for a in range(len(reach)):
            poll(stop)
            for b in range(a + 1, len(reach)):
                length = keys[position]
                position += 1
                keys[count] = (length >> 2 * bits << bits | a) << bits | b
                within += length <= eps
                count += (length <= eps) & ((length < radius) | (a == centre) | (b == centre))
        start[group + 1] = count
    return within


@kernel
def _finish(
    cloud: Points,
    keys: Ints,
    start: Ints,
    bounds: Ints,
    bits: int,
    pairs: Ints,
    lengths: Floats,
    ends: Ints,
) -> None:
    """Order the sorted keys that tie by the bits that they lack; then turn keys into ends."""
    vertex_mask, pair_mask = (1 << bits) - 1, (1 << 2 * bits) - 1
    as_bits = lengths[0].view(np.int64)
    for group in range(len(start) - 1):
        first, end, last = bounds[group], start[group], start[group + 1]
        while end < last:
            begin, end = end, end + 1
            while end < last and (keys[end] ^ keys[begin]) <= pair_mask:
                end += 1
            for chunk in range(begin, end if end - begin > 1 else begin, _CHUNK):
                tied = keys[chunk : min(chunk + _CHUNK, end)]
                for i in range(len(tied)):
                    pairs[0, i] = first + (tied[i] >> bits & vertex_mask)
                    pairs[1, i] = first + (tied[i] & vertex_mask)
                measure(cloud, pairs, len(tied), lengths)
                for i in range(len(tied)):
                    # Centred on 0, because the two halves may fill all 64 bits.
                    lacking = (as_bits[i] & pair_mask) - (pair_mask + 1) // 2
                    tied[i] = lacking << 2 * bits | tied[i] & pair_mask
            if end - begin > 1:
                _shell_sort(keys[begin:end], cloud.stop)
        for i in range(start[group], last):
            key = keys[i]
            ends[i, 0], ends[i, 1] = (
                first + (key >> bits & vertex_mask),
                first + (key & vertex_mask),
            )


@helper
def _shell_sort(keys: Ints, stop: Flags) -> None:
    gap = len(keys)
    while gap > 1:
        poll(stop)
        gap = gap * 4 // 11 | 1
        for i in range(gap, len(keys)):
            key, hole = keys[i], i
            while hole >= gap and keys[hole - gap] > key:
                keys[hole] = keys[hole - gap]
                hole -= gap
            keys[hole] = key
