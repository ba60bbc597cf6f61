import itertools
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from conflict_oracle import by_id, check_colouring, edge_table, letters, random_edges

import ductda
from benchmarks.bench_colouring import CHROMATIC_NUMBERS
from ductda.runtime.resources import Resources
from ductda.tools.colouring import colourer


def colour(edges, count, **options):
    result = ductda.colour(edge_table(edges, count), **options)
    return result, check_colouring(result, edges, range(count))


def cycle(length):
    return [(v, (v + 1) % length) for v in range(length)]


@pytest.mark.parametrize(
    ("edges", "count", "colours"),
    [
        ([*itertools.combinations(range(9), 2), (9, 0), (9, 8)], 10, 9),
        (cycle(3), 3, 3),
        (cycle(101), 101, 3),
        ([], 4, 1),
    ],
)
@pytest.mark.parametrize("effort", ["low", "normal"])
def test_known_graphs_are_proved_optimal(edges, count, colours, effort):
    _, summary = colour(edges, count, effort=effort)
    assert (summary["colours"], summary["lower_bound"]) == (colours, colours)


def test_a_long_shuffled_path_gets_two_colours():
    ids = np.random.default_rng(0).permutation(100_000).tolist()
    assert colour(list(itertools.pairwise(ids)), 100_000)[1]["colours"] == 2


def test_repeats_count_once_and_loops_not_at_all():
    result = ductda.colour(letters("ab ba aa cc"), vertices={"id": ["z"]})
    summary = check_colouring(result, ["ab"], "abcz")
    assert (summary["edges"], summary["colours"]) == (1, 2)


@pytest.mark.parametrize("options", [{"effort": "low"}, {"balance": True}, {"part_size": 600}])
@pytest.mark.parametrize("seed", range(3))
def test_bipartite_graphs_get_two_colours(seed, options):
    rng = np.random.default_rng(seed)
    side = rng.random(120) < 0.4
    edges = [(a, b) for a, b in random_edges(rng, 120, 0.16) if side[a] != side[b]]
    _, summary = colour(edges, 120, **options)
    assert (summary["colours"], summary["optimal"]) == (2, True)
    assert ("parts" in summary) == ("part_size" in options)


@pytest.mark.parametrize("seed", range(8))
def test_random_graphs_get_valid_colours_and_a_true_bound(seed):
    igraph = pytest.importorskip("igraph")
    rng = np.random.default_rng(seed)
    count = int(rng.integers(20, 70))
    edges = random_edges(rng, count, rng.uniform(0.03, 0.7))
    options = {"balance": seed % 2, "part_size": count + len(edges) - seed // 6}
    _, summary = colour(edges, count, seed=seed, **options)
    graph = igraph.Graph(count, edges)
    assert summary["lower_bound"] <= max(graph.clique_number(), 3 - graph.is_bipartite())
    assert ("parts" in summary) == (seed >= 6)


@pytest.mark.parametrize("name", CHROMATIC_NUMBERS)
def test_the_default_is_never_worse_than_dsatur(reference, name):
    igraph = pytest.importorskip("igraph")
    path = reference / "colouring" / f"{name}.col"
    lines = [line.split() for line in path.read_text().splitlines()]
    count = next(int(line[2]) for line in lines if line[:1] == ["p"])
    edges = [(int(line[1]), int(line[2])) for line in lines if line[:1] == ["e"]]
    summary = check_colouring(ductda.colour(path), edges, range(1, count + 1))
    peer = igraph.Graph(count + 1, edges).simplify().vertex_coloring_greedy("dsatur")
    assert summary["lower_bound"] <= CHROMATIC_NUMBERS[name] <= summary["colours"] <= max(peer) + 1


def test_more_effort_finds_a_hidden_colouring():
    rng = np.random.default_rng(0)
    edges = [(a, b) for a, b in random_edges(rng, 200, 0.25) if (a - b) % 5]
    assert colour(edges, 200, effort="low")[1]["colours"] > 8
    assert colour(edges, 200, effort="high")[1]["colours"] == 5


@pytest.mark.parametrize("part_size", [10_000, 1200])
def test_results_depend_on_the_seed_alone(part_size):
    rng = np.random.default_rng(1)
    edges = random_edges(rng, 90, 0.3)
    options = {"effort": 4_000_000, "balance": True, "part_size": part_size}
    first = by_id(colour(edges, 90, **options)[0])
    shuffled = [edge[::-1] for edge in rng.permutation(edges).tolist()]
    assert by_id(colour(shuffled, 90, threads=1, memory="200MB", **options)[0]) == first
    if part_size == 10_000:
        assert by_id(colour(edges, 90, seed=1, **options)[0]) != first


@pytest.mark.parametrize("part_size", [10_000, 1500])
def test_distance_two_separates_the_neighbours_of_each_point(part_size):
    points = np.random.default_rng(0).random((150, 2))
    near = np.linalg.norm(points[:, None] - points, axis=2) <= 0.12
    result = ductda.colour(points, eps=0.12, distance=2, part_size=part_size)
    summary = check_colouring(result, [np.flatnonzero(row).tolist() for row in near], range(150))
    assert near.sum(axis=1).max() <= summary["lower_bound"]
    assert summary["colours"] <= summary["lower_bound"] + 2


def test_distance_two_around_a_hub_lists_no_pairs():
    star = [(0, leaf) for leaf in range(1, 50_000)]
    result = ductda.colour(edge_table(star), distance=2)
    assert check_colouring(result, [range(50_000)], range(50_000))["optimal"]


@pytest.mark.parametrize(("part_size", "spread"), [(100_000, 1), (6000, 15)])
def test_balance_evens_out_the_classes_with_no_more_colours(part_size, spread):
    points = np.random.default_rng(0).random((2000, 2))
    edges = [(row["src"], row["dst"]) for row in ductda.edges(points, 0.03).to_pylist()]
    _, plain = colour(edges, 2000, part_size=part_size)
    result, even = colour(edges, 2000, part_size=part_size, balance=True)
    sizes = Counter(by_id(result).values()).values()
    assert (even["smallest_class"], even["largest_class"]) == (min(sizes), max(sizes))
    assert max(sizes) - min(sizes) <= spread < plain["largest_class"] - plain["smallest_class"]
    assert even["colours"] == plain["colours"]


def test_balance_turns_whole_components_over():
    stars = [(hub, hub + leaf) for hub in range(0, 8000, 4) for leaf in (1, 2, 3)]
    assert colour(stars, 8000, balance=True, effort="low")[1]["largest_class"] == 4000


def test_each_group_is_coloured_as_if_alone():
    rng = np.random.default_rng(2)
    graphs = {name: edge_table(random_edges(rng, n, 0.3), n) for name, n in (("a", 9), ("b", 40))}
    graphs["c"] = edge_table(cycle(5))
    rows = [t.append_column("site", [[name] * len(t)]) for name, t in graphs.items()]
    result = ductda.colour(pa.concat_tables(rows), by="site", part_size=250)
    assert result.column_names == ["site", "id", "colour"]
    for name, table in graphs.items():
        own = result.filter(pa.array(np.array(result["site"]) == name))
        assert by_id(own) == by_id(ductda.colour(table, part_size=250))


@pytest.mark.parametrize("options", [{}, {"distance": 2}])
@pytest.mark.parametrize("wrong", [[0, 1, 0], [0, 1, -1], [0, 1]])
def test_a_faulty_colouring_is_never_returned(monkeypatch, options, wrong):
    monkeypatch.setattr(colourer.Colourer, "search", lambda *_: (np.array(wrong), 1))
    with pytest.raises(ductda.Error, match="failed its check"):
        ductda.colour(cycle(3), **options)


def test_a_graph_beyond_the_memory_limit_needs_smaller_parts(monkeypatch):
    monkeypatch.setattr(
        "ductda.runtime.run.Resources", lambda **of: replace(Resources(**of), kernel_memory=100_000)
    )
    edges = cycle(5000)
    with pytest.raises(ductda.LimitError, match="part_size="):
        colour(edges, 5000)
    assert colour(edges, 5000, part_size=4000)[1]["colours"] == 2


def test_the_command_says_optimal_only_with_a_proof(cli):
    Path("triangle.csv").write_text("src,dst\na,b\nb,c\nc,a\n")
    assert "optimal" in cli("colour", "triangle.csv").out
    # A wheel with five spokes needs four colours, and has no clique of four.
    wheel = [*cycle(5), *((5, v) for v in range(5))]
    Path("wheel.txt").write_text("".join(f"{a} {b}\n" for a, b in wheel))
    assert "optimal" not in cli("colour", "wheel.txt").out
    summary = json.loads(cli("colour", "wheel.txt", "--json", "--db", "w.duckdb").out)
    assert (summary["colours"], summary["lower_bound"]) == (4, 3)
    with ductda.connect("w.duckdb") as workspace:
        assert workspace.sql("FROM ductda.colours ORDER BY id").to_pylist() == summary["preview"]


def test_a_stored_neighbour_graph_is_an_input(tmp_path):
    points, db = np.random.default_rng(0).random((40, 2)), tmp_path / "points.duckdb"
    ductda.edges(points, 0.2, db=db)
    assert by_id(ductda.colour(db)) == by_id(ductda.colour(points, eps=0.2))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"effort": "huge"}, "effort must be"),
        ({"effort": -1}, "effort must be"),
        ({"distance": 3}, "distance must be"),
        ({"seed": -1}, "seed must be"),
        ({"part_size": 0}, "part_size must be"),
        ({"resources": True, "distance": 2}, "distance= does not apply"),
        ({"foreign_keys": True}, "not a DuckDB database"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ductda.InputError, match=message):
        ductda.colour(cycle(3), **options)


def test_the_sql_function_colours_in_the_order_given():
    with ductda.connect() as workspace:

        def call(ids, neighbours):
            return workspace.sql(f"SELECT greedy_colouring({ids}, {neighbours}) AS c")["c"][0]

        # The path a-b-c-d, whose ends come first; one end of an edge is enough to list it.
        found = call("['a', 'd', 'b', 'c']", "[['b', 'a'], NULL, ['c', NULL], ['d', 'b']]")
        assert found.as_py() == [0, 0, 1, 2]
        assert call("[]", "[]").as_py() == []
        with pytest.raises(ductda.InputError, match="neighbour 3 is not among"):
            call("[1, 2]", "[[2], [3]]")
        with pytest.raises(ductda.InputError, match="each id once"):
            call("[1, 1]", "[[], []]")


def test_the_sql_macro_matches_largest_first_in_plain_python():
    edges = random_edges(np.random.default_rng(0), 60, 0.2)
    around = {v: {a + b - v for a, b in edges if v in (a, b)} for v in range(60)}
    expected = {}
    for v in sorted(around, key=lambda v: -len(around[v])):
        expected[v] = min(set(range(60)) - {expected.get(u) for u in around[v]})
    with ductda.connect() as workspace:
        workspace.connection.register("arcs", edge_table(edges, 60))
        assert by_id(workspace.sql("FROM colour_edges('arcs')")) == expected


def test_spark_gives_the_same_colours_in_parts(parity):
    edges = [*cycle(5), *((v, v + 1) for v in range(5, 11))]
    result = parity(ductda.colour, edge_table(edges, 30), part_size=40)
    assert check_colouring(result, edges, range(30))["parts"] > 1
