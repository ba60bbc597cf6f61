"""From sites to nodes and links: emit under each cell, join, and take the components."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ductda.engine.base import Table
from ductda.engine.columns import numpy_values
from ductda.geometry.space import Space
from ductda.kernels.homology import BYTES_PER_EDGE, BYTES_PER_VERTEX, HomologyOptions, flag_barcode
from ductda.runtime.resources import Needs
from ductda.runtime.run import Run
from ductda.tools.mapper.cover import Intervals
from ductda.tools.mapper.linkage import Sites, components

_ADVICE = "a larger --eps, a smaller --overlap or fewer --intervals"
_BYTES_PER_MEMBER = 40
# A loose end is noise if it has fewer rows than this share of the mean cell, or than these few.
_LOOSE_SHARE, _LOOSE_ROWS, _LOOSE_SHARE_OF_ALL = 0.04, 5, 0.02


@dataclass(frozen=True)
class Nerve:
    members: Table
    """Columns: node, vertex."""
    nodes: Table
    """Columns: node, size, interval_1, low_1 and high_1, and the last three for a second lens."""
    links: Table
    """Columns: src < dst, shared."""
    betti: list[int]
    rows: int
    """How many are in some node."""


def build_nerve(
    run: Run, space: Space, sites: Sites, cover: Sequence[Intervals], min_size: int, tidies: bool
) -> Nerve:
    """With `tidies`, it leaves out the nodes that add nothing, and the tiny loose ends."""
    engine, lenses = run.engine, [f"lens_{at}" for at in range(1, len(cover) + 1)]

    def store(name: str, **values: object) -> Table:
        return engine.store(name.partition("_")[2], engine.sql(f"mapper/{name}", **values))

    with run.phase("nodes"):
        pieces = store("6_pieces", rows=sites.rows, lenses=lenses)
        emitting = engine.sql("mapper/7_emit", pieces=pieces, cover=cover)
        count = sites.rows.rows * math.prod(min(2 * one.half, one.count) for one in cover)
        needs = Needs(
            tables=count * _BYTES_PER_MEMBER,
            arrow=count * (4 + space.vertices.id_bytes),
            parquet=count * 8,
            text=count * (8 + space.vertices.id_length),
        )
        run.resources.require(needs, f"about {count:,.0f} places of rows in nodes", _ADVICE)
        emitted = engine.store("emitted", emitting)
        distinct = engine.sql("mapper/7_units", emitted=emitted)
        units = engine.rank("units", distinct, ["cell", "site"], "vertex")
        vertices = replace(space.vertices, table=units, count=units.rows)
        labels = components(run, vertices, store("8_cell_edges", units=units, edges=sites.edges))
        if sites.settle and (edges := sites.settle(units, labels)).rows > sites.edges.rows:
            labels = components(run, vertices, store("8_cell_edges", units=units, edges=edges))
        parts = store("8_parts", emitted=emitted, units=units, labels=labels)
        found = store("9_nodes", parts=parts, lenses=lenses, least=min_size)
        shared = store("9_links", parts=parts)
        if tidies:
            found = store("9_needed", nodes=found, links=shared)
            least = min(_LOOSE_ROWS, _LOOSE_SHARE_OF_ALL * sites.rows.rows)
            found = store("9_attached", nodes=found, links=shared, least=least, share=_LOOSE_SHARE)
        numbered = engine.rank("numbered", found, ["cell", "first_row"], "node")
        nodes = store("10_nodes", nodes=numbered, cover=cover)
        links = store("10_links", nodes=numbered, links=shared)
        members = store("10_members", rows=sites.rows, parts=parts, nodes=numbered)
        rows = engine.row(engine.sql("mapper/10_count", parts=parts, nodes=numbered))["total"]
    with run.phase("betti"):
        betti = _betti(run, nodes.rows, links)
    keep = engine.keep_input
    return Nerve(
        keep("members", members), keep("nodes", nodes), keep("links", links), betti, int(rows)
    )


def _betti(run: Run, nodes: int, links: Table) -> list[int]:
    """The pieces and the loops of the graph, once its triangles are filled."""
    if not links.rows:
        return [nodes, 0]
    needs = Needs(kernel=nodes * BYTES_PER_VERTEX + links.rows * BYTES_PER_EDGE)
    run.resources.require(needs, f"{nodes:,} nodes with {links.rows:,} links", _ADVICE)
    ends = run.engine.fetch(run.engine.sql("output/all_rows", rows=links))
    src, dst, bounds = numpy_values(ends["src"]), numpy_values(ends["dst"]), np.array([0, nodes])
    options = HomologyOptions(1, only_alive=True)
    bars = run.resources.compute(
        lambda job: flag_barcode(job, src, dst, np.ones(len(src)), bounds, options), _ADVICE
    )
    return list(map(int, np.bincount(bars.dim[np.isinf(bars.death)], minlength=2)))
