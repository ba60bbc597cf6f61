"""Decides which sets meet the quotas: each row must count against one of its categories.

Such sets are the independent sets of a transversal matroid. Rows with the same coordinates are
copies of one point. Adding a point assigns any of its copies to a category, and another copy may
take over later if that makes room.
"""

from collections import defaultdict
from itertools import chain

import numpy as np

from ductda.kernels.job import Flags, Ints

Categories = tuple[int, ...]


class Quotas:
    """The category that each row of a set is assigned to, and how many more each can take."""

    def __init__(self, categories: list[Categories], limits: Ints, originals: Ints) -> None:
        """Takes the categories and the first copy of each row, and the quota of each category."""
        self.limits, self.free = limits, limits.copy()
        self.categories, self._originals = categories, originals.copy()
        self._points: list[int] = originals.tolist()
        self._member_rows = np.repeat(np.arange(len(categories)), list(map(len, categories)))
        self._member_categories = np.fromiter(chain.from_iterable(categories), np.int64)
        self._assigned: dict[int, int] = {}
        # The assigned rows that have another category or a copy, in the same order.
        self._movable: dict[int, int] = {}
        self._included: set[int] = set()
        # The unassigned rows of each point that has copies, by their categories.
        self._spares: dict[int, dict[Categories, list[int]]] = {}
        for row in np.flatnonzero(np.bincount(originals)[originals] > 1)[::-1].tolist():
            copies = self._spares.setdefault(self._points[row], {})
            copies.setdefault(categories[row], []).append(row)

    @property
    def added(self) -> Ints:
        """The assigned rows, apart from the included ones."""
        return np.array([row for row in self._assigned if row not in self._included], np.int64)

    def assigned_copies(self, rows: Ints) -> list[int]:
        """For each of the rows that were added, the copy that stands in for it by now."""
        copies = defaultdict(list)
        for row in self.added[::-1].tolist():
            copies[self._points[row]].append(row)
        return [copies[self._points[row]].pop() for row in rows.tolist()]

    def restarted(self, originals: Ints) -> "Quotas":
        """The same quotas, holding only the included rows."""
        quotas = Quotas(self.categories, self.limits, originals)
        for row in sorted(self._included):
            quotas.include(row)
        return quotas

    def open_categories(self) -> Flags:
        """Those that have room or can make it. Adding rows never opens a closed one."""
        is_open = self.free > 0
        is_open[list(self._moves())] = True
        return is_open

    def rows_in(self, is_wanted: Flags) -> Flags:
        """The rows that have any of the wanted categories."""
        found = np.zeros(len(self._points), np.bool_)
        found[self._member_rows[is_wanted[self._member_categories]]] = True
        return found

    def fits(self, row: int) -> bool:
        """Whether the row has an open category."""
        own = list(self.categories[row])
        return bool(self.free[own].any() or self.open_categories()[own].any())

    def allowed(self) -> Flags:
        """The rows whose point could be added next."""
        fits = self.rows_in(self.open_categories())
        fits[list(self._assigned)] = False
        if not self._spares:
            return fits
        fits[self._originals[fits]] = True
        return fits[self._originals]

    def include(self, row: int) -> bool:
        """As `add`, but no copy may stand in for this row. Call it before any `add`."""
        self._included.add(row)
        return self._assign_one_of([row])

    def add(self, row: int) -> bool:
        """Adds the row's point, moving others along an augmenting path; False if there is none."""
        return self._assign_one_of(self._unassigned_copies(row))

    def add_one_of(self, rows: list[int]) -> bool:
        """As `add`, for rows that have no copies and count as copies of each other from now on."""
        if len(rows) > 1:
            copies = self._spares[rows[0]] = {}
            for row in rows:
                self._points[row] = self._originals[row] = rows[0]
                copies.setdefault(self.categories[row], []).append(row)
        return self.add(rows[0])

    def remove(self, row: int) -> None:
        """Removes the row's point once."""
        if self._points[row] in self._spares:
            assigned = (other for other in self._assigned if other not in self._included)
            row = next(other for other in assigned if self._points[other] == self._points[row])
        self._unassign(row)

    def _assign_one_of(self, rows: list[int]) -> bool:
        has_room = any(self.free[category] for row in rows for category in self.categories[row])
        moves = {} if has_room else self._moves()
        # The shortest path never uses a copy twice.
        steps = {category: step for step, category in enumerate(moves, start=1)}
        options = [
            (steps.get(category, 0), row, category)
            for row in rows
            for category in self.categories[row]
            if self.free[category] or category in moves
        ]
        if not options:
            return False
        _, row, category = min(options)
        while category in moves:
            leaver, successor, destination = moves[category]
            self._unassign(leaver)
            self._assign(row, category)
            row, category = successor, destination
        self._assign(row, category)
        return True

    def _assign(self, row: int, category: int) -> None:
        self._assigned[row] = category
        self.free[category] -= 1
        if copies := self._spares.get(self._points[row]):
            copies[self.categories[row]].remove(row)
        if copies or len(self.categories[row]) > 1:
            self._movable[row] = category

    def _unassign(self, row: int) -> None:
        self.free[self._assigned.pop(row)] += 1
        self._movable.pop(row, None)
        if copies := self._spares.get(self._points[row]):
            copies[self.categories[row]].append(row)

    def _unassigned_copies(self, row: int) -> list[int]:
        """One for each list of categories."""
        if copies := self._spares.get(self._points[row]):
            return [rows[-1] for rows in copies.values() if rows]
        return [] if row in self._assigned else [row]

    def _moves(self) -> dict[int, tuple[int, int, int]]:
        """The full categories that can make room, those with the fewest moves first.

        Each has the row that leaves, the row (itself or a copy) that takes over, and its category.
        """
        would_come = defaultdict(list)
        for row, current in self._movable.items():
            if not self.free[current]:
                copies = [] if row in self._included else self._unassigned_copies(row)
                for successor in (row, *copies):
                    for category in self.categories[successor]:
                        would_come[category].append((row, successor, current))
        moves = {}
        reached = [category for category in would_come if self.free[category]]
        for category in reached:
            for row, successor, current in would_come[category]:
                if current not in moves:
                    moves[current] = row, successor, category
                    reached.append(current)
        return moves
