"""Finds close pairs where no grid prunes: block products propose them, and SQL measures them.

The points are cut into stripes. Each stripe in turn is held in memory while the blocks of the
later ones pass by, so memory does not grow with the number of points. Where points are lists, a
kernel sums the terms of each proposed pair while both blocks are at hand.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from ductda.engine.base import Engine, Query, Relation
from ductda.engine.columns import numpy_values
from ductda.engine.deferred import Deferred
from ductda.geometry.search.principal_join import measure, projected_reach
from ductda.geometry.space import SUMS, Metric, Space
from ductda.geometry.vertices import one_side
from ductda.io.formats.arrays import arrow_values
from ductda.kernels.job import Job
from ductda.kernels.principal import Projection
from ductda.kernels.products import Block, Proposer, SetProposer
from ductda.runtime.resources import Resources

_PAIRS = {"v0": pa.int32(), "v1": pa.int32()}
_MOST_STRIPE_BYTES = 128_000_000
_MOST_STRIPE_POINTS = 32_768
_BLOCKS_PER_STRIPE = 8
# Two stripes are in memory at once, each as rows, as a matrix and centred.
_COPIES = 6
_BYTES_PER_PAIR, _BYTES_PER_SUMMED_PAIR = 8, 48


def count_pairs(engine: Engine, space: Space) -> int:
    def among(points: Relation, count: int) -> int:
        if not space.grouped:
            return math.comb(count, 2)
        return int(engine.row(engine.sql("plans/1_count_pairs", points=points))["pairs"])

    within_one_table = sum(
        among(one_side(engine, space.vertices, space.table, side), vertices.count)
        for side, vertices in enumerate(space.vertices.sides or ())
    )
    return among(space.table, space.count) - within_one_table


class BlockJoin:
    def __init__(
        self,
        engine: Engine,
        space: Space,
        eps: float,
        projection: Projection | None,
        resources: Resources,
    ) -> None:
        self._engine, self._space, self._eps = engine, space, eps
        self._projection = projection
        self._reach = eps if space.metric.of_sets else projected_reach(space, eps, projection)
        self._resources = resources

    def edges(self) -> Query:
        points = self._space.table
        return Deferred(self._slowly(points), partial(self._edges_of, points))

    def edges_among(self, share: float) -> Query:
        return self._edges_of(
            self._engine.sql("forecast/3_thin", points=self._space.table, share=share)
        )

    def count_candidates(self) -> int:
        return count_pairs(self._engine, self._space)

    def _slowly(self, points: Relation) -> Query:
        pairs = self._engine.sql("plans/3_all_pairs", points=points, grouped=self._space.grouped)
        return measure(self._engine, self._space.metric, self._eps, pairs, *self._sides(points))

    def _sides(self, points: Relation) -> tuple[Relation, Relation]:
        """Where the first and the second point of a pair come from."""
        if not self._space.vertices.sides:
            return points, points
        side = partial(one_side, self._engine, self._space.vertices, points)
        return side(0), side(1)

    def _edges_of(self, points: Relation) -> Query:
        engine = self._engine
        proposed = list(self._propose(points))
        if not proposed:  # There are no points.
            return self._slowly(points)
        tables = [engine.sql("output/all_rows", rows=pairs) for pairs, _, _ in proposed]
        whole = self._measure(engine.sql("output/union", parts=tables), points, points)
        return Query(whole.text, [self._measure(*stripes) for stripes in proposed])

    def _measure(self, pairs: Relation, firsts: Relation, seconds: Relation) -> Query:
        engine, metric = self._engine, self._space.metric
        if metric.listed:
            return engine.sql("plans/4_measured", pairs=pairs, metric=metric, eps=self._eps)
        return measure(engine, metric, self._eps, pairs, firsts, seconds)

    def _propose(self, points: Relation) -> Iterator[tuple[Relation, Relation, Relation]]:
        """For each two stripes that share a group: the proposed pairs, and the stripes."""
        engine, space = self._engine, self._space
        size = self._stripe_size()
        schema = pa.schema(_PAIRS | (SUMS if space.metric.listed else {}))
        cut = partial(engine.sql, "plans/2_stripes", grouped=space.grouped, size=size)
        one, other = self._sides(points)
        stripes = engine.rows(cut(points=one))
        others = stripes if other is one else engine.rows(cut(points=other))

        def points_of(stripe: dict[str, Any]) -> Query:
            numbers_per_point = (stripe["last_vertex"] - stripe["first_vertex"]) / stripe["points"]
            return engine.sql(
                "plans/3_stripe",
                points=points,
                metric=space.metric,
                grouped=space.grouped,
                stripe=stripe,
                step=size // _BLOCKS_PER_STRIPE * max(1, round(numbers_per_point)),
            )

        for place, stripe in enumerate(stripes):
            firsts = points_of(stripe)
            held = _as_block(space.metric, engine.fetch(firsts))
            propose = _Stripe(space, held, self._projection, self._reach, self._resources)
            del held
            for later in others[place if other is one else 0 :]:
                if later["first_group"] > stripe["last_group"]:
                    break
                if later["last_group"] < stripe["first_group"]:
                    continue
                seconds = points_of(later)
                pairs = engine.map_parts("proposed", seconds, "block", propose, schema)
                yield pairs, firsts, seconds

    def _stripe_size(self) -> int:
        memory = self._engine.join_memory
        by_points = min(_MOST_STRIPE_BYTES, memory / _COPIES) / (8 * self._space.metric.dimensions)
        # At worst every pair of a stripe and a block is proposed.
        pair_bytes = _BYTES_PER_SUMMED_PAIR if self._space.metric.listed else _BYTES_PER_PAIR
        by_pairs = math.sqrt(memory * _BLOCKS_PER_STRIPE / pair_bytes / 2)
        return int(max(_BLOCKS_PER_STRIPE, min(_MOST_STRIPE_POINTS, by_points, by_pairs)))


class _Stripe:
    """The points that are held. Called with a block's rows, it gives their proposed pairs."""

    def __init__(
        self,
        space: Space,
        held: Block,
        projection: Projection | None,
        reach: float,
        resources: Resources,
    ) -> None:
        self._metric, self._projection, self._resources = space.metric, projection, resources
        self._proposer = (
            SetProposer(held, reach)
            if space.metric.of_sets
            else Proposer(self._projected(held), reach, space.radius)
        )
        self._held = held if space.metric.listed else None

    def __call__(self, rows: pa.Table) -> pa.Table:
        return self._resources.compute(partial(self._pairs, _as_block(self._metric, rows)))

    def _pairs(self, block: Block, job: Job) -> pa.Table:
        held = self._held
        v0, v1 = self._proposer.pairs(job, self._projected(block))
        pairs = {"v0": arrow_values(v0), "v1": arrow_values(v1)}
        if held is None:
            return pa.table(pairs)
        places = np.stack([held.vertices.searchsorted(v0), block.vertices.searchsorted(v1)])
        return pa.table(pairs | self._metric.sums(job, held.points, block.points, places))

    def _projected(self, block: Block) -> Block:
        if self._projection is None:
            return block
        return replace(block, points=self._projection.apply(block.points))


def _as_block(metric: Metric, rows: pa.Table) -> Block:
    vertices = numpy_values(rows["vertex"])
    order = np.argsort(vertices)
    groups = numpy_values(rows["group_number"])
    return Block(vertices[order], groups[order], metric.matrix(rows)[order])
