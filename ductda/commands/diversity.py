"""The `diverse` command."""

from typing import Annotated

from ductda.commands.declaring import command
from ductda.geometry.matrix import pool_of_matrix
from ductda.io.options import Data, InputOptions
from ductda.io.points import open_points
from ductda.options import Help
from ductda.runtime.run import Run
from ductda.tools.diversity.batch import pool_of_table
from ductda.tools.diversity.pool import deliver_choice
from ductda.tools.diversity.request import Options, Request
from ductda.tools.diversity.stream import pool_of_stream

Count = Annotated[int | None, Help("The number of rows to pick.", "N", int, short="-k")]
MeasureName = Annotated[
    str | None,
    Help(
        "What to make large: edge (the default), clique (the default with --category), star, "
        "bipartition, tree or cycle.",
        "NAME",
    ),
]


@command(example="ductda diverse points.csv -k 100 --measure edge --whole-rows -o sample.csv")
def diverse(
    run: Run,
    data: Data,
    k: Count = None,
    measure: MeasureName = None,
    *,
    options: Options,
    reading: InputOptions,
) -> None:
    """Pick k rows that are as different from each other as possible.

    The result has the columns rank (from 0) and id. The summary gives the set's value, and an
    upper bound on that of any other.
    """
    request = Request(k, measure, options)
    if reading.gives_distances:
        deliver_choice(run, request, pool_of_matrix(run, request, data, reading))
    elif options.stream:
        deliver_choice(run, request, pool_of_stream(run, request, data, reading))
    else:
        with open_points(run.engine, data, reading) as source:
            deliver_choice(run, request, pool_of_table(run, request, source, reading))
