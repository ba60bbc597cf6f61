"""The `graph svdpp` command."""

from typing import Annotated

from ductda.commands.declaring import command
from ductda.commands.graph.options import HASH_MODULUS, ONLY_FOR_POINTS
from ductda.commands.graph.results import EDGE, top_rows
from ductda.commands.shared import Data, Seed
from ductda.engine.base import Relation
from ductda.errors import InputError
from ductda.geometry.vertices import InputSummary, in_ids
from ductda.io.edge_lists import read_edge_list
from ductda.io.options import InputOptions
from ductda.options import Count, InputFile, Number, Option
from ductda.runtime.result import Result
from ductda.runtime.run import Run
from ductda.tools.graph.input import GraphOptions, read_graph
from ductda.tools.graph.loop import Loop
from ductda.tools.graph.svdpp import train

# Each factor is a few columns of every query.
_MOST_FACTORS = 200


@command(
    group="graph",
    example="ductda graph svdpp ratings.csv --predict pairs.csv -o guesses.csv",
    without=(*ONLY_FOR_POINTS, "by"),
)
def svdpp(
    run: Run,
    data: Data,
    *,
    rating: Annotated[str | int, Option("The column of the ratings.", "COLUMN")] = 3,
    predict: Annotated[
        InputFile, Option("The pairs of user and item to predict. Default: those rated.", "INPUT")
    ] = None,
    factors: Annotated[
        int, Option("The length of the vectors; 0 for biases alone.", Count(most=_MOST_FACTORS))
    ] = 8,
    iterations: Annotated[int, Option("The rounds of training.", Count(least=1))] = 30,
    regularization: Annotated[
        float, Option("How hard to pull the parameters to 0.", Number(least=1e-9, most=1e9))
    ] = 3.0,
    seed: Seed = 0,
    reading: GraphOptions,
) -> Result:
    """Learn from rows of user, item and rating, and predict ratings.

    The result has the columns src (the user), dst (the item) and prediction.
    """
    graph = read_graph(run, data, reading, directed=True, strength=rating, signed=True)
    if not graph.read_as.section(InputSummary).listed_edges:
        raise InputError("there are no ratings; give at least one")
    engine, loop = run.engine, Loop(graph, "svdpp")
    pairs: Relation | None = None
    if predict is not None:
        with run.phase("read"):
            options = InputOptions(columns=reading.columns, encoding=reading.encoding)
            pairs = read_edge_list(engine, predict, options).table
    with run.phase("train"):
        axes = range(1, factors + 1)
        model, fit = train(graph, loop, axes, iterations, regularization, seed % HASH_MODULUS)
    pairs = pairs or in_ids(engine, graph.vertices, model["ratings"], EDGE, [])
    with run.phase("predict"):
        predicted = loop.store("9_predict", pairs=pairs, vertices=graph.vertices.table, **model)
        kept = engine.keep_input("svdpp", predicted)
    rows = engine.sql("output/all_rows", rows=kept)
    preview = top_rows(graph, rows, 2, "prediction", kept.rows)
    return Result([fit], {"svdpp": rows}, rows, preview) + graph.described
