"""Which sets meet the quotas: those whose points can each take a seat in one of their categories.

These are the independent sets of a transversal matroid; with one category to a point, of a
partition matroid.
"""

from collections import defaultdict

import numpy as np

from ductda.kernels.runtime import Flags, Ints


class Seating:
    def __init__(self, count: int, points: Ints, categories: Ints, seats: Ints) -> None:
        """`points`, ascending, and `categories` list who belongs where."""
        self._count, self._points, self._categories = count, points, categories
        self._starts = np.searchsorted(points, np.arange(count + 1))
        self.free = seats.copy()
        self._seated: dict[int, tuple[int, list[int]]] = {}
        """Each point's seat, and all its categories."""

    def allowed(self) -> Flags:
        """The points of which any one could be added."""
        is_open = self.free > 0
        is_open[list(self._moves())] = True
        allowed = np.zeros(self._count, np.bool_)
        allowed[self._points[is_open[self._categories]]] = True
        return allowed

    def add(self, point: int) -> bool:
        """Seats the point, moving others along an augmenting path; False if there is none."""
        own: list[int] = self._categories[self._starts[point] : self._starts[point + 1]].tolist()
        moves = self._moves()
        category = next((c for c in own if self.free[c] or c in moves), None)
        if category is None:
            return False
        self._seated[point] = category, own
        while not self.free[category]:
            point, category = moves[category]
            self._seated[point] = category, self._seated[point][1]
        self.free[category] -= 1
        return True

    def remove(self, point: int) -> None:
        self.free[self._seated.pop(point)[0]] += 1

    def _moves(self) -> dict[int, tuple[int, int]]:
        """For each full category that can make room: who leaves it, and for where."""
        would_come = defaultdict(list)
        for point, (seat, own) in self._seated.items():
            if len(own) > 1 and not self.free[seat]:
                for category in own:
                    would_come[category].append((point, seat))
        moves = {}
        reached = [category for category in would_come if self.free[category]]
        for category in reached:
            for point, seat in would_come[category]:
                if seat not in moves:
                    moves[seat] = point, category
                    reached.append(seat)
        return moves
