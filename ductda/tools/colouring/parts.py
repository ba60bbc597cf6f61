"""Colours a group that is too large to hold, one part of its order after another."""

from dataclasses import replace
from functools import partial
from typing import Any

from ductda.engine.base import Engine, Table
from ductda.engine.columns import no_rows
from ductda.kernels.colouring import MANY_RIVALS
from ductda.tools.colouring.conflicts import Conflicts
from ductda.tools.colouring.task import ADVICE, COLOURS, Task, colour_table, streamed


class LargeGroup:
    """The vertices from `first` to `last`. Within it, a vertex goes by its place in the order."""

    def __init__(
        self, engine: Engine, conflicts: Conflicts, first: int, last: int, part_weight: int
    ) -> None:
        self.engine = engine
        self.are_holdings = conflicts.are_holdings
        given = {"links": conflicts.links, "are_holdings": self.are_holdings}
        span = {
            "first": first,
            "last": last,
            "part_weight": part_weight,
            "many_rivals": MANY_RIVALS,
        }
        order = engine.sql("colouring/5_order", vertices=conflicts.vertices.table, **given, **span)
        self.places = engine.store("places", order)
        placed = engine.sql("colouring/5_placed_links", places=self.places, **given)
        self.links = engine.store("links", placed)
        self.bounds = engine.rows(engine.sql("colouring/5_part_bounds", places=self.places))
        self.colours = engine.upload("colours", no_rows(COLOURS))

    def colour(self, task: Task) -> Table:
        """A table of vertex, colour and bound."""
        engine = self.engine
        self._sweep(replace(task, balance=False, capacity=None))
        bound = max(self._lower_bound(task), task.least_classes(self.places.rows))
        if task.balance:
            self._sweep(replace(task, sweep="level"))
        if task.capacity and self._classes()["largest"] > task.capacity:
            self._sweep(replace(task, sweep="spill"))
        values = {"colours": self.colours, "places": self.places, "bound": bound}
        result = engine.store("colours", engine.sql("colouring/7_unplaced", **values))
        for table in (self.colours, self.places, self.links):
            engine.drop(table)
        return result

    def _sweep(self, task: Task) -> None:
        """Each part sees the latest colours of all the others, so none makes a conflict."""
        engine = self.engine
        for bounds in self.bounds:
            span = {"first": bounds["first_place"], "last": bounds["last_place"]}
            rows = engine.sql(
                "colouring/6_part",
                places=self.places,
                links=self.links,
                colours=self.colours,
                are_holdings=self.are_holdings,
                is_coloured=task.sweep != "fit",
                **span,
            )
            part = engine.map_parts("part", rows, "part", task, COLOURS)
            both = engine.sql("colouring/6_updated", colours=self.colours, part=part, **span)
            self._replace_colours(engine.store("colours", both))
            engine.drop(part)

    def _lower_bound(self, task: Task) -> int:
        """From the first part, a resource or an odd cycle. With no odd cycle, it recolours."""
        from ductda.kernels.colouring.bounds import two_colouring

        engine, found = self.engine, self._classes()
        if self.are_holdings:
            holders = engine.row(engine.sql("colouring/6_most_holders", links=self.links))
            return int(max(found["bound"], holders["holders"]))
        if found["colours"] < 3 or found["bound"] >= 3:
            return int(max(found["bound"], min(found["colours"], 2)))
        count, edges = self.places.rows, partial(streamed, engine, self.links)
        sides = task.resources.compute(lambda job: two_colouring(job, count, edges), ADVICE)
        if sides is None:
            return 3
        self._replace_colours(engine.upload("colours", colour_table(0, sides, 2)))
        return 2

    def _classes(self) -> dict[str, Any]:
        return self.engine.row(self.engine.sql("colouring/6_classes", colours=self.colours))

    def _replace_colours(self, colours: Table) -> None:
        self.engine.drop(self.colours)
        self.colours = colours
