"""Pictures and progress in Python, and the example notebook in a real kernel."""

import gc
import re

import nbformat
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from matplotlib.figure import Figure
from nbclient import NotebookClient
from shapes import circle

import ductda
from ductda.runtime import result as results

SLOW_PHASES = """
import time
from ductda.engine.journal import Journal
for name, quiet in [("told", False), ("hushed", True)]:
    with Journal(quiet=quiet).phase(name):
        time.sleep(1.2)
"""


@pytest.fixture(scope="module")
def bars():
    return ductda.barcode(circle(40, 0.1))


def test_the_example_notebook_runs_and_slow_work_shows_progress(project, tmp_path):
    notebook = nbformat.read(project / "examples/shape.ipynb", 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    notebook.cells.append(nbformat.v4.new_code_cell(SLOW_PHASES))
    lines = []

    class Watching(NotebookClient):
        def process_message(self, message, cell, index):
            if cell.source == SLOW_PHASES and "display_data" in message["msg_type"]:
                lines.append(message["content"]["data"]["text/plain"])
            return super().process_message(message, cell, index)

    Watching(notebook, timeout=250, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output.get("data", {}) for output in outputs]
    [frame] = [data["text/html"] for data in shown if "<iframe" in data.get("text/html", "")]
    assert "1 loop" in frame
    assert any("image/png" in data for data in shown)
    assert re.search(r"radius of (0\.9|1\.0)", "".join(out.get("text", "") for out in outputs))
    assert ({line.split()[0] for line in lines[:-1]}, lines[-1]) == ({"told"}, "")


def test_plot_draws_the_bars_on_the_given_axes(bars):
    left, right = Figure().subplots(1, 2)
    loops = [[row["birth"], row["death"]] for row in bars.to_pylist() if row["dim"] == 1]
    assert ductda.plot(bars, left) is left
    assert sorted(left.collections[1].get_offsets().tolist()) == sorted(loops)
    ductda.plot(bars.to_pandas(), ax=right, kind="barcode")
    assert [line[:, 0].tolist() for line in right.collections[1].get_segments()] == loops


def test_a_filtered_barcode_is_counted_afresh(bars):
    loops = bars.filter(pc.field("dim") == 1)
    legend = ductda.plot(loops, Figure().subplots()).get_legend()
    assert [text.get_text().split(" bar")[0] for text in legend.texts] == [f"H1: {len(loops)}"]
    assert "Piece 1" not in ductda.show(loops).html.partition("</script>")[0]


@pytest.mark.parametrize("sign", [1, -1], ids=["rising", "falling"])
def test_bars_of_negative_values_are_all_in_view(sign):
    ends = sign * np.array([[-5.0, np.inf], [-4, -1], [-3, -2]])
    table = pa.table({"dim": [0, 0, 3], "birth": ends[:, 0], "death": ends[:, 1]})
    axes = ductda.plot(table, Figure().subplots())
    spots = np.vstack([dots.get_offsets() for dots in axes.collections])
    assert len(spots) == 3
    assert min(axes.get_xlim()) < spots.min() < spots.max() < max(axes.get_ylim())
    assert "3-hole 1" in ductda.show(table).html


@pytest.mark.parametrize("sign", [1, -1])
def test_a_bar_that_is_there_from_the_start_is_drawn(sign):
    ring = np.pad([[3.0]], 1, constant_values=-np.inf)
    for values in (ring, ring[0]):
        bars = ductda.barcode(sign * values, kind="grid", superlevel=sign < 0)
        assert ("there from the start" in ductda.show(bars).html) == (values is ring)
        assert np.isfinite(ductda.plot(bars, Figure().subplots()).get_xlim()).all()


@pytest.mark.parametrize("draw", [ductda.show, ductda.plot])
@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("bars.csv", "give the result of ductda.barcode"),
        (pa.table({"dim": [0], "birth": [0.0], "death": [1.0]})[:0], "no bars"),
        (pa.table({"dim": [0], "birth": [0.0], "death": [None]}), "inf for no end"),
        (pa.table({"dim": ["H0"], "birth": [0.0], "death": [1.0]}), "needs numbers"),
    ],
)
def test_what_is_no_barcode_is_refused(draw, given, cause):
    with pytest.raises(ductda.InputError, match=cause):
        draw(given)


def test_a_page_is_not_saved_with_its_table_and_ends_with_it():
    points = circle(30, 0.02)
    table = pa.table({"name": ["private"] * 30, "x": points[:, 0], "y": points[:, 1]})
    found = ductda.report(table, label="name")
    assert '"private"' in ductda.show(found).html
    assert "private" not in str(found.schema.metadata)
    key = id(found)
    del found
    gc.collect()
    assert key not in results._PAGES
