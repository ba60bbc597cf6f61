"""Puts sensors to sleep, one by one, without changing whether the fence is a boundary.

If a vertex's link has no loop, the triangles of a 2-chain at that vertex can be replaced by
triangles of the link. A link surely has none if removing dominated vertices leaves it no edge.
"""

import numpy as np

from ductda.kernels.coverage.network import Link, Network, joined, load_link, new_link
from ductda.kernels.jit import helper, kernel, poll
from ductda.kernels.job import Flags, Ints, Job


def stay_awake(job: Job, network: Network, fence: Ints) -> Ints:
    """The vertices that remain, ascending; those of the fence are among them."""
    count = len(network.name)
    awake, exempt = job.full(count, True, np.bool_), job.full(count, True, np.bool_)
    queue = np.setdiff1d(np.arange(count, dtype=np.int32), fence, assume_unique=True)
    _thin(network, new_link(job, network), queue.astype(np.int32), awake, exempt)
    return np.flatnonzero(awake)


@kernel
def _thin(network: Network, link: Link, queue: Ints, awake: Flags, exempt: Flags) -> None:
    """`queue` is a ring. A vertex is `exempt` from joining it if it is in it, or on the fence."""
    head, tail = 0, len(queue)
    while head < tail:
        poll(network.stop)
        vertex = queue[head % len(queue)]
        head += 1
        exempt[vertex] = False
        count = 0
        for arc in range(network.start[vertex], network.start[vertex + 1]):
            link.members[count] = network.neighbours[arc]
            count += awake[network.neighbours[arc]]
        if _collapses(link.rows, count, load_link(network, link, count)):
            awake[vertex] = False
            for i in range(count):
                if not exempt[link.members[i]]:
                    queue[tail % len(queue)], exempt[link.members[i]] = link.members[i], True
                    tail += 1


@helper
def _collapses(rows: Ints, count: int, words: int) -> bool:
    """Whether removing dominated vertices, one by one, leaves the link with no edge."""
    progress = stuck = True
    while progress and stuck:
        progress = stuck = False
        for i in range(count):
            alone, dominated = True, False
            for j in range(count):
                if joined(rows, i, j):
                    alone, dominated = False, True
                    for word in range(words):
                        own = (word == j >> 6) << (j & 63)
                        if rows[i, word] & ~rows[j, word] != own:
                            dominated = False
                            break
                    if dominated:
                        break
            if dominated:
                for j in range(count):
                    rows[j, i >> 6] &= ~(1 << (i & 63))
                for word in range(words):
                    rows[i, word] = 0
            progress |= dominated
            stuck |= not (alone or dominated)
    return not stuck
