"""The options that several graph commands share."""

import numbers
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

import pyarrow as pa

from ductda.engine.base import Table
from ductda.errors import InputError
from ductda.io.options import split_list
from ductda.options import Help, check_choice, check_count
from ductda.runtime.run import Run
from ductda.tools.graph.input import Graph, GraphOptions, read_graph
from ductda.tools.graph.partition import STRATEGIES, laid_out

Directed = Annotated[bool, Help("Each edge leads from its first end to its second.")]
Weight = Annotated[str | int | None, Help("The column of the edges' strengths.", "COLUMN")]
Weighted = Annotated[bool, Help("Use the edges' lengths.")]
Sources = Annotated[Any, Help("The ids of the vertices to start from.", "A,B,C")]
Iterations = Annotated[int | None, Help("Run this many rounds, finished or not.", "N", int)]
MaxIterations = Annotated[int, Help("Fail if not finished after this many rounds.", "N", int)]
Seed = Annotated[int, Help("The seed of the random choices.", "N", int)]

MOST_ROUNDS = 10_000
_HASH_MODULUS = 2**31 - 1


@dataclass(frozen=True, kw_only=True)
class AnalysisOptions(GraphOptions):
    """The graph, and how Spark lays out its edges."""

    partition: Annotated[
        str | None, Help("On Spark, lay out the edges by random, canonical, 1d or 2d.", "STRATEGY")
    ] = None
    parts: Annotated[int, Help("The number of parts for --partition.", "N", int)] = 16

    def read(self, run: Run, data: Any, **meaning: Any) -> Graph:
        check_choice("partition", self.partition, (None, *STRATEGIES))
        parts = check_count("parts", self.parts, least=1)
        graph = read_graph(run, data, self, **meaning)
        if self.partition is None:
            return graph
        run.summary.update(partition=self.partition, parts=parts)
        return replace(graph, listed=laid_out(graph, self.partition, parts), is_merged=True)


def round_limits(iterations: int | None, max_iterations: int) -> tuple[int | None, int | None]:
    """The rounds asked for, if any; else the cap."""
    cap = check_count("max_iterations", max_iterations, least=1)
    return (
        (None, cap)
        if iterations is None
        else (check_count("iterations", iterations, least=0), None)
    )


def checked_seed(seed: int) -> int:
    return check_count("seed", seed, least=0) % _HASH_MODULUS


def check_number(option: str, value: object, least: float, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise InputError(f"{option} must be a number; got {value!r}")
    if not least <= float(value) <= most:
        raise InputError(f"{option} must be from {least:g} to {most:g}; got {value!r}")
    return float(value)


def find_sources(graph: Graph, sources: Any, *, in_each_group: bool = False) -> Table:
    """The vertex and the group_number of each id in a list, or in text such as `a,b`."""
    if isinstance(sources, Mapping):
        raise InputError("sources take no weights, and count equally; give a list of ids")
    if isinstance(sources, str):
        sources = split_list(sources)
    items = sources if isinstance(sources, Iterable) else [sources]
    written = sorted({str(item) for item in items})
    if not written:
        raise InputError("sources is empty; give the id of at least one vertex")
    engine, vertices = graph.engine, graph.vertices
    wanted = engine.upload("wanted", pa.table({"written": written}))
    found = engine.store(
        "sources", engine.sql("graph/input/7_sources", wanted=wanted, vertices=vertices)
    )
    check = engine.row(engine.sql("graph/input/8_check_sources", sources=found))
    if check["unknown_id"] is not None:
        raise InputError(f"the graph has no vertex {check['unknown_id']!r}; correct --sources")
    if in_each_group and check["group_count"] < vertices.group_count:
        raise InputError(
            f"only {check['group_count']:,} of the {vertices.group_count:,} groups hold one of the "
            "--sources; add sources, or leave the other groups out with --where"
        )
    return found
