"""A Mapper graph in the form that networkx takes."""

from collections import Counter, defaultdict
from itertools import combinations
from typing import Any

from ductda.errors import InputError
from ductda.topology.conversions import whole_result


def to_networkx(members: Any) -> Any:
    """The result of `mapper`, or any table with node and id, as a `networkx.Graph`.

    A node has the attributes `size` and `ids`, and a link has `shared`, its number of rows.
    """
    table = whole_result(members, "mapper", ["node", "id"])
    try:
        import networkx
    except ImportError:
        raise InputError("to_networkx needs networkx: pip install networkx") from None
    ids_in, nodes_of = defaultdict(list), defaultdict(list)
    rows = zip(table["node"].to_pylist(), table["id"].to_pylist(), strict=True)
    for node, id_ in sorted(set(rows)):
        ids_in[node].append(id_)
        nodes_of[id_].append(node)
    shared = Counter(pair for nodes in nodes_of.values() for pair in combinations(nodes, 2))
    graph = networkx.Graph()
    graph.add_nodes_from((node, {"size": len(ids), "ids": ids}) for node, ids in ids_in.items())
    graph.add_edges_from((*pair, {"shared": count}) for pair, count in sorted(shared.items()))
    return graph
