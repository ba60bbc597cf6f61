"""The Delaunay triangulation, whose simplices enter at their values in the Čech filtration."""

from ductda.errors import InputError
from ductda.geometry.distances import Distances
from ductda.geometry.search.edges import EpsSummary
from ductda.geometry.space import Space
from ductda.io.options import InputOptions
from ductda.runtime.result import Result
from ductda.runtime.run import Run
from ductda.topology.filtration import AlphaFiltration, FiltrationOptions

MOST_COORDINATES = 3
OFFER = "--complex alpha, which finds the whole Čech barcode quickly"


def check(options: FiltrationOptions, reading: InputOptions) -> None:
    if options.sparse is not None or options.landmarks is not None:
        raise InputError("--sparse and --landmarks are for Rips; leave them or --complex out")
    if reading.gives_distances or reading.metric_name != "euclidean" or reading.periods:
        option = "--period" if reading.periods else f"--metric {reading.metric}"
        option = f"--kind {reading.kind}" if reading.gives_distances else option
        name = "an alpha" if options.complex == "alpha" else "a Čech"
        raise InputError(
            f"{name} complex needs points in Euclidean space; leave out {option}, or use Rips"
        )


def suits(space: Space | Distances) -> bool:
    if not isinstance(space, Space):
        return False
    metric = space.metric
    return (
        metric.name == "euclidean" and not metric.periods and metric.dimensions <= MOST_COORDINATES
    )


def build(run: Run, space: Space | Distances, options: FiltrationOptions) -> AlphaFiltration:
    assert isinstance(space, Space)
    if not suits(space):
        raise InputError(
            f"an alpha complex takes up to {MOST_COORDINATES} coordinates, and "
            f"{space.vertices.source} has {space.metric.dimensions:,}; choose them with --columns, "
            "or use Rips"
        )
    described = space.described + Result([EpsSummary(options.eps)])
    return AlphaFiltration(space.vertices, options.eps, described, [], space)
