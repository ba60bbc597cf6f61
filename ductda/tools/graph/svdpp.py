"""SVD++: predicts users' ratings of items from biases, factors, and what else each user rated."""

from typing import Annotated, Any

from ductda.commands.declaring import command
from ductda.commands.graph.options import Seed, check_number, checked_seed
from ductda.commands.graph.results import EDGE, hand_over
from ductda.engine.base import Relation
from ductda.errors import InputError
from ductda.io.edge_lists import read_edge_list
from ductda.io.options import Data, InputOptions
from ductda.options import Help, check_count
from ductda.runtime.run import Run
from ductda.tools.graph.input import Graph, GraphOptions, read_graph
from ductda.tools.graph.loop import Loop

# Up to three sets of parameters move at once, each scaled by its own curvature. Below 2/3 their
# joint step cannot overshoot.
_RATE = 0.65
# Each factor is a few columns of every query.
_MOST_FACTORS = 200


@command(group="graph", example="ductda graph svdpp ratings.csv --predict pairs.csv -o guesses.csv")
def svdpp(
    run: Run,
    data: Data,
    *,
    rating: Annotated[str | int, Help("The column of the ratings.", "COLUMN")] = 3,
    predict: Annotated[
        Any, Help("The pairs of user and item to predict. Default: those rated.", "INPUT")
    ] = None,
    factors: Annotated[int, Help("The length of the vectors; 0 for biases alone.", "N", int)] = 8,
    iterations: Annotated[int, Help("The rounds of training.", "N", int)] = 30,
    regularization: Annotated[float, Help("The pull of each parameter to 0.", "X", float)] = 3.0,
    seed: Seed = 0,
    reading: GraphOptions,
) -> None:
    """Learn from rows of user, item and rating, and predict ratings.

    The result has the columns src (the user), dst (the item) and prediction.
    """
    if check_count("factors", factors, least=0) > _MOST_FACTORS:
        raise InputError(f"factors must be at most {_MOST_FACTORS}; got {factors}")
    rounds = check_count("iterations", iterations, least=1)
    penalty = check_number("regularization", regularization, 1e-9, 1e9)
    seed = checked_seed(seed)
    if reading.by is not None or reading.eps is not None:
        raise InputError("svdpp takes one table of ratings; leave out --by and --eps")
    graph = read_graph(run, data, reading, directed=True, strength=rating, signed=True)
    if not run.summary["listed_edges"]:
        raise InputError("there are no ratings; give at least one")
    engine, loop = run.engine, Loop(graph, "svdpp")
    with run.phase("read"):
        pairs = None if predict is None else _pairs(run, predict, reading)
    with run.phase("train"):
        model = _train(graph, loop, range(1, factors + 1), rounds, penalty, seed)
    if pairs is None:
        pairs = engine.sql(
            "graph/result/in_ids",
            rows=model["ratings"],
            vertices=graph.vertices,
            ids=EDGE,
            values=[],
        )
    with run.phase("predict"):
        predicted = loop.store("9_predict", pairs=pairs, vertices=graph.vertices.table, **model)
        kept = engine.keep_input("svdpp", predicted)
    hand_over(graph, "svdpp", engine.sql("output/all_rows", rows=kept), kept.rows, 2, "prediction")


def _pairs(run: Run, predict: Any, reading: GraphOptions) -> Relation:
    options = InputOptions(columns=reading.columns, encoding=reading.encoding)
    return read_edge_list(run.engine, predict, options).table


def _train(
    graph: Graph, loop: Loop, factors: range, rounds: int, penalty: float, seed: int
) -> dict[str, Any]:
    """Users and items take gradient steps in turn. Returns what the SQL files read of the model."""
    engine = graph.engine
    scale = engine.row(loop.sql("1_scale", listed=graph.listed))
    ratings = engine.store("ratings", loop.sql("2_ratings", listed=graph.listed, **scale))
    fixed = {"ratings": ratings, "factors": factors, "rate": _RATE, "penalty": penalty, **scale}
    users, items = (loop.store("3_start", side=end, seed=seed, **fixed) for end in ("src", "dst"))
    for_y = ["curvature", *(f"g{factor}" for factor in factors)]
    while True:
        users = loop.store("4_tastes", users=users, items=items, **fixed)
        errors = loop.sql("5_errors", users=users, items=items, from_users=[], **fixed)
        if loop.rounds == rounds:
            break
        loop.next_round(users, items)
        users = loop.store("6_step_users", errors=errors, users=users, **fixed)
        errors = loop.sql("5_errors", users=users, items=items, from_users=for_y, **fixed)
        items = loop.store("7_step_items", errors=errors, items=items, **fixed)
    graph.run.summary.update(
        users=users.rows,
        items=items.rows,
        rounds=rounds,
        **engine.row(loop.sql("8_fit", errors=errors, **scale)),
    )
    return fixed | {"users": users, "items": items}
