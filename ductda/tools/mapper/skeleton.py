"""A few hundred sites that stand for the rows, and the scale at which they show their shape.

All that Mapper chooses by itself comes from here, and so from a sample of the rows.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ductda.geometry.centres import start_of
from ductda.geometry.denoising import Frame, nearest_in
from ductda.kernels.diversity.cloud import Cloud, flat
from ductda.kernels.homology import HomologyOptions, flag_barcode
from ductda.kernels.job import Floats, Ints, Job
from ductda.topology.holes import TOLERANCE
from ductda.topology.noise import noise_limit
from ductda.topology.survey import LEAST_ROWS, Survey

_MOST_SITES = 700
# The widest chance gap among n rows on a curve is about log(n) spacings. With so many times log(n)
# neighbours, nearly every row reaches across the usual gaps, and across any.
_MODEST, _GENEROUS, _JOINED_SHARE = 1.2, 3, 0.97
_LEAST_NEIGHBOURS, _MOST_NEIGHBOUR_SHARE = 4, 1 / 8
# A stray's neighbours are this many times as far as those of all but the sparsest share of rows.
# The milder ratio is taken if it saves a loop, whose sparse arc would else be set aside.
_STRAY_NEIGHBOURS, _STRAY_RATIOS, _USUAL_SHARE = 5, (2, 5), 0.85
# A loop may be real if its death is this many times its birth. It is plain to see at a scale that
# is this many times less than its death, and still visible at that many times less.
_LASTING, _PLAIN, _VISIBLE = 2, 3, 1.8
_SLACK, _LEAST_PIECE = 1.05, 4
# Sites are up to twice their covering radius apart even where the rows have no gap.
_RADII_IN_EPS = 3
# Each level end of the geodesic lens is so many widths long, but at most this share of the way,
# and it leaves so many times eps between them. A lone loop can spare more than several or a fork.
_TIPS, _TIPS_OF_ONE_LOOP = (1.2, 1 / 8, 7), (1.5, 1 / 5, 3)


@dataclass(frozen=True)
class Skeleton:
    """Lengths are those among `sample.points`, which obey the triangle inequality."""

    frame: Frame
    sample: Cloud
    """Distinct rows, in the frame."""
    kept: Ints
    """The places in the sample of the rows that are no strays."""
    reach: float
    """A row that is farther than this from every kept one is a stray."""
    sites: Ints
    """Their places in the sample."""
    to_sites: Floats
    """From each kept row to each site, after any smoothing."""
    eps: float
    moves: int
    loops: int
    """How many are open at eps and may be real."""

    @cached_property
    def distances(self) -> Floats:
        return self.to_sites[np.searchsorted(self.kept, self.sites)]

    @property
    def adjacent(self) -> NDArray[np.bool_]:
        return self.distances <= self.eps

    def geodesic(self) -> Floats:
        """For each kept row, the length of the way through the sites from one end of its piece.

        Unlike a straight axis, this grows along every branch, however the shape lies or curls.
        """
        steps = np.where(self.adjacent, self.distances, math.inf)
        pieces, ways = _pieces(self.adjacent), np.zeros(len(steps))
        low, high = ways.copy(), ways.copy()
        widths, most_share, scales_left = _TIPS_OF_ONE_LOOP if self.loops == 1 else _TIPS
        for first in np.unique(pieces):
            own = np.flatnonzero(pieces == first)
            among = np.ix_(own, own)
            end = int(_shortest_ways(steps[among], 0).argmax())
            ways[own] = _shortest_ways(steps[among], end)
            # The way starts and ends at a rim. Flattening it there keeps a thick loop from
            # growing a tail.
            length = ways[own].max()
            width = _width(self.distances[among], ways[own], self.eps)
            spare = length - scales_left * self.eps
            low[own] = tip = max(min(widths * width, most_share * length, spare / 2), 0)
            high[own] = length - tip
        nearest = self.to_sites.argmin(axis=1)
        reach = np.maximum(self.to_sites.min(axis=1, keepdims=True), self.eps)
        usable = (self.to_sites <= reach) & (pieces == pieces[nearest, None])
        values = np.where(usable, self.to_sites + ways, math.inf).min(axis=1)
        return np.asarray(np.clip(values, low[nearest], high[nearest]) - low[nearest])


def fit_skeleton(job: Job, rows: Cloud, seed: int, *, prepares: bool, may_even: bool) -> Skeleton:
    """With `prepares`, the rows are evened out, projected or smoothed as a report's would be."""
    trial = None
    if prepares and len(rows) >= LEAST_ROWS:
        spread = rows.farthest_first(job, _MOST_SITES, [start_of(seed, len(rows))])
        given = {1: (rows.take(spread.order), spread.radius)}
        trial = Survey(job, 1, math.inf, None, seed, may_even).choose(rows, given)
    frame = trial.sample.frame if trial else Frame()
    sample = _plain(rows) if frame.is_plain else flat(frame.apply(rows.points))
    kept, moved, moves = np.arange(len(sample)), sample, 0
    # With no loop to gain, the survey may set a sparse branch aside, which Mapper should show.
    if trial and any(trial.counts):
        kept, moved, moves = trial.kept, _plain(trial.cloud), trial.step.moves
    reaches = _reaches(job, sample.take(kept), _STRAY_NEIGHBOURS)
    best, most_loops, last = None, -1, 0
    for ratio in _STRAY_RATIOS:
        reach = _stray_reach(reaches, ratio) if len(sample) >= LEAST_ROWS else math.inf
        if len(staying := np.flatnonzero(reaches <= reach)) == last:
            continue
        cloud, last = moved.take(staying), len(staying)
        spread = cloud.farthest_first(job, _MOST_SITES, [start_of(seed, len(cloud))])
        order = np.sort(spread.order)
        to_sites = cloud.between(job, np.arange(len(cloud)), order)
        eps, clear, loops = _choose_scale(job, cloud, to_sites[order], spread.radius, moves > 0)
        if clear > most_loops:
            own, most_loops = kept[staying], clear
            beside = max(reach / ratio, eps)  # The sparse fringe of a noisy shape is no stray.
            best = Skeleton(frame, sample, own, beside, own[order], to_sites, eps, moves, loops)
    assert best
    return best


def _plain(cloud: Cloud) -> Cloud:
    return replace(cloud, unit=1.0, chord_to=None)


def _reaches(job: Job, cloud: Cloud, neighbours: float) -> Floats:
    """From each row to the last of its neighbours."""
    count = len(cloud)
    wanted = min(neighbours, _MOST_NEIGHBOUR_SHARE * count)
    k = min(max(round(wanted), _LEAST_NEIGHBOURS), math.ceil((count - 1) / 4))
    return nearest_in(job, cloud, k)[1][:, -1] if k else np.zeros(count)


def _stray_reach(reaches: Floats, ratio: float) -> float:
    """Lowered until it holds among the rows that are left, so that strays do not set it."""
    reach = math.inf
    while True:
        lower = ratio * float(np.quantile(reaches[reaches <= reach], _USUAL_SHARE))
        if lower >= reach:
            return reach
        reach = lower


def _choose_scale(
    job: Job, cloud: Cloud, distances: Floats, radius: float, is_moved: bool
) -> tuple[float, int, int]:
    """The scale for sites with this covering radius, their clear loops, and their likely ones.

    A generous scale would bridge every chance gap, but also blur the shape. So it only tells which
    pieces and loops there are, and a modest one is raised until it shows the same ones.
    """
    src, dst = np.nonzero(np.triu(distances <= distances.max(axis=1).min(), 1))
    order = np.argsort(lengths := distances[src, dst], kind="stable")
    bounds = np.array([0, len(distances)])
    bars = flag_barcode(job, src[order], dst[order], lengths[order], bounds, HomologyOptions(1))
    birth, death = bars.birth[bars.dim == 1], bars.death[bars.dim == 1]
    merges = bars.death[bars.dim == 0]
    margins = noise_limit(1, birth, death, merges, radius, is_moved).margins(birth, death)
    standing = margins > 1
    counts = (times * math.log(len(cloud)) + 1 for times in (_MODEST, _GENEROUS))
    joining = [np.quantile(_reaches(job, cloud, count), _JOINED_SHARE) for count in counts]
    modest, generous = np.maximum(np.add(joining, radius), _RADII_IN_EPS * radius)
    if radius:
        # In many dimensions the radius is nearly the cloud's own width, so it is no guide.
        k = min(round(_GENEROUS * math.log(len(distances))), len(distances) - 1)
        modest = min(modest, np.quantile(np.partition(distances, k)[:, k], _JOINED_SHARE))
    lasting = standing | ((birth <= generous) & (death > np.maximum(_LASTING * birth, modest)))
    least = min(modest, death[standing].min(initial=math.inf) / _PLAIN)
    # A surface is riddled with chance holes, which must be filled or they would cut its cells.
    most = min(modest, death[margins > TOLERANCE].min(initial=math.inf) / _VISIBLE)
    filled = min(_SLACK * death[~standing].max(initial=0), most)
    eps = max(least, filled, _SLACK * birth[lasting].max(initial=0))
    # Among few rows, a piece that is too small for a node need not be joined.
    fewest = 1 if radius or len(cloud) < LEAST_ROWS else _LEAST_PIECE
    for merge in np.sort(merges[(eps < merges) & (merges <= generous)])[::-1]:
        before, after = (
            np.bincount(_pieces(joined)) for joined in (distances < merge, distances <= merge)
        )
        if np.sum(before >= fewest) != np.sum(after >= fewest):
            eps = _SLACK * merge
            break
    return float(eps), int(standing.sum()), int(lasting.sum())


def _pieces(adjacent: NDArray[np.bool_]) -> Ints:
    """For each site, the first one that it is connected to."""
    src, dst = np.nonzero(adjacent)
    labels = np.arange(len(adjacent))
    while np.any(labels[src] != labels[dst]):
        np.minimum.at(labels, src, labels[dst])
        labels = labels[labels]
    return labels


def _shortest_ways(steps: Floats, start: int) -> Floats:
    """Dijkstra's algorithm on a connected graph."""
    ways, is_open = np.array(steps[start]), np.ones(len(steps), bool)
    for _ in steps:
        site = np.where(is_open, ways, math.inf).argmin()
        is_open[site] = False
        np.minimum(ways, ways[site] + steps[site], out=ways)
    return ways


def _width(distances: Floats, ways: Floats, eps: float) -> float:
    """How wide the usual cut across the shape is."""
    slabs = np.floor(ways / (eps or 1))
    cuts = _pieces((distances <= eps) & (slabs == slabs[:, None]))
    return float(np.quantile(np.where(cuts == cuts[:, None], distances, 0).max(axis=1), 0.75))
