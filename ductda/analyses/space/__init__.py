"""Points as a metric space: stored in the form that their metric reads."""

from ductda.analyses.space.form import Form, Space
from ductda.analyses.space.preparing import read_space

__all__ = ["Form", "Space", "read_space"]
