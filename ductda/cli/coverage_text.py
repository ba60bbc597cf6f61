"""The verdict of `coverage`, with its longest loops and widest gaps, for a person."""

from collections.abc import Iterator
from typing import Any

KEYS = ("needed", "covered", "loops", "gaps")
_MOST_SHOWN = 5
_MOST_IDS = 12


def verdict_lines(summary: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield "certified", "yes" if summary["certified"] else "no"
    if summary["certified"]:
        yield "needed", f"{summary['needed']:,}; the other sensors may sleep"
        return
    loops, gaps = summary["loops"], summary["gaps"]
    yield "loops", f"{len(loops):,} in the way{_left_off(loops, 'longest')}"
    for loop in loops[:_MOST_SHOWN]:
        more = f", ... ({len(loop):,} in all)" * (len(loop) > _MOST_IDS)
        yield "", ", ".join(map(str, loop[:_MOST_IDS])) + more
    if gaps is None:
        yield "gaps", "unknown without coordinates; a loop need not hold one"
    elif not gaps:
        yield "gaps", "none: by their coordinates, all the sensors together cover the region"
    else:
        yield "gaps", f"{len(gaps):,} inside the fence{_left_off(gaps, 'widest')}"
        for gap in gaps[:_MOST_SHOWN]:
            yield "", "({x:.10g}, {y:.10g}) is {distance:.6g} from any sensor".format_map(gap)


def _left_off(items: list[Any], first: str) -> str:
    return f"; the {_MOST_SHOWN} {first} follow, --json has all" * (len(items) > _MOST_SHOWN)
