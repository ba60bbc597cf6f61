import pytest


@pytest.fixture(params=["matrix", "lists"])
def layout(request, monkeypatch):
    """Run a test on both layouts of the graph; small graphs would all get the matrix."""
    if request.param == "lists":
        monkeypatch.setattr("ductda.kernels.homology.graph._SMALL_MATRIX", 0)
        monkeypatch.setattr("ductda.kernels.homology.graph._CELLS_PER_EDGE", 0)
        monkeypatch.setattr("ductda.kernels.homology.graph._VERTICES_PER_PASS", 30)


@pytest.fixture(params=["roomy", "cramped"])
def buffers(request, monkeypatch):
    """Run a test also with buffers so small that the kernels must resume many times."""
    if request.param == "cramped":
        monkeypatch.setattr("ductda.kernels.homology.rows._FIRST_CAPACITY", 2)
