"""The `neighbours` and `clusters` commands."""

from typing import Annotated

from ductda.commands.complexes import Against
from ductda.commands.declaring import command
from ductda.commands.shared import Data
from ductda.engine.base import Query
from ductda.geometry.distances import read_geometry
from ductda.geometry.search.nearest import BYTES_PER_NEIGHBOUR, find_neighbours
from ductda.geometry.two_tables import read_two_tables, split_space
from ductda.geometry.vertices import Vertices, in_ids
from ductda.io.options import InputOptions
from ductda.options import By, Count, Option
from ductda.runtime.resources import Needs
from ductda.runtime.result import Lines, Preview, Result, Summary
from ductda.runtime.run import Run
from ductda.runtime.text import as_text
from ductda.tools.clusters.density import find_clusters
from ductda.tools.clusters.units import in_fitting_frame

_SHOWN_ROWS, _SHOWN_SIZES = 10, 10


class NeighbourCount(Summary):
    neighbours: int
    k: int

    def lines(self) -> Lines:
        yield "pairs", f"{self.neighbours:,} (each row with at most its {self.k:,} nearest)"


class ClusterCounts(Summary):
    clusters: int
    sizes: list[int]
    strays: int
    prepared: list[str] | None = None

    def lines(self) -> Lines:
        yield "clusters", self.clusters
        more = ", ..." if self.clusters > len(self.sizes) else ""
        yield "sizes", as_text(self.sizes) + more if self.sizes else None
        yield "strays", self.strays
        for at, step in enumerate(self.prepared or []):
            yield "" if at else "prepared", step
        if self.prepared:
            yield "", "to measure the columns as given, add --metric euclidean"


@command(example="ductda neighbours points.csv -k 10 -o neighbours.parquet", without=["plan"])
def neighbours(
    run: Run,
    data: Data,
    k: Annotated[
        int, Option("How many neighbours each row gets.", Count(least=1), short="-k")
    ] = 15,
    *,
    against: Against = None,
    by: By = None,
    reading: InputOptions,
) -> Result:
    """Find the k nearest rows of each row, exactly.

    The result has the columns id, neighbour, rank (0 for the nearest) and distance. Equally near
    rows are ranked by id, and a row is never its own neighbour.
    """
    engine, queries = run.engine, None
    if against is None:
        space = read_geometry(run, data, reading, by)
    else:
        queries, space = split_space(engine, read_two_tables(run, data, against, reading, by))
    first, second = space.vertices.sides or (space.vertices, space.vertices)
    first.check_group_column(("id", "neighbour", "rank", "distance"))
    if not reading.gives_distances:
        _check_result_fits(run, first, second, k)
    found = engine.keep_input("neighbours", find_neighbours(run, space, k, queries))
    split = first.count if queries else 0
    rows = engine.sql("neighbours/8_ids", found=found, first=first, second=second, split=split)
    preview = _first_rows(run, first, rows, found.rows, "rank")
    summary = [NeighbourCount(found.rows, k)]
    # The compiled search stays loaded, so DuckDB must not take its memory back.
    with run.phase("output"), run.resources.beside_queries():
        if run.wants_rows:
            run.deliver(rows)
    return Result(summary, {"neighbours": rows}, None, preview) + space.described


@command(example="ductda clusters points.csv -o clusters.csv", without=["plan"])
def clusters(
    run: Run,
    data: Data,
    *,
    min_size: Annotated[
        int | None,
        Option(
            "The fewest rows in a cluster. Default: 16, or fewer in a small table.", Count(least=2)
        ),
    ] = None,
    by: By = None,
    reading: InputOptions,
) -> Result:
    """Group the rows by density, with no scale to choose.

    The result has the columns id and cluster. Clusters are numbered from 0, the largest first, and
    a stray row has none. Where the data call for it, columns in different units are first evened
    out, unless --metric names the distance.
    """
    space = read_geometry(run, data, reading, by)
    vertices = space.vertices
    vertices.check_group_column(("id", "cluster"))
    framed, steps = in_fitting_frame(run, space, reading)
    found = find_clusters(run, framed, min_size)
    labels = run.engine.keep_input("clusters", found.labels)
    rows = in_ids(run.engine, vertices, labels, {"vertex": "id"}, ["cluster"])
    sizes = found.sizes[:_SHOWN_SIZES]
    summary = [ClusterCounts(len(found.sizes), sizes, found.strays, steps or None)]
    preview = _first_rows(run, vertices, rows, labels.rows)
    return Result(summary, {"clusters": rows}, rows, preview) + space.described


def _check_result_fits(run: Run, first: Vertices, second: Vertices, k: int) -> None:
    count = first.count * min(k, second.count // second.group_count)
    needs = Needs(
        tables=count * BYTES_PER_NEIGHBOUR,
        arrow=count * (first.id_bytes + second.id_bytes + first.group_bytes + 12),
        parquet=count * BYTES_PER_NEIGHBOUR,
        text=count * (first.id_length + second.id_length + first.group_bytes + 26),
    )
    run.resources.require(needs, f"about {count:,} neighbours", "a smaller -k")


def _first_rows(run: Run, vertices: Vertices, rows: Query, total: int, *then: str) -> Preview:
    order = [*vertices.key_names.values(), *then]
    query = run.engine.sql("output/first_rows", rows=rows, order=order, most=_SHOWN_ROWS)
    return Preview(lambda: run.engine.fetch(query), total)
