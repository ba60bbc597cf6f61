"""SVD++: predicts users' ratings of items from biases, factors, and what else each user rated."""

from typing import Any

from ductda.runtime.result import Summary
from ductda.tools.graph.input import Graph
from ductda.tools.graph.loop import Loop

# Up to three sets of parameters move at once, each scaled by its own curvature. Below 2/3 their
# joint step cannot overshoot.
_RATE = 0.65


class Fit(Summary):
    training_rmse: float
    users: int
    items: int
    rounds: int


def train(
    graph: Graph, loop: Loop, factors: range, rounds: int, penalty: float, seed: int
) -> tuple[dict[str, Any], Fit]:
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
    error = engine.row(loop.sql("8_fit", errors=errors, **scale))
    fit = Fit(users=users.rows, items=items.rows, rounds=rounds, **error)
    return fixed | {"users": users, "items": items}, fit
