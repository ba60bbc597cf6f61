# Written by scripts/write_stubs.py from the signatures in ductda/commands.
import os
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa


from ductda.errors import Error as Error
from ductda.errors import InputError as InputError
from ductda.errors import LimitError as LimitError
from ductda.workspace import Workspace as Workspace
from ductda.version import __version__ as __version__
from ductda.workspace import connect as connect
from ductda.commands.fold import fold as fold
from ductda import graph as graph
from ductda.commands.macros import macros as macros
from ductda import monoids as monoids
from ductda.reporting.notebook import plot as plot
from ductda.reporting.notebook import show as show
from ductda.runtime.result import summary as summary
from ductda.tools.mapper.conversion import to_networkx as to_networkx
from ductda.topology.conversions import to_persim as to_persim
from ductda.topology.conversions import to_simplex_tree as to_simplex_tree

__all__ = [
    'Error', 'InputError', 'LimitError', 'Workspace', '__version__', 'alpha', 'angles', 'barcode',
    'betti', 'cech', 'clusters', 'colour', 'compare', 'connect', 'coverage', 'delays', 'diverse',
    'edges', 'features', 'fold', 'graph', 'macros', 'mapper', 'merge_profiles', 'monoids',
    'neighbours', 'plot', 'profile', 'query', 'report', 'rips', 'schedule', 'show', 'summary',
    'to_networkx', 'to_persim', 'to_simplex_tree'
]

def angles(
    data: Any, loops: int | None = None, *, denoise: bool = True, eps: float | None = None,
    landmarks: int | None = None, seed: int = 0, id: str | int | None = None,
    columns: str | Sequence[str | int] | None = None, where: str | None = None,
    kind: str | None = None, absolute: bool = False, layout: str | None = None,
    metric: str | None = None, period: str | float | Sequence[float] | None = None,
    standardize: bool = False, plan: str = 'auto', delimiter: str | None = None,
    decimal: str | None = None, header: bool | str | None = None, skip: int = 0,
    encoding: str | None = None, sheet: str | None = None,
    output: str | os.PathLike[str] | None = None, db: Any = None, name: str = 'ductda',
    replace: bool = False, fetch: str | None = None, quiet: bool = False, show_sql: bool = False,
    memory: str | int | None = None, threads: int | None = None, temp_dir: Any = None,
    temp_limit: str | int | None = None, engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Give every row an angle round each loop, such as its phase in a cycle.

    The loops are those that `report` finds. The result has the columns id, loop (from 0) and angle
    (in radians, from 0 to 2π). It has no rows if no loop stands out.
    """

def colour(
    data: Any = None, *, balance: bool = False, effort: str | int = 'normal', seed: int = 0,
    part_size: int = 10000000, id: str | int | None = None,
    columns: str | Sequence[str | int] | None = None, where: str | None = None,
    kind: str | None = None, absolute: bool = False, layout: str | None = None,
    metric: str | None = None, period: str | float | Sequence[float] | None = None,
    standardize: bool = False, plan: str = 'auto', delimiter: str | None = None,
    decimal: str | None = None, header: bool | str | None = None, skip: int = 0,
    encoding: str | None = None, sheet: str | None = None, eps: float | None = None,
    vertices: Any = None, vertex_where: str | None = None, by: str | int | None = None,
    distance: int = 1, resources: bool = False, foreign_keys: bool = False,
    output: str | os.PathLike[str] | None = None, db: Any = None, name: str = 'ductda',
    replace: bool = False, fetch: str | None = None, quiet: bool = False, show_sql: bool = False,
    memory: str | int | None = None, threads: int | None = None, temp_dir: Any = None,
    temp_limit: str | int | None = None, engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Give each vertex a colour that none of its neighbours has, using few colours.

    The result has the columns id and colour, from 0.
    """

def schedule(
    data: Any = None, workers: int | None = None, *, effort: str | int = 'normal', seed: int = 0,
    part_size: int = 10000000, id: str | int | None = None,
    columns: str | Sequence[str | int] | None = None, where: str | None = None,
    kind: str | None = None, absolute: bool = False, layout: str | None = None,
    metric: str | None = None, period: str | float | Sequence[float] | None = None,
    standardize: bool = False, plan: str = 'auto', delimiter: str | None = None,
    decimal: str | None = None, header: bool | str | None = None, skip: int = 0,
    encoding: str | None = None, sheet: str | None = None, eps: float | None = None,
    vertices: Any = None, vertex_where: str | None = None, by: str | int | None = None,
    distance: int = 1, resources: bool = False, foreign_keys: bool = False,
    output: str | os.PathLike[str] | None = None, db: Any = None, name: str = 'ductda',
    replace: bool = False, fetch: str | None = None, quiet: bool = False, show_sql: bool = False,
    memory: str | int | None = None, threads: int | None = None, temp_dir: Any = None,
    temp_limit: str | int | None = None, engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Give each item a round and a worker, so that no two in conflict share a round.

    It looks for the fewest rounds, and then the fewest workers for them. The result has the columns
    id, round and worker, from 0. Rounds only avoid conflicts: with --foreign-keys they are not a
    load order, and a table may come before one that it refers to.
    """

def edges(
    data: Any, eps: float | None = None, *, against: Any = None, by: str | int | None = None,
    id: str | int | None = None, columns: str | Sequence[str | int] | None = None,
    where: str | None = None, kind: str | None = None, absolute: bool = False,
    layout: str | None = None, metric: str | None = None,
    period: str | float | Sequence[float] | None = None, standardize: bool = False,
    plan: str = 'auto', delimiter: str | None = None, decimal: str | None = None,
    header: bool | str | None = None, skip: int = 0, encoding: str | None = None,
    sheet: str | None = None, dry_run: bool = False, count_only: bool = False,
    max_simplices: int | None = None, output: str | os.PathLike[str] | None = None, db: Any = None,
    name: str = 'ductda', replace: bool = False, fetch: str | None = None, quiet: bool = False,
    show_sql: bool = False, memory: str | int | None = None, threads: int | None = None,
    temp_dir: Any = None, temp_limit: str | int | None = None, engine: str | None = None,
    master: str | None = None
) -> pa.Table:
    """Find every pair of points at most eps apart, eps included.

    The result has the columns src, dst and distance: each pair once, with src < dst. With a second
    table, src is a row of the input and dst a row of that table.
    """

def rips(
    data: Any, eps: float | None = None, max_dim: int | None = 2, *, by: str | int | None = None,
    sparse: float | None = None, landmarks: int | None = None, seed: int = 0,
    id: str | int | None = None, columns: str | Sequence[str | int] | None = None,
    where: str | None = None, kind: str | None = None, absolute: bool = False,
    layout: str | None = None, metric: str | None = None,
    period: str | float | Sequence[float] | None = None, standardize: bool = False,
    plan: str = 'auto', delimiter: str | None = None, decimal: str | None = None,
    header: bool | str | None = None, skip: int = 0, encoding: str | None = None,
    sheet: str | None = None, dry_run: bool = False, count_only: bool = False,
    max_simplices: int | None = None, output: str | os.PathLike[str] | None = None, db: Any = None,
    name: str = 'ductda', replace: bool = False, fetch: str | None = None, quiet: bool = False,
    show_sql: bool = False, memory: str | int | None = None, threads: int | None = None,
    temp_dir: Any = None, temp_limit: str | int | None = None, engine: str | None = None,
    master: str | None = None
) -> pa.Table:
    """Build the Vietoris-Rips complex: every set of points that are pairwise at most eps apart.

    The result has the columns dim, vertices (ids, ascending) and filtration (the longest edge).
    """

def cech(
    data: Any, eps: float | None = None, max_dim: int | None = 2, *, by: str | int | None = None,
    id: str | int | None = None, columns: str | Sequence[str | int] | None = None,
    where: str | None = None, kind: str | None = None, metric: str | None = None,
    standardize: bool = False, plan: str = 'auto', delimiter: str | None = None,
    decimal: str | None = None, header: bool | str | None = None, skip: int = 0,
    encoding: str | None = None, sheet: str | None = None, dry_run: bool = False,
    count_only: bool = False, max_simplices: int | None = None,
    output: str | os.PathLike[str] | None = None, db: Any = None, name: str = 'ductda',
    replace: bool = False, fetch: str | None = None, quiet: bool = False, show_sql: bool = False,
    memory: str | int | None = None, threads: int | None = None, temp_dir: Any = None,
    temp_limit: str | int | None = None, engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Build the Čech complex: every set of points that fits in a ball of diameter eps.

    The result has the columns dim, vertices (ids, ascending) and filtration (the diameter of the
    smallest such ball).
    """

def alpha(
    data: Any, eps: float | None = None, max_dim: int | None = None, *, by: str | int | None = None,
    id: str | int | None = None, columns: str | Sequence[str | int] | None = None,
    where: str | None = None, kind: str | None = None, metric: str | None = None,
    standardize: bool = False, plan: str = 'auto', delimiter: str | None = None,
    decimal: str | None = None, header: bool | str | None = None, skip: int = 0,
    encoding: str | None = None, sheet: str | None = None, dry_run: bool = False,
    count_only: bool = False, max_simplices: int | None = None,
    output: str | os.PathLike[str] | None = None, db: Any = None, name: str = 'ductda',
    replace: bool = False, fetch: str | None = None, quiet: bool = False, show_sql: bool = False,
    memory: str | int | None = None, threads: int | None = None, temp_dir: Any = None,
    temp_limit: str | int | None = None, engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Build the alpha complex: the Delaunay triangulation of points with up to three coordinates.

    The result has the columns dim, vertices (ids, ascending) and filtration (the diameter of the
    smallest ball that holds the simplex, as for cech). With no eps, every simplex is listed.
    """

def coverage(
    data: Any, fence: Any, broadcast: float, cover: float, *,
    plot: str | os.PathLike[str] | None = None, id: str | int | None = None,
    columns: str | Sequence[str | int] | None = None, where: str | None = None,
    kind: str | None = None, absolute: bool = False, layout: str | None = None,
    delimiter: str | None = None, decimal: str | None = None, header: bool | str | None = None,
    skip: int = 0, encoding: str | None = None, sheet: str | None = None,
    output: str | os.PathLike[str] | None = None, db: Any = None, name: str = 'ductda',
    replace: bool = False, fetch: str | None = None, quiet: bool = False, show_sql: bool = False,
    memory: str | int | None = None, threads: int | None = None, temp_dir: Any = None,
    temp_limit: str | int | None = None, engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Certify that sensors cover the region inside a fence, and find those that may sleep.

    The result has the columns id and needed. With no certificate, every sensor is needed, and the
    summary has the loops that stand in the way and, given coordinates, the true gaps.
    """

def delays(
    data: Any, *, order: str | int | None = None, dimension: int | None = None,
    delay: int | None = None, window: int | None = None, step: int | None = None,
    gaps: str = 'refuse', repeats: str = 'refuse', by: str | int | None = None,
    id: str | int | None = None, columns: str | Sequence[str | int] | None = None,
    where: str | None = None, delimiter: str | None = None, decimal: str | None = None,
    header: bool | str | None = None, skip: int = 0, encoding: str | None = None,
    sheet: str | None = None, output: str | os.PathLike[str] | None = None, db: Any = None,
    name: str = 'ductda', replace: bool = False, fetch: str | None = None, quiet: bool = False,
    show_sql: bool = False, memory: str | int | None = None, threads: int | None = None,
    temp_dir: Any = None, temp_limit: str | int | None = None, engine: str | None = None,
    master: str | None = None
) -> pa.Table:
    """Turn a time series into points, among which a period shows as a loop.

    A point is a sample and those that follow it by one, two, ... delays. The result has the columns
    window (if asked for), id (of the point's first row), and x_0, x_1, ... for each column x.
    """

def features(
    bars: Any, method: str = 'statistics', *, resolution: int | None = None, layers: int = 5,
    bandwidth: float | None = None, start: float | None = None, stop: float | None = None,
    cap: float | None = None, homology: int | None = None, by: str | int | None = None,
    columns: str | Sequence[str | int] | None = None, where: str | None = None,
    delimiter: str | None = None, decimal: str | None = None, header: bool | str | None = None,
    skip: int = 0, encoding: str | None = None, sheet: str | None = None,
    output: str | os.PathLike[str] | None = None, db: Any = None, name: str = 'ductda',
    replace: bool = False, fetch: str | None = None, quiet: bool = False, show_sql: bool = False,
    memory: str | int | None = None, threads: int | None = None, temp_dir: Any = None,
    temp_limit: str | int | None = None, engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Turn each group of a barcode into one row of numbers, for a classifier or a regression.

    The result has the group, then columns such as h1_length_max. A bar that never dies or is cut
    off is counted, but has no length unless --cap gives it an end.
    """

def compare(
    bars: Any, other: Any = None, *, distance: str = 'bottleneck', order: float | None = None,
    error: float = 0.0, cap: float | None = None, homology: int | None = None,
    by: str | int | None = None, columns: str | Sequence[str | int] | None = None,
    where: str | None = None, delimiter: str | None = None, decimal: str | None = None,
    header: bool | str | None = None, skip: int = 0, encoding: str | None = None,
    sheet: str | None = None, output: str | os.PathLike[str] | None = None, db: Any = None,
    name: str = 'ductda', replace: bool = False, fetch: str | None = None, quiet: bool = False,
    show_sql: bool = False, memory: str | int | None = None, threads: int | None = None,
    temp_dir: Any = None, temp_limit: str | int | None = None, engine: str | None = None,
    master: str | None = None
) -> pa.Table:
    """Measure how far apart two barcodes are, or each two groups of one.

    The result has the columns first and second (the groups, if there are any), dim and distance.
    Bars that never die or are cut off match only each other, unless --cap gives them an end.
    """

def diverse(
    data: Any, k: int | None = None, measure: str | None = None, *, by: str | int | None = None,
    category: str | int | None = None, quota: int | str | Mapping[Any, int] | None = None,
    include: Any = None, min_distance: float | None = None, whole_rows: bool = False,
    stream: bool = False, epsilon: float | None = None, coreset_size: int | None = None,
    part_size: int | None = None, effort: int = 1, seed: int = 0, id: str | int | None = None,
    columns: str | Sequence[str | int] | None = None, where: str | None = None,
    kind: str | None = None, absolute: bool = False, layout: str | None = None,
    metric: str | None = None, period: str | float | Sequence[float] | None = None,
    standardize: bool = False, delimiter: str | None = None, decimal: str | None = None,
    header: bool | str | None = None, skip: int = 0, encoding: str | None = None,
    sheet: str | None = None, output: str | os.PathLike[str] | None = None, db: Any = None,
    name: str = 'ductda', replace: bool = False, fetch: str | None = None, quiet: bool = False,
    show_sql: bool = False, memory: str | int | None = None, threads: int | None = None,
    temp_dir: Any = None, temp_limit: str | int | None = None, engine: str | None = None,
    master: str | None = None
) -> pa.Table:
    """Pick k rows that are as different from each other as possible.

    The result has the columns rank (from 0) and id. The summary gives the set's value, and an
    upper bound on the value of any other set.
    """

def barcode(
    data: Any, eps: float | None = None, homology: int = 1, *, field: int = 2,
    complex: str = 'rips', cycles: bool | int = False, longest: int | None = None,
    plot: str | os.PathLike[str] | None = None, by: str | int | None = None,
    sparse: float | None = None, landmarks: int | None = None, dtm: int | None = None,
    denoise: bool = False, value: str | int | None = None, superlevel: bool = False,
    vertices: Any = None, seed: int = 0, id: str | int | None = None,
    columns: str | Sequence[str | int] | None = None, where: str | None = None,
    kind: str | None = None, absolute: bool = False, layout: str | None = None,
    metric: str | None = None, period: str | float | Sequence[float] | None = None,
    standardize: bool = False, plan: str = 'auto', delimiter: str | None = None,
    decimal: str | None = None, header: bool | str | None = None, skip: int = 0,
    encoding: str | None = None, sheet: str | None = None,
    output: str | os.PathLike[str] | None = None, db: Any = None, name: str = 'ductda',
    replace: bool = False, fetch: str | None = None, quiet: bool = False, show_sql: bool = False,
    memory: str | int | None = None, threads: int | None = None, temp_dir: Any = None,
    temp_limit: str | int | None = None, engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Compute persistent homology: the distances at which each hole appears and is filled.

    The result has the columns dim, birth, death and cut_off, which marks the bars that are still
    alive at eps. With no eps, every bar is followed to its end; for many points with up
    to three coordinates, --complex alpha does that quickly.

    With --value or --kind grid, bars measure values in place of distances, and further columns name
    the rows or cells at which each begins and ends.
    """

def betti(
    data: Any, eps: float | None = None, homology: int = 1, *, field: int = 2,
    complex: str = 'rips', by: str | int | None = None, id: str | int | None = None,
    columns: str | Sequence[str | int] | None = None, where: str | None = None,
    kind: str | None = None, absolute: bool = False, layout: str | None = None,
    metric: str | None = None, period: str | float | Sequence[float] | None = None,
    standardize: bool = False, plan: str = 'auto', delimiter: str | None = None,
    decimal: str | None = None, header: bool | str | None = None, skip: int = 0,
    encoding: str | None = None, sheet: str | None = None,
    output: str | os.PathLike[str] | None = None, db: Any = None, name: str = 'ductda',
    replace: bool = False, fetch: str | None = None, quiet: bool = False, show_sql: bool = False,
    memory: str | int | None = None, threads: int | None = None, temp_dir: Any = None,
    temp_limit: str | int | None = None, engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Count the components, loops and voids of the complex at eps.

    The result has the columns dim and betti, for every dimension up to homology.
    """

def mapper(
    data: Any, lens: str | int | Sequence[str | int] | None = None, *,
    intervals: int | Sequence[int] | None = None, overlap: float | None = None,
    eps: float | None = None, min_size: int = 1, colour: str | int | None = None,
    output: str | os.PathLike[str] | None = None, seed: int = 0, id: str | int | None = None,
    columns: str | Sequence[str | int] | None = None, where: str | None = None,
    kind: str | None = None, absolute: bool = False, layout: str | None = None,
    metric: str | None = None, period: str | float | Sequence[float] | None = None,
    standardize: bool = False, plan: str = 'auto', delimiter: str | None = None,
    decimal: str | None = None, header: bool | str | None = None, skip: int = 0,
    encoding: str | None = None, sheet: str | None = None, db: Any = None, name: str = 'ductda',
    replace: bool = False, fetch: str | None = None, quiet: bool = False, show_sql: bool = False,
    memory: str | int | None = None, threads: int | None = None, temp_dir: Any = None,
    temp_limit: str | int | None = None, engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Sum up a table as a graph that shows its branches and loops.

    It covers a lens with overlapping intervals, splits the rows of each into connected nodes, and
    links the nodes that share a row. The result has the columns node and id; a row may be in
    several nodes. With --db, the views nodes and links hold the graph.
    """

def neighbours(
    data: Any, k: int = 15, *, against: Any = None, by: str | int | None = None,
    id: str | int | None = None, columns: str | Sequence[str | int] | None = None,
    where: str | None = None, kind: str | None = None, absolute: bool = False,
    layout: str | None = None, metric: str | None = None,
    period: str | float | Sequence[float] | None = None, standardize: bool = False,
    delimiter: str | None = None, decimal: str | None = None, header: bool | str | None = None,
    skip: int = 0, encoding: str | None = None, sheet: str | None = None,
    output: str | os.PathLike[str] | None = None, db: Any = None, name: str = 'ductda',
    replace: bool = False, fetch: str | None = None, quiet: bool = False, show_sql: bool = False,
    memory: str | int | None = None, threads: int | None = None, temp_dir: Any = None,
    temp_limit: str | int | None = None, engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Find the k nearest rows of each row, exactly.

    The result has the columns id, neighbour, rank (0 for the nearest) and distance. Equally near
    rows are ranked by id, and a row is never its own neighbour.
    """

def clusters(
    data: Any, *, min_size: int | None = None, by: str | int | None = None,
    id: str | int | None = None, columns: str | Sequence[str | int] | None = None,
    where: str | None = None, kind: str | None = None, absolute: bool = False,
    layout: str | None = None, metric: str | None = None,
    period: str | float | Sequence[float] | None = None, standardize: bool = False,
    delimiter: str | None = None, decimal: str | None = None, header: bool | str | None = None,
    skip: int = 0, encoding: str | None = None, sheet: str | None = None,
    output: str | os.PathLike[str] | None = None, db: Any = None, name: str = 'ductda',
    replace: bool = False, fetch: str | None = None, quiet: bool = False, show_sql: bool = False,
    memory: str | int | None = None, threads: int | None = None, temp_dir: Any = None,
    temp_limit: str | int | None = None, engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Group the rows by density, with no scale to choose.

    The result has the columns id and cluster. Clusters are numbered from 0, the largest first, and
    a stray row has none. Where the data call for it, columns in different units are first evened
    out, unless --metric names the distance.
    """

def profile(
    data: Any, eps: float | None = None, *, by: str | int | None = None,
    save: str | os.PathLike[str] | None = None, sample: int | None = None, seed: int = 0,
    id: str | int | None = None, columns: str | Sequence[str | int] | None = None,
    where: str | None = None, kind: str | None = None, metric: str | None = None,
    period: str | float | Sequence[float] | None = None, standardize: bool = False,
    plan: str = 'auto', delimiter: str | None = None, decimal: str | None = None,
    header: bool | str | None = None, skip: int = 0, encoding: str | None = None,
    sheet: str | None = None, output: str | os.PathLike[str] | None = None, db: Any = None,
    name: str = 'ductda', replace: bool = False, fetch: str | None = None, quiet: bool = False,
    show_sql: bool = False, memory: str | int | None = None, threads: int | None = None,
    temp_dir: Any = None, temp_limit: str | int | None = None, engine: str | None = None,
    master: str | None = None
) -> pa.Table:
    """Describe each coordinate, measure how close the points lie, and suggest values of eps.

    The result has the columns name, count, mean, variance, skewness, kurtosis, min, max and
    distinct_count; with eps, also non_dispersion. The suggestions are in the summary.
    """

def merge_profiles(
    files: Any, *, save: str | os.PathLike[str] | None = None,
    output: str | os.PathLike[str] | None = None, db: Any = None, name: str = 'ductda',
    replace: bool = False, fetch: str | None = None, quiet: bool = False, show_sql: bool = False,
    memory: str | int | None = None, threads: int | None = None, temp_dir: Any = None,
    temp_limit: str | int | None = None
) -> pa.Table:
    """Combine saved profiles into the profile of all their rows, without reading the data.

    The result has the columns of profile. Neighbours need the data, so there are no suggestions.
    """

def query(
    sql: str, *, output: str | os.PathLike[str] | None = None, db: Any = None,
    fetch: str | None = None, quiet: bool = False, show_sql: bool = False,
    memory: str | int | None = None, threads: int | None = None, temp_dir: Any = None,
    temp_limit: str | int | None = None
) -> pa.Table:
    """Run SQL on DuckDB, with every command as a table function and the macros loaded.
    """

def report(
    data: Any, eps: float | None = None, *, output: str | os.PathLike[str] | None = None,
    homology: int = 1, label: str | int | None = None, landmarks: int | None = None, seed: int = 0,
    id: str | int | None = None, columns: str | Sequence[str | int] | None = None,
    where: str | None = None, kind: str | None = None, absolute: bool = False,
    layout: str | None = None, metric: str | None = None,
    period: str | float | Sequence[float] | None = None, standardize: bool = False,
    plan: str = 'auto', delimiter: str | None = None, decimal: str | None = None,
    header: bool | str | None = None, skip: int = 0, encoding: str | None = None,
    sheet: str | None = None, db: Any = None, name: str = 'ductda', replace: bool = False,
    fetch: str | None = None, quiet: bool = False, show_sql: bool = False,
    memory: str | int | None = None, threads: int | None = None, temp_dir: Any = None,
    temp_limit: str | int | None = None, engine: str | None = None, master: str | None = None
) -> pa.Table:
    """Start here: find the shape of a table, and show it on one page that works offline.

    It counts the loops and the clusters. Where the data call for it, it first sets sparse rows
    aside, removes noise and evens out the columns' units, and says so. The result is the barcode,
    with the columns dim, birth, death, cut_off, cycle and stands_out.
    """

class _GraphCommands:
    degrees = staticmethod(graph.degrees)
    components = staticmethod(graph.components)
    strong_components = staticmethod(graph.strong_components)
    triangles = staticmethod(graph.triangles)
    pagerank = staticmethod(graph.pagerank)
    communities = staticmethod(graph.communities)
    partition = staticmethod(graph.partition)
    aggregate_messages = staticmethod(graph.aggregate_messages)
    pregel = staticmethod(graph.pregel)
    distances = staticmethod(graph.distances)
    betweenness = staticmethod(graph.betweenness)
    svdpp = staticmethod(graph.svdpp)

class _Commands:
    graph: _GraphCommands
    angles = staticmethod(angles)
    colour = staticmethod(colour)
    schedule = staticmethod(schedule)
    edges = staticmethod(edges)
    rips = staticmethod(rips)
    cech = staticmethod(cech)
    alpha = staticmethod(alpha)
    coverage = staticmethod(coverage)
    delays = staticmethod(delays)
    features = staticmethod(features)
    compare = staticmethod(compare)
    diverse = staticmethod(diverse)
    barcode = staticmethod(barcode)
    betti = staticmethod(betti)
    mapper = staticmethod(mapper)
    neighbours = staticmethod(neighbours)
    clusters = staticmethod(clusters)
    profile = staticmethod(profile)
    merge_profiles = staticmethod(merge_profiles)
    query = staticmethod(query)
    report = staticmethod(report)
