"""Each algorithm gives on Spark what it gives on DuckDB, sums up to rounding."""

import pytest

from ductda import graph

EDGES = [(1, 2, 1.0), (2, 1, 0.5), (2, 3, 2.0), (3, 1, 4.0), (3, 4, 1.5)]
PREGEL = {
    "initial": "id",
    "send": "src.state",
    "merge": "max(message)",
    "update": "state + message",
}
CASES = {
    "aggregate_messages": {
        "send": "src.id",
        "send_back": "edge.x3",
        "multigraph": True,
        "merge": "sum(message)",
        "directed": True,
    },
    "betweenness": {"samples": 3, "hops": True},
    "communities": {"weight": 3, "multigraph": True},
    "communities by label propagation": {"method": "label-propagation", "iterations": 2},
    "communities by Girvan-Newman": {"method": "girvan-newman", "iterations": 1},
    "components": {},
    "degrees": {"directed": True, "vertex_where": "id < 4"},
    "distances": {"sources": [2, 3], "weighted": True, "paths": True},
    "pagerank": {
        "iterations": 2,
        "sources": [1],
        "weight": 3,
        "directed": True,
        "partition": "2d",
        "parts": 2,
    },
    "pagerank by conjugate gradients": {"sources": [1], "weight": 3, "tolerance": 1e-3},
    "partition": {"parts": 5},
    "pregel": PREGEL
    | {
        "iterations": 1,
        "send": "src.state * edge.x2",
        "directed": True,
        "partition": "1d",
        "parts": 2,
    },
    "strong_components": {},
    "svdpp": {"factors": 2, "iterations": 2},
    "triangles": {"directed": True},
}


@pytest.mark.parametrize("case", CASES)
def test_parity(spark, case):
    command = getattr(graph, case.split()[0])
    expected, found = (
        command(EDGES, **CASES[case], engine=engine) for engine in ("duckdb", "spark")
    )
    assert found.schema == expected.schema
    order = [(name, "ascending") for name in found.column_names]
    rows = expected.sort_by(order).to_pylist()
    close = [
        {
            name: None if value is None else pytest.approx(value, rel=1e-12)
            for name, value in row.items()
        }
        for row in rows
    ]
    assert found.sort_by(order).to_pylist() == close


@pytest.mark.parametrize("case", ["betweenness", "distances", "strong_components"])
def test_parity_of_a_graph_too_large_for_a_kernel(spark, monkeypatch, case):
    for module in ("paths", "betweenness", "components"):
        monkeypatch.setattr(f"ductda.tools.graph.{module}.fits_in_kernel", lambda *_: False)
    test_parity(spark, case)
