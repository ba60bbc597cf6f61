"""One row of numbers for each group of a barcode."""

from dataclasses import dataclass

from ductda.engine.base import Engine, Table
from ductda.errors import InputError, LimitError
from ductda.topology.barcode import Barcode

METHODS = ("statistics", "betti", "landscape", "silhouette", "image")
MOST_FEATURES = 20_000


@dataclass(frozen=True)
class FeatureOptions:
    method: str
    resolution: int
    layers: int
    bandwidth: float | None
    start: float | None
    stop: float | None
    cap: float | None


@dataclass(frozen=True)
class Features:
    table: Table
    """Columns: the group if any, then the `names`."""
    names: list[str]
    span: tuple[float, float] | None
    """The ends of the grid, if the method has one."""


def or_null(value: float | None) -> float | str:
    return "NULL" if value is None else value


def find_features(engine: Engine, barcode: Barcode, options: FeatureOptions) -> Features:
    sizes = {"resolution": options.resolution, "layers": options.layers}
    dims = engine.sql("features/4_dims", homology=barcode.homology)
    named = engine.sql("features/4_names", dims=dims, method=f"'{options.method}'", **sizes)
    if (count := engine.count(named)) > MOST_FEATURES:
        raise LimitError(
            f"refused: {count:,} features, more than {MOST_FEATURES:,}. "
            "Try a smaller --resolution or --homology"
        )
    order = ["dim", "place"]
    in_order = engine.sql("output/first_rows", rows=named, order=order, most=count)
    names = engine.fetch(in_order)["feature"].to_pylist()
    if barcode.group_column and barcode.group_column.lower() in names:
        raise InputError(
            f"the group column {barcode.group_column} has the name of a result column; rename it"
        )
    bars = engine.sql("diagrams/3_capped", bars=barcode.bars, cap=or_null(options.cap))
    relations = {"bars": bars, "finite": engine.sql("features/1_finite", bars=bars)}
    span = grid = None
    if options.method != "statistics":
        ends = {"start": or_null(options.start), "stop": or_null(options.stop)}
        spanned = engine.store("span", engine.sql("features/1_span", bars=bars, **ends))
        grid = engine.store("grid", engine.sql("features/2_grid", span=spanned, **sizes))
        row = engine.row(engine.sql("output/all_rows", rows=spanned))
        span = row["grid_start"], row["grid_stop"]
    found = engine.sql(
        f"features/3_{options.method}",
        grid=grid,
        bandwidth=or_null(options.bandwidth),
        **relations,
        **sizes,
    )
    filled = engine.sql("features/5_filled", groups=barcode.groups, names=named, found=found)
    rows = engine.sql(
        "features/6_rows",
        filled=filled,
        groups=barcode.groups,
        group_column=barcode.group_column,
        names=names,
        width=count // (barcode.homology + 1),
    )
    return Features(engine.store("features", rows), names, span)
