"""Random diagrams, and GUDHI's answers."""

import json
import subprocess

import numpy as np
import pytest

from benchmarks.harness import Skipped, gudhi_python


def random_diagram(rng, most, shape="plane"):
    count = rng.integers(0, most + 1)
    birth, length = rng.normal(size=count), rng.exponential(size=count)
    if shape == "line":
        birth[:] = 0
    if shape == "ties":
        birth, length = np.round(birth * 2), np.ceil(length * 2)
    return np.column_stack([birth, birth + length])


def from_gudhi(script, given):
    """The script sees `given`, and leaves its answer in `found`."""
    try:
        python = gudhi_python()
    except Skipped as reason:
        pytest.skip(str(reason))
    whole = f"import json, sys, numpy as np\ngiven = json.load(sys.stdin)\n{script}\n"
    whole += "print(json.dumps(found, default=np.ndarray.tolist))"
    text = json.dumps(given, default=np.ndarray.tolist)
    done = subprocess.run([python, "-c", whole], input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
