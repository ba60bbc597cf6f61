"""The clusters that a report counts."""

import math
from dataclasses import replace

from ductda.geometry.distances import Distances
from ductda.geometry.sampling import random_vertices, upload_vertices
from ductda.geometry.space import Space
from ductda.geometry.vertices import in_ids
from ductda.io.metric_options import MetricOptions
from ductda.runtime.result import Lines, Result, Summary
from ductda.runtime.run import Run
from ductda.runtime.text import as_text
from ductda.tools.clusters.density import Clusters, find_clusters
from ductda.tools.clusters.units import in_fitting_frame

# Clusters take seconds for so many rows of few coordinates. With more, all pairs are measured,
# and each costs as much as its coordinates and some more.
_MOST_ROWS, _FEW_COORDINATES = 1_000_000, 4
_MOST_TERMS, _TERMS_PER_PAIR = 1e11, 8
_BYTES_PER_ROW = 500
_SHOWN_SIZES = 8


class ClusterCount(Summary):
    clusters: int
    cluster_sizes: list[int]
    strays: int
    clustered_rows: int | None = None
    prepared_for_clusters: list[str] | None = None

    def lines(self) -> Lines:
        sizes = ", ".join(map(as_text, self.cluster_sizes[:_SHOWN_SIZES]))
        more = ", ..." if self.clusters > _SHOWN_SIZES else ""
        among = f" in a sample of {self.clustered_rows:,}" if self.clustered_rows else ""
        of = f", of {sizes}{more} rows{among}" if self.clusters > 1 else ""
        yield "clusters", f"{self.clusters:,}{of}"
        for step in self.prepared_for_clusters or []:
            yield "", f"for these, {step}"
        yield "strays", f"{self.strays:,}{among}, in no cluster" if self.strays else None


def find_groups(
    run: Run, given: Space | Distances, options: MetricOptions, seed: int
) -> tuple[Clusters, Result]:
    """The clusters of all the rows, or of a sample if they are too many."""
    engine, whole, sampled = run.engine, given.vertices, None
    rows, steps = in_fitting_frame(run, given, options)
    if isinstance(rows, Space) and rows.count > (most := _affordable_rows(run, rows)):
        chosen = upload_vertices(engine, random_vertices(rows.count, most, seed))
        rows, sampled = rows.subset(engine, chosen), most
    clusters = find_clusters(run, rows)
    labels = engine.keep_input("clusters", clusters.labels)
    view = in_ids(engine, whole, labels, {"vertex": "id"}, ["cluster"])
    summary = ClusterCount(
        len(clusters.sizes), clusters.sizes, clusters.strays, sampled, steps or None
    )
    return replace(clusters, labels=labels), Result([summary], {"clusters": view})


def _affordable_rows(run: Run, space: Space) -> int:
    coordinates = space.metric.dimensions
    by_pairs = math.sqrt(_MOST_TERMS / (coordinates + _TERMS_PER_PAIR))
    most = _MOST_ROWS if coordinates <= _FEW_COORDINATES else float(f"{by_pairs:.1g}")
    return int(min(most, run.resources.kernel_memory / _BYTES_PER_ROW))
