"""The parameters that several commands have."""

import math
from typing import Annotated

from ductda.errors import InputError
from ductda.io.options import InputOptions
from ductda.options import DISTANCE, Count, InputFile, Option, OutputFile
from ductda.options import By as By

Data = Annotated[
    InputFile, Option("A file, a glob, or a table in the --db database.", "INPUT", positional=True)
]
Eps = Annotated[float | None, Option("Join points at most this far apart.", DISTANCE)]
Seed = Annotated[int, Option("The seed of the random choices.", Count())]
Landmarks = Annotated[
    int | None, Option("Use only this many points, spread over the whole cloud.", Count(least=1))
]
PlotFile = Annotated[OutputFile, Option("Draw the result in a .png or .svg file.", "FILE")]


def needed_eps(eps: float | None, reading: InputOptions) -> float:
    """Points need an eps. Without one, given distances are all taken."""
    if eps is None and not reading.gives_distances:
        raise InputError(
            "--eps is needed: give the largest distance at which points are joined; "
            "`ductda profile` suggests values"
        )
    return math.inf if eps is None else eps
