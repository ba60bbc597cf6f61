"""The public names, which the package hands out on first use."""

from ductda import graph, monoids
from ductda.commands.angles import angles
from ductda.commands.colouring import colour, schedule
from ductda.commands.complexes import alpha, cech, edges, rips
from ductda.commands.coverage import coverage
from ductda.commands.delays import delays
from ductda.commands.diagrams import compare, features
from ductda.commands.diversity import diverse
from ductda.commands.fold import fold
from ductda.commands.homology import barcode, betti
from ductda.commands.macros import macros
from ductda.commands.mapper import mapper
from ductda.commands.neighbours import clusters, neighbours
from ductda.commands.profile import merge_profiles, profile
from ductda.commands.query import query
from ductda.commands.report import report
from ductda.errors import Error, InputError, LimitError
from ductda.reporting.notebook import plot, show
from ductda.runtime.result import summary
from ductda.tools.mapper.conversion import to_networkx
from ductda.topology.conversions import to_persim, to_simplex_tree
from ductda.version import __version__
from ductda.workspace import Workspace, connect

__all__ = [
    "Error",
    "InputError",
    "LimitError",
    "Workspace",
    "__version__",
    "alpha",
    "angles",
    "barcode",
    "betti",
    "cech",
    "clusters",
    "colour",
    "compare",
    "connect",
    "coverage",
    "delays",
    "diverse",
    "edges",
    "features",
    "fold",
    "graph",
    "macros",
    "mapper",
    "merge_profiles",
    "monoids",
    "neighbours",
    "plot",
    "profile",
    "query",
    "report",
    "rips",
    "schedule",
    "show",
    "summary",
    "to_networkx",
    "to_persim",
    "to_simplex_tree",
]
