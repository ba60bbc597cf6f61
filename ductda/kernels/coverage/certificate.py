"""Decides whether the fence bounds in the Rips complex, and gives the evidence either way."""

import numpy as np

from ductda.kernels.coverage.chains import Chain, fill, obstacles
from ductda.kernels.coverage.network import Network, among, swept
from ductda.kernels.coverage.thinning import stay_awake
from ductda.kernels.job import Ints, Job


def certify(
    job: Job, vertex_count: int, src: Ints, dst: Ints, fence: Ints
) -> tuple[Chain, list[Ints]]:
    """A chain on few vertices whose boundary is the fence, or else an empty one and the loops.

    Each edge is listed once, the fence's among them.
    """
    network = swept(job, vertex_count, src, dst, int(fence.min()))

    def fence_in(part: Network) -> Ints:
        number = job.empty(vertex_count)
        number[part.name] = np.arange(len(part.name))
        return number[fence]

    thinned = among(job, network, stay_awake(job, network, fence_in(network)))
    if chain := fill(job, thinned, fence_in(thinned)):
        return chain, []
    # Thinning widens every hole as far as it can, so the loops come from the whole network.
    empty = Chain(np.empty((0, 3), np.int32), np.empty(0, np.int64))
    return empty, obstacles(job, network, fence_in(network))
