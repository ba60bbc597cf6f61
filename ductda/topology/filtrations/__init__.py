"""One module for each value of `--complex`, and the table that finds it."""

from dataclasses import replace
from typing import Any, Protocol

from ductda.geometry.distances import Distances, read_geometry
from ductda.geometry.space import Space
from ductda.io.options import InputOptions
from ductda.io.roles import DegreesError
from ductda.runtime.result import Result, Summary
from ductda.runtime.run import Run
from ductda.topology.filtration import Filtration, FiltrationOptions
from ductda.topology.filtrations import alpha, cech, dtm, rips


class Builder(Protocol):
    def check(self, options: FiltrationOptions, reading: InputOptions) -> None:
        """Refuse the options that do not suit this complex, before the input is read."""

    def build(self, run: Run, space: Space | Distances, options: FiltrationOptions) -> Filtration:
        """Plan the filtration. Its simplices are found only when they are asked for."""


COMPLEXES: dict[str, Builder] = {"rips": rips, "cech": cech, "alpha": alpha}


class ComplexName(Summary):
    complex: str


def read_filtration(
    run: Run, data: Any, reading: InputOptions, by: str | int | None, options: FiltrationOptions
) -> Filtration:
    builder: Builder = COMPLEXES[options.complex] if options.dtm is None else dtm
    builder.check(options, reading)
    try:
        if options.landmarks is None and options.dtm is None:
            space = read_geometry(run, data, reading, by, options.eps, options.for_barcode)
        else:  # Landmarks and neighbours are chosen by all the distances, also those past eps.
            space = read_geometry(run, data, reading, by)
    except DegreesError as error:
        if options.complex == "rips":
            raise
        raise error.in_plane(f"--complex {options.complex}") from None
    filtration = builder.build(run, space, options)
    if options.complex == "rips":
        return filtration
    named = Result([ComplexName(options.complex)])
    return replace(filtration, described=named + filtration.described)
