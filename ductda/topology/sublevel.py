"""The barcode of values on a graph: a vertex enters at its value, a clique with its last vertex."""

import math
import sys
from dataclasses import replace

import numpy as np

from ductda.engine.columns import numpy_values
from ductda.errors import InputError
from ductda.geometry.search.edges import plan_edges
from ductda.geometry.values import Valued
from ductda.kernels.homology import BYTES_PER_VERTEX, Bars, HomologyOptions, flag_barcode
from ductda.kernels.job import Floats, Ints, Job
from ductda.runtime.result import Lines, Result, Summary
from ductda.runtime.run import Run
from ductda.topology.barcode import Barcode
from ductda.topology.complex import describe_graph
from ductda.topology.filtration import Filtration
from ductda.topology.persistence.flag import find_edges_for_kernel
from ductda.topology.persistence.reduction import Reduction, advice_for, fetch_sorted, run_reduction

PLACES = ("birth_id", "death_id")


class Levels(Summary):
    superlevel: bool
    value: str | None = None

    def lines(self) -> Lines:
        yield "value", self.value
        yield (
            "filtration",
            "from high to low values" if self.superlevel else "from low to high values",
        )


def barcode_of_values(
    run: Run, graph: Valued, eps: float, superlevel: bool, options: HomologyOptions
) -> Barcode:
    """The graph joins the vertices that are within eps."""
    engine, vertices, search = run.engine, graph.space.vertices, plan_edges(run, graph.space, eps)
    filtration = Filtration(
        vertices, eps, Result([Levels(superlevel, graph.name)]) + search.described, []
    )
    advice = advice_for(filtration)
    edges, points, counts = find_edges_for_kernel(run, search, advice, options.homology)
    with run.phase("rank"):
        shape = {"grouped": vertices.group_column is not None, "superlevel": superlevel}
        signed = engine.sql("values/3_levels", vertex_values=graph.values, **shape)
        ranked = engine.rank("levels", signed, ["group_number", "level", "vertex"], "place")
        ranked = engine.keep_input("levels", ranked)

    def reduce(bounds: Ints, groups: slice) -> Bars:
        start, stop = int(bounds[0]), int(bounds[-1])
        part = {"levels": ranked, "start": start, "stop": stop}
        with run.phase("rank"):
            entering = engine.fetch(engine.sql("values/4_vertices", **part))
            vertex, level = numpy_values(entering["vertex"]), numpy_values(entering["level"])
            columns = np.empty((3, counts[groups].sum()), np.int32)
            query = engine.sql("values/5_edges", edges=edges, infinity=math.inf, **part)
            ends = columns[:, : fetch_sorted(engine, query, list(columns), None, start)]
        with run.phase("reduction"):
            bars = run.resources.compute(
                lambda job: _bars(job, ends, vertex - start, level, bounds - start, options),
                advice,
                held=20 * ends.shape[1] + (stop - start) * BYTES_PER_VERTEX,
            )
        return bars._replace(birth=bars.birth + start, death=bars.death + start)

    described = describe_graph(engine, vertices, edges)
    reduction = Reduction(points, points + counts, reduce, described, edges)
    found = run_reduction(run, filtration, reduction, options)
    if not any(found.counts):
        never = "-inf" if superlevel else "inf"
        raise InputError(f"every value of {graph.name!r} is {never}, so no row enters")
    tables = {"bars": found.bars, "levels": ranked}
    with run.phase("output"):
        query = engine.sql("values/6_bars", infinity=math.inf, cycles=found.has_cycles, **tables)
        bars = engine.keep("bars", query)
    return replace(found, bars=bars, eps=math.inf, places=PLACES, is_negated=superlevel)


def _bars(
    job: Job, graph: Ints, vertex: Ints, level: Floats, bounds: Ints, options: HomologyOptions
) -> Bars:
    """Births and deaths are places in the order of entry, which `vertex` and `level` follow."""
    from ductda.kernels.homology.elder import with_vertex_values

    src, dst, last = graph
    order = np.argsort(level, kind="stable")
    ascending = _made_distinct(level[order])
    key, of_vertex = np.empty((2, len(level)))
    key[order] = ascending
    of_vertex[vertex] = np.where(level < math.inf, key, math.inf)
    edges = src, dst, key[last], bounds
    bars = with_vertex_values(job, flag_barcode(job, *edges, options), of_vertex, *edges)
    # An infinite death is found past the last key.
    places, levels = np.append(order, math.inf), np.append(level[order], math.inf)
    born, dead = np.searchsorted(ascending, bars.birth), np.searchsorted(ascending, bars.death)
    kept = levels[born] < levels[dead]
    bars = bars._replace(birth=places[born], death=places[dead])
    corners = np.repeat(kept, bars.cycle_size * (bars.dim + 1))
    return Bars._make([*(column[kept] for column in bars[:-1]), bars.cycle_vertices[corners]])


def _made_distinct(ascending: Floats) -> Floats:
    """Finite numbers that rise strictly, each as close to its own as a float can be.

    Such a number names its vertex, and the longest bars, which get cycles, stay the longest.
    """
    most = sys.float_info.max / 4
    bits = np.clip(ascending, -most, most).view(np.int64)
    # A float is a sign and a magnitude. As a signed integer, the next float is one more.
    steps = np.where(bits < 0, -(bits & (2**63 - 1)), bits) - np.arange(len(bits))
    steps = np.maximum.accumulate(steps) + np.arange(len(bits))
    return np.copysign(np.abs(steps).view(np.float64), steps)
