"""Shares a page's room among its holes, clusters and strays."""

from collections.abc import Sequence

from ductda.reporting.page.content import MOST_CORNERS, MOST_FEATURE_ROWS, Bar, Feature, kind_of


def share_room(bars: list[Bar], group_sizes: Sequence[int] = ()) -> tuple[list[Feature], list[int]]:
    """The holes with the rows that fit, and how many rows of each group fit."""
    holes = [bar for bar in bars if bar.dim]
    rows = [list(dict.fromkeys(id_ for simplex in bar.cycle for id_ in simplex)) for bar in holes]
    first = [bool(bar.stands_out) for bar in holes]
    sizes = [*map(len, rows), *group_sizes]
    shares = fair_shares(sizes, first + [True] * len(group_sizes), MOST_FEATURE_ROWS)
    corners = fair_shares([len(bar.cycle) * (bar.dim + 1) for bar in holes], first, MOST_CORNERS)
    features = []
    for bar, ids, share, room in zip(holes, rows, shares, corners, strict=False):
        simplices = list(filter(set(ids[:share]).issuperset, bar.cycle))[: room // (bar.dim + 1)]
        features.append(Feature(kind_of(bar.dim), bar.name, len(ids), ids[:share], simplices, bar))
    return features, shares[len(holes) :]


def fair_shares(needs: Sequence[int], goes_first: Sequence[bool], room: int) -> list[int]:
    """Those that go first get equal shares, or all they need; the others share what is left."""
    shares = [0] * len(needs)
    for turn in (True, False):
        waiting = sorted((need, at) for at, need in enumerate(needs) if goes_first[at] == turn)
        for served, (need, at) in enumerate(waiting):
            shares[at] = min(need, room // (len(waiting) - served))
            room -= shares[at]
    return shares
