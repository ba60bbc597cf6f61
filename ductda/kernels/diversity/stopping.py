"""What the farthest-first kernels fill in, and the rule by which they stop."""

from typing import NamedTuple

from ductda.kernels.jit import inline, poll
from ductda.kernels.job import Flags, Floats, Ints


class TraversalState(NamedTuple):
    order: Ints
    distances: Floats
    """From each point of the order to the nearest earlier one; then the same for the next point."""
    forced: int
    """How many points of `order` are given."""
    min_distance: float
    k: int
    share: float
    """With k > 1, the order ends once the distance is at most this share of the k-th point's."""
    stop: Flags


@inline
def is_done(state: TraversalState, taken: int, farthest: float) -> bool:
    """Records the distance of the next point, and says whether to stop before it."""
    poll(state.stop)
    state.distances[taken] = max(farthest, 0.0)
    if taken < state.forced:
        return False
    if taken == len(state.order) or farthest < state.min_distance:
        return True
    return bool(1 < state.k <= taken and farthest <= state.share * state.distances[state.k - 1])
