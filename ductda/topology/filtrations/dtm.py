"""The DTM filtration (Anai and others): Rips, with points entering later where they are sparse."""

from dataclasses import replace

from ductda.engine.base import Query, Relation
from ductda.engine.deferred import Deferred
from ductda.errors import InputError
from ductda.geometry.distances import Distances
from ductda.geometry.search.edges import EpsSummary, plan_edges
from ductda.geometry.search.nearest import find_neighbours
from ductda.geometry.space import Space
from ductda.io.options import InputOptions
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run
from ductda.topology.filtration import FiltrationOptions, FlagFiltration


class DtmSummary(Summary):
    dtm: int


def check(options: FiltrationOptions, reading: InputOptions) -> None:
    if options.complex != "rips":
        raise InputError(f"--dtm weights the Rips complex; leave out --complex {options.complex}")
    for name in ("sparse", "landmarks"):
        if getattr(options, name) is not None:
            raise InputError(f"--dtm needs every point; leave out --{name}, and give --eps")


def build(run: Run, space: Space | Distances, options: FiltrationOptions) -> FlagFiltration:
    engine, vertices, eps, k = run.engine, space.vertices, options.eps, options.dtm
    assert k
    if k > vertices.count:
        raise InputError(f"--dtm must be at most the number of points, {vertices.count:,}; got {k}")
    found = find_neighbours(run, space, k - 1)
    with run.phase("neighbours"):
        query = engine.sql("dtm/1_values", found=found, vertices=vertices.table)
        values = engine.keep_input("vertex_values", engine.store("vertex_values", query))
        engine.drop(found)
        ends = engine.row(engine.sql("dtm/least_value", vertex_values=values))

    def weigh(edges: Relation) -> Query:
        return engine.sql("dtm/2_edges", edges=edges, vertex_values=values, eps=eps)

    # No edge enters before its length plus the least value. The margin covers rounding.
    plain = plan_edges(run, space, max(eps * (1 + 1e-12) - ends["least_value"], 0.0))
    edges = plain.edges
    if isinstance(edges, Deferred):
        edges = Deferred(weigh(edges.stand_in), lambda: engine.for_each_row(plain.edges, weigh))
    else:
        edges = engine.for_each_row(edges, weigh)
    search = replace(plain, edges=edges, among=lambda share: weigh(plain.among(share)))
    described = Result([DtmSummary(k), EpsSummary(eps)]) + plain.described
    return FlagFiltration(vertices, eps, described, [], search, vertex_values=values)
