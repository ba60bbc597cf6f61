# Written by scripts/write_stubs.py from the signatures in ductda/commands.
import os
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa


def degrees(
    data: Any, *, directed: bool = False, multigraph: bool = False, id: str | int | None = None,
    columns: str | Sequence[str | int] | None = None, where: str | None = None,
    kind: str | None = None, absolute: bool = False, layout: str | None = None,
    metric: str | None = None, period: str | float | Sequence[float] | None = None,
    standardize: bool = False, plan: str = 'auto', delimiter: str | None = None,
    decimal: str | None = None, header: bool | str | None = None, skip: int = 0,
    encoding: str | None = None, sheet: str | None = None, eps: float | None = None,
    vertices: Any = None, vertex_where: str | None = None, by: str | int | None = None,
    partition: str | None = None, parts: int = 16, output: str | os.PathLike[str] | None = None,
    db: Any = None, name: str = 'ductda', replace: bool = False, fetch: str | None = None,
    quiet: bool = False, show_sql: bool = False, memory: str | int | None = None,
    threads: int | None = None, temp_dir: Any = None, temp_limit: str | int | None = None,
    engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Count the edges at each vertex.

    The result has the columns id and degree; if directed, also in_degree and out_degree.
    """

def components(
    data: Any, *, multigraph: bool = False, id: str | int | None = None,
    columns: str | Sequence[str | int] | None = None, where: str | None = None,
    kind: str | None = None, absolute: bool = False, layout: str | None = None,
    metric: str | None = None, period: str | float | Sequence[float] | None = None,
    standardize: bool = False, plan: str = 'auto', delimiter: str | None = None,
    decimal: str | None = None, header: bool | str | None = None, skip: int = 0,
    encoding: str | None = None, sheet: str | None = None, eps: float | None = None,
    vertices: Any = None, vertex_where: str | None = None, by: str | int | None = None,
    partition: str | None = None, parts: int = 16, output: str | os.PathLike[str] | None = None,
    db: Any = None, name: str = 'ductda', replace: bool = False, fetch: str | None = None,
    quiet: bool = False, show_sql: bool = False, memory: str | int | None = None,
    threads: int | None = None, temp_dir: Any = None, temp_limit: str | int | None = None,
    engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Find the connected components, whatever the edges' directions.

    The result has the columns id and component. A component is named by its smallest id.
    """

def strong_components(
    data: Any, *, multigraph: bool = False, max_iterations: int = 10000,
    id: str | int | None = None, columns: str | Sequence[str | int] | None = None,
    where: str | None = None, kind: str | None = None, layout: str | None = None,
    delimiter: str | None = None, decimal: str | None = None, header: bool | str | None = None,
    skip: int = 0, encoding: str | None = None, sheet: str | None = None, vertices: Any = None,
    vertex_where: str | None = None, by: str | int | None = None, partition: str | None = None,
    parts: int = 16, output: str | os.PathLike[str] | None = None, db: Any = None,
    name: str = 'ductda', replace: bool = False, fetch: str | None = None, quiet: bool = False,
    show_sql: bool = False, memory: str | int | None = None, threads: int | None = None,
    temp_dir: Any = None, temp_limit: str | int | None = None, engine: str | None = None,
    master: str | None = None
) -> pa.Table:
    """Find the sets of vertices that all reach each other along directed edges.

    The result has the columns id and component. A component is named by its smallest id.
    """

def triangles(
    data: Any, *, directed: bool = False, id: str | int | None = None,
    columns: str | Sequence[str | int] | None = None, where: str | None = None,
    kind: str | None = None, absolute: bool = False, layout: str | None = None,
    metric: str | None = None, period: str | float | Sequence[float] | None = None,
    standardize: bool = False, plan: str = 'auto', delimiter: str | None = None,
    decimal: str | None = None, header: bool | str | None = None, skip: int = 0,
    encoding: str | None = None, sheet: str | None = None, eps: float | None = None,
    vertices: Any = None, vertex_where: str | None = None, by: str | int | None = None,
    partition: str | None = None, parts: int = 16, output: str | os.PathLike[str] | None = None,
    db: Any = None, name: str = 'ductda', replace: bool = False, fetch: str | None = None,
    quiet: bool = False, show_sql: bool = False, memory: str | int | None = None,
    threads: int | None = None, temp_dir: Any = None, temp_limit: str | int | None = None,
    engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Count the triangles at each vertex, and how nearly its neighbours form a clique.

    The result has the columns id, triangles and clustering.
    """

def pagerank(
    data: Any, *, directed: bool = False, multigraph: bool = False, damping: float = 0.85,
    iterations: int | None = None, tolerance: float | None = None, max_iterations: int = 10000,
    sources: Any = None, weight: str | int | None = None, id: str | int | None = None,
    columns: str | Sequence[str | int] | None = None, where: str | None = None,
    kind: str | None = None, absolute: bool = False, layout: str | None = None,
    metric: str | None = None, period: str | float | Sequence[float] | None = None,
    standardize: bool = False, plan: str = 'auto', delimiter: str | None = None,
    decimal: str | None = None, header: bool | str | None = None, skip: int = 0,
    encoding: str | None = None, sheet: str | None = None, eps: float | None = None,
    vertices: Any = None, vertex_where: str | None = None, by: str | int | None = None,
    partition: str | None = None, parts: int = 16, output: str | os.PathLike[str] | None = None,
    db: Any = None, name: str = 'ductda', replace: bool = False, fetch: str | None = None,
    quiet: bool = False, show_sql: bool = False, memory: str | int | None = None,
    threads: int | None = None, temp_dir: Any = None, temp_limit: str | int | None = None,
    engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Rank the vertices by the time that a random walk spends at each.

    The result has the columns id and pagerank, which sums to 1.
    """

def communities(
    data: Any, *, directed: bool = False, multigraph: bool = False, method: str = 'louvain',
    weight: str | int | None = None, seed: int = 0, iterations: int | None = None,
    count: int | None = None, max_iterations: int = 10000, id: str | int | None = None,
    columns: str | Sequence[str | int] | None = None, where: str | None = None,
    kind: str | None = None, absolute: bool = False, layout: str | None = None,
    metric: str | None = None, period: str | float | Sequence[float] | None = None,
    standardize: bool = False, plan: str = 'auto', delimiter: str | None = None,
    decimal: str | None = None, header: bool | str | None = None, skip: int = 0,
    encoding: str | None = None, sheet: str | None = None, eps: float | None = None,
    vertices: Any = None, vertex_where: str | None = None, by: str | int | None = None,
    partition: str | None = None, parts: int = 16, output: str | os.PathLike[str] | None = None,
    db: Any = None, name: str = 'ductda', replace: bool = False, fetch: str | None = None,
    quiet: bool = False, show_sql: bool = False, memory: str | int | None = None,
    threads: int | None = None, temp_dir: Any = None, temp_limit: str | int | None = None,
    engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Find sets of vertices with more edges among them than to the rest.

    The result has the columns id and community. A community is named by one of the ids.
    """

def partition(
    data: Any, *, parts: int = 16, strategy: str = '2d', directed: bool = False,
    multigraph: bool = False, id: str | int | None = None,
    columns: str | Sequence[str | int] | None = None, where: str | None = None,
    kind: str | None = None, absolute: bool = False, layout: str | None = None,
    metric: str | None = None, period: str | float | Sequence[float] | None = None,
    standardize: bool = False, plan: str = 'auto', delimiter: str | None = None,
    decimal: str | None = None, header: bool | str | None = None, skip: int = 0,
    encoding: str | None = None, sheet: str | None = None, eps: float | None = None,
    vertices: Any = None, vertex_where: str | None = None, by: str | int | None = None,
    output: str | os.PathLike[str] | None = None, db: Any = None, name: str = 'ductda',
    replace: bool = False, fetch: str | None = None, quiet: bool = False, show_sql: bool = False,
    memory: str | int | None = None, threads: int | None = None, temp_dir: Any = None,
    temp_limit: str | int | None = None, engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Divide the edges into parts, and report how even they are and how many vertices repeat.

    The result has the columns src, dst and part, from 0.
    """

def aggregate_messages(
    data: Any, *, send: str | None = None, send_back: str | None = None, merge: str,
    directed: bool = False, multigraph: bool = False, weight: str | int | None = None,
    weighted: bool = False, id: str | int | None = None,
    columns: str | Sequence[str | int] | None = None, where: str | None = None,
    kind: str | None = None, absolute: bool = False, layout: str | None = None,
    metric: str | None = None, period: str | float | Sequence[float] | None = None,
    standardize: bool = False, plan: str = 'auto', delimiter: str | None = None,
    decimal: str | None = None, header: bool | str | None = None, skip: int = 0,
    encoding: str | None = None, sheet: str | None = None, eps: float | None = None,
    vertices: Any = None, vertex_where: str | None = None, by: str | int | None = None,
    partition: str | None = None, parts: int = 16, output: str | os.PathLike[str] | None = None,
    db: Any = None, name: str = 'ductda', replace: bool = False, fetch: str | None = None,
    quiet: bool = False, show_sql: bool = False, memory: str | int | None = None,
    threads: int | None = None, temp_dir: Any = None, temp_limit: str | int | None = None,
    engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Send a message along each edge, and merge those that each vertex gets.

    The result has the columns id and message, for each vertex that gets one.
    """

def pregel(
    data: Any, *, initial: str, send: str | None = None, send_back: str | None = None, merge: str,
    update: str, iterations: int | None = None, max_iterations: int = 10000, directed: bool = False,
    multigraph: bool = False, weight: str | int | None = None, weighted: bool = False,
    id: str | int | None = None, columns: str | Sequence[str | int] | None = None,
    where: str | None = None, kind: str | None = None, absolute: bool = False,
    layout: str | None = None, metric: str | None = None,
    period: str | float | Sequence[float] | None = None, standardize: bool = False,
    plan: str = 'auto', delimiter: str | None = None, decimal: str | None = None,
    header: bool | str | None = None, skip: int = 0, encoding: str | None = None,
    sheet: str | None = None, eps: float | None = None, vertices: Any = None,
    vertex_where: str | None = None, by: str | int | None = None, partition: str | None = None,
    parts: int = 16, output: str | os.PathLike[str] | None = None, db: Any = None,
    name: str = 'ductda', replace: bool = False, fetch: str | None = None, quiet: bool = False,
    show_sql: bool = False, memory: str | int | None = None, threads: int | None = None,
    temp_dir: Any = None, temp_limit: str | int | None = None, engine: str | None = None,
    master: str | None = None
) -> pa.Table:
    """Send messages and update each vertex's state in rounds, until no state changes.

    The result has the columns id and state.
    """

def distances(
    data: Any, sources: Any, *, directed: bool = False, multigraph: bool = False,
    weighted: bool = False, hops: bool = False, paths: bool = False, max_iterations: int = 10000,
    id: str | int | None = None, columns: str | Sequence[str | int] | None = None,
    where: str | None = None, kind: str | None = None, absolute: bool = False,
    layout: str | None = None, metric: str | None = None,
    period: str | float | Sequence[float] | None = None, standardize: bool = False,
    plan: str = 'auto', delimiter: str | None = None, decimal: str | None = None,
    header: bool | str | None = None, skip: int = 0, encoding: str | None = None,
    sheet: str | None = None, eps: float | None = None, vertices: Any = None,
    vertex_where: str | None = None, by: str | int | None = None, partition: str | None = None,
    parts: int = 16, output: str | os.PathLike[str] | None = None, db: Any = None,
    name: str = 'ductda', replace: bool = False, fetch: str | None = None, quiet: bool = False,
    show_sql: bool = False, memory: str | int | None = None, threads: int | None = None,
    temp_dir: Any = None, temp_limit: str | int | None = None, engine: str | None = None,
    master: str | None = None
) -> pa.Table:
    """Measure the shortest path from each source to each vertex, in hops or by length.

    The result has the columns source, id and distance, which is infinite where there is no path.
    With paths, it also has via.
    """

def betweenness(
    data: Any, *, of: str = 'edges', directed: bool = False, multigraph: bool = False,
    weighted: bool = False, hops: bool = False, samples: int | None = None, seed: int = 0,
    max_iterations: int = 10000, id: str | int | None = None,
    columns: str | Sequence[str | int] | None = None, where: str | None = None,
    kind: str | None = None, absolute: bool = False, layout: str | None = None,
    metric: str | None = None, period: str | float | Sequence[float] | None = None,
    standardize: bool = False, plan: str = 'auto', delimiter: str | None = None,
    decimal: str | None = None, header: bool | str | None = None, skip: int = 0,
    encoding: str | None = None, sheet: str | None = None, eps: float | None = None,
    vertices: Any = None, vertex_where: str | None = None, by: str | int | None = None,
    partition: str | None = None, parts: int = 16, output: str | os.PathLike[str] | None = None,
    db: Any = None, name: str = 'ductda', replace: bool = False, fetch: str | None = None,
    quiet: bool = False, show_sql: bool = False, memory: str | int | None = None,
    threads: int | None = None, temp_dir: Any = None, temp_limit: str | int | None = None,
    engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Count the shortest paths that cross each edge or vertex, in hops or by length.

    The result has the columns src, dst and betweenness; for vertices, id and betweenness. Tied
    paths count as fractions of one.
    """

def svdpp(
    data: Any, *, rating: str | int = 3, predict: Any = None, factors: int = 8,
    iterations: int = 30, regularization: float = 3.0, seed: int = 0, id: str | int | None = None,
    columns: str | Sequence[str | int] | None = None, where: str | None = None,
    kind: str | None = None, layout: str | None = None, delimiter: str | None = None,
    decimal: str | None = None, header: bool | str | None = None, skip: int = 0,
    encoding: str | None = None, sheet: str | None = None, vertices: Any = None,
    vertex_where: str | None = None, output: str | os.PathLike[str] | None = None, db: Any = None,
    name: str = 'ductda', replace: bool = False, fetch: str | None = None, quiet: bool = False,
    show_sql: bool = False, memory: str | int | None = None, threads: int | None = None,
    temp_dir: Any = None, temp_limit: str | int | None = None, engine: str | None = None,
    master: str | None = None
) -> pa.Table:
    """Learn from rows of user, item and rating, and predict ratings.

    The result has the columns src (the user), dst (the item) and prediction.
    """
