"""The `mapper` command."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated

from ductda.commands.declaring import command
from ductda.commands.shared import Data, Seed
from ductda.io.options import InputOptions
from ductda.options import DISTANCE, Count, Number, Option, OutputFile
from ductda.reporting.mapper_excerpt import mapper_excerpt
from ductda.reporting.page.file import Page
from ductda.reporting.page.mapper_page import render_mapper
from ductda.runtime.result import Lines, Preview, Result, Summary
from ductda.runtime.run import Run
from ductda.runtime.text import as_text
from ductda.tools.mapper.building import Settings, build_graph
from ductda.tools.mapper.cover import DEFAULT_OVERLAP, MOST_OVERLAP, Counts
from ductda.tools.mapper.reading import read_lensed

_SHOWN_ROWS = 10


class GraphSummary(Summary):
    nodes: int
    links: int
    betti: list[int]
    strays: int

    def lines(self) -> Lines:
        yield from (("nodes", self.nodes), ("links", self.links))
        yield "betti", f"{as_text(self.betti)} (pieces, loops)"
        yield "strays", f"{self.strays:,} in no node" if self.strays else None


class ChoiceSummary(Summary):
    lens: list[str]
    intervals: list[int]
    overlap: float
    eps: float
    chosen: list[str]
    """Those of the four that the user did not give."""
    prepared: list[str] | None = None

    def lines(self) -> Lines:
        for name in ("lens", "intervals", "overlap", "eps"):
            yield name, as_text(getattr(self, name)) + (" (chosen)" if name in self.chosen else "")
        for at, step in enumerate(self.prepared or []):
            yield "" if at else "prepared", step


class PageSummary(Summary):
    output: str


@command(example="ductda mapper points.csv -o graph.html", writes_rows_too=True)
def mapper(
    run: Run,
    data: Data,
    lens: Annotated[
        str | int | Sequence[str | int] | None,
        Option(
            "One or two of: a column, a SQL expression, pca1, pca2, density, eccentricity, or "
            "geodesic (the default: the distance along the shape from one end).",
            "A,B",
        ),
    ] = None,
    *,
    intervals: Annotated[
        int | Sequence[int] | None,
        Option("How many intervals cover each lens. Default: chosen.", Counts("N[,M]")),
    ] = None,
    overlap: Annotated[
        float | None,
        Option(
            f"The share of an interval that the next one covers. Default: {DEFAULT_OVERLAP}.",
            Number(metavar="SHARE", most=MOST_OVERLAP),
        ),
    ] = None,
    eps: Annotated[
        float | None,
        Option(
            "In a cell, join rows at most this far apart. Default: chosen, and strays left out.",
            DISTANCE,
        ),
    ] = None,
    min_size: Annotated[int, Option("Leave out the nodes with fewer rows.", Count(least=1))] = 1,
    colour: Annotated[
        str | int | None, Option("Colour the page's nodes by this column.", "COLUMN")
    ] = None,
    output: Annotated[
        OutputFile,
        Option(
            "Draw the graph in a .html file, or write the rows to .parquet, .csv or .json.",
            "FILE",
            "-o",
        ),
    ] = None,
    seed: Seed = 0,
    reading: InputOptions,
) -> Result:
    """Sum up a table as a graph that shows its branches and loops.

    It covers a lens with overlapping intervals, splits the rows of each into connected nodes, and
    links the nodes that share a row. The result has the columns node and id; a row may be in
    several nodes. With --db, the views nodes and links hold the graph.
    """
    engine = run.engine
    page = None if output is None else run.also_writes(Page(output))
    lensed = read_lensed(run, data, reading, lens, colour)
    given = {"lens": lens, "intervals": intervals, "overlap": overlap, "eps": eps}
    counts = [intervals] if isinstance(intervals, int) else intervals
    overlap = DEFAULT_OVERLAP if overlap is None else overlap
    may_even = reading.metric is None and not reading.standardize
    graph = build_graph(run, lensed, Settings(counts, overlap, eps, min_size, seed, may_even))

    nerve, vertices = graph.nerve, lensed.space.vertices
    rows = engine.sql("mapper/11_ids", members=nerve.members, vertices=vertices)
    views = {
        "mapper": rows,
        "nodes": engine.sql("output/all_rows", rows=nerve.nodes),
        "links": engine.sql("output/all_rows", rows=nerve.links),
        "strays": engine.sql("mapper/11_strays", members=nerve.members, vertices=vertices.table),
    }
    summary: list[Summary] = [
        GraphSummary(nerve.nodes.rows, nerve.links.rows, nerve.betti, vertices.count - nerve.rows),
        ChoiceSummary(
            [*lensed.names.values()],
            [one.count for one in graph.cover],
            overlap,
            graph.eps,
            [name for name, value in given.items() if value is None],
            graph.prepared or None,
        ),
    ]
    first = engine.sql("output/first_rows", rows=rows, order=["node", "id"], most=_SHOWN_ROWS)
    preview = Preview(lambda: engine.fetch(first), nerve.members.rows)
    result = Result(summary, views, rows, preview) + lensed.space.described
    if not (page or run.resources.collects):
        return result
    with run.phase("page"):
        text = partial(render_mapper, mapper_excerpt(engine, lensed, nerve), result.summary_dict())
        if page:
            page.write(text(), run.database.scratch)
            result += Result([PageSummary(page.name)])
    return replace(result, page=text)
