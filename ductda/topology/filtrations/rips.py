"""The Vietoris-Rips filtration: each clique enters with its longest edge."""

import math

from ductda.errors import InputError
from ductda.geometry.distances import Distances
from ductda.geometry.landmarks import choose_landmarks
from ductda.geometry.search.dense import plan_all_pairs, skips_search
from ductda.geometry.search.edges import plan_edges
from ductda.geometry.space import Space
from ductda.io.options import InputOptions
from ductda.runtime.run import Run
from ductda.topology.filtration import FiltrationOptions, FlagFiltration
from ductda.topology.filtrations import alpha
from ductda.topology.filtrations.sparse import build_sparse


def check(options: FiltrationOptions, reading: InputOptions) -> None:
    if options.sparse is None:
        return
    if options.landmarks is not None:
        raise InputError("--sparse and --landmarks are two ways to thin a cloud; give one of them")
    if reading.gives_distances:
        raise InputError(f"--sparse needs points, not --kind {reading.kind}; try --landmarks")
    if reading.metric == "cosine":
        raise InputError("--sparse needs the triangle inequality; use --metric angular, not cosine")
    if reading.metric == "correlation":
        raise InputError("--sparse needs the triangle inequality, which correlation lacks")


def build(run: Run, space: Space | Distances, options: FiltrationOptions) -> FlagFiltration:
    if options.sparse is not None and isinstance(space, Space):
        return build_sparse(run, space, options.eps, options.sparse, options.seed)
    if options.landmarks is not None:
        space = choose_landmarks(run, space, options.landmarks, options.seed, options.eps)
    points = space if isinstance(space, Space) else None
    if points and options.for_barcode and skips_search(run, points, options.eps):
        search = plan_all_pairs(run, points, options.eps)
    else:
        search = plan_edges(run, space, options.eps)
    sparse = "--sparse 0.5 or " if isinstance(space, Space) else ""
    smaller = [f"{sparse}--landmarks N, for a bounded error"]
    if options.eps == math.inf and options.landmarks is None and alpha.suits(space):
        smaller.insert(0, alpha.OFFER)
    return FlagFiltration(
        space.vertices, options.eps, search.described, smaller, search, None, not points, points
    )
