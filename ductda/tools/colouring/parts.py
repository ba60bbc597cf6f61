"""Colours a group that is too large to hold, one part of its order after another."""

from dataclasses import replace
from functools import partial
from typing import Any

from ductda.engine.base import Engine, Table
from ductda.engine.columns import no_rows
from ductda.kernels.colouring import MANY_RIVALS
from ductda.tools.colouring.colourer import ADVICE, COLOURS, Colourer, colour_table, edge_batches
from ductda.tools.colouring.conflicts import ConflictTables


class LargeGroup:
    """The vertices from `first` to `last`. Within it, a vertex goes by its place in the order."""

    def __init__(
        self, engine: Engine, conflicts: ConflictTables, first: int, last: int, part_weight: int
    ) -> None:
        self.engine, self.are_holdings = engine, conflicts.are_holdings
        given = {"links": conflicts.links, "are_holdings": self.are_holdings}
        span = {"first": first, "last": last, "vertices": conflicts.vertices.table}
        limits = {"part_weight": part_weight, "many_rivals": MANY_RIVALS}
        order = engine.sql("colouring/5_order", **given, **span, **limits)
        self.places = engine.store("places", order)
        placed = engine.sql("colouring/5_placed_links", places=self.places, **given)
        self.links = engine.store("links", placed)
        self.bounds = engine.rows(engine.sql("colouring/5_part_bounds", places=self.places))
        self.colours = engine.upload("colours", no_rows(COLOURS))

    def colour(self, colourer: Colourer) -> Table:
        """A table of vertex, colour and bound."""
        engine = self.engine
        self._sweep(replace(colourer, balance=False, capacity=None))
        bound = max(self._lower_bound(colourer), colourer.least_classes(self.places.rows))
        if colourer.balance:
            self._sweep(replace(colourer, sweep="level"))
        if colourer.capacity and self._classes()["largest"] > colourer.capacity:
            self._sweep(replace(colourer, sweep="spill"))
        values = {"colours": self.colours, "places": self.places, "bound": bound}
        result = engine.store("colours", engine.sql("colouring/7_unplaced", **values))
        for table in (self.colours, self.places, self.links):
            engine.drop(table)
        return result

    def _sweep(self, colourer: Colourer) -> None:
        """Each part sees the latest colours of all the others, so none makes a conflict."""
        engine = self.engine
        for bounds in self.bounds:
            span = {"first": bounds["first_place"], "last": bounds["last_place"]}
            tables = {"places": self.places, "links": self.links, "colours": self.colours}
            state = {"are_holdings": self.are_holdings, "is_coloured": colourer.sweep != "fit"}
            rows = engine.sql("colouring/6_part", **tables, **state, **span)
            part = engine.map_parts("part", rows, "part", colourer, COLOURS)
            both = engine.sql("colouring/6_updated", colours=self.colours, part=part, **span)
            self._replace_colours(engine.store("colours", both))
            engine.drop(part)

    def _lower_bound(self, colourer: Colourer) -> int:
        """From the first part, a resource or an odd cycle. With no odd cycle, it recolours."""
        from ductda.kernels.colouring.bounds import two_colouring

        engine, found = self.engine, self._classes()
        if self.are_holdings:
            holders = engine.row(engine.sql("colouring/6_most_holders", links=self.links))
            return int(max(found["bound"], holders["holders"]))
        if found["colours"] < 3 or found["bound"] >= 3:
            return int(max(found["bound"], min(found["colours"], 2)))
        count, edges = self.places.rows, partial(edge_batches, engine, self.links)
        sides = colourer.resources.compute(lambda job: two_colouring(job, count, edges), ADVICE)
        if sides is None:
            return 3
        self._replace_colours(engine.upload("colours", colour_table(0, sides, 2)))
        return 2

    def _classes(self) -> dict[str, Any]:
        return self.engine.row(self.engine.sql("colouring/6_classes", colours=self.colours))

    def _replace_colours(self, colours: Table) -> None:
        self.engine.drop(self.colours)
        self.colours = colours
