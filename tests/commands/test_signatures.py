"""What Python users see of a command: its signature, its help and its errors."""

import inspect
import os
import pydoc
import re
from pathlib import Path
from typing import Annotated

import pytest

import ductda
from ductda.commands import declaring
from ductda.commands.declaring import COMMANDS, command
from ductda.commands.keywords import respelled
from ductda.options import InputFile, Option, PathLike
from ductda.runtime.result import Result
from scripts.write_stubs import stubs

SQUARE = [[0.0, 0.0], [0.0, 1.5], [1.5, 0.0], [1.5, 1.5]]


def test_the_stubs_are_current():
    stale = [path.name for path, text in stubs().items() if path.read_text("utf-8") != text]
    assert not stale, "run: python -m scripts.write_stubs"


def test_mypy_sees_the_parameters(project, tmp_path, monkeypatch):
    mypy = pytest.importorskip("mypy.api", reason="needs the extra `lint`")
    monkeypatch.chdir(project)
    script = tmp_path / "script.py"
    script.write_text(
        "import ductda\n"
        "ductda.barcode('a.csv', 0.5, homology=2, metric='cosine')\n"
        "ductda.connect().graph.pagerank('a.csv', damping=0.5)\n"
        "ductda.barcode('a.csv', maxdim=2)\n"
        "ductda.graph.pagerank('a.csv', damping='high')\n"
        "ductda.connect().edges('a.csv', eps='near')\n"
        "ductda.connect().graph.degrees('a.csv', damping=0.5)\n"
    )
    report, _, _ = mypy.run([os.fspath(script)])
    assert re.findall(r"script\.py:(\d+): error", report) == ["4", "5", "6", "7"], report


@pytest.mark.parametrize("words", COMMANDS)
def test_help_lists_each_parameter_and_an_example(words):
    declared = COMMANDS[words]
    text = pydoc.render_doc(declared.function, renderer=pydoc.plaintext)
    parameters = inspect.signature(declared.function).parameters
    assert "run" not in parameters
    assert all(f"\n    {name} : " in text for name in parameters)
    assert not re.search(r"Annotated|Option\(|\s--\w", text)
    [example] = re.findall(r">>> result = ductda\.[\w.]+(\(.*)", text)
    arguments, keywords = eval(f"(lambda *a, **k: (a, k)){example}")
    inspect.signature(declared.function).bind(*arguments, **keywords)


def test_a_method_has_the_signature_of_its_function():
    with ductda.connect(name="other") as workspace:
        assert inspect.signature(workspace.barcode) == inspect.signature(ductda.barcode)
        assert workspace.query("SELECT 1 AS one").to_pylist() == [{"one": 1}]


@pytest.mark.parametrize(
    ("function", "keywords", "advice"),
    [
        (ductda.barcode, {"maxdim": 2}, "use homology="),
        (ductda.rips, {"maxdim": 2}, "use max_dim="),
        (ductda.barcode, {"thresh": 2}, "use eps="),
        (ductda.barcode, {"coeff": 3}, "use field="),
        (ductda.barcode, {"distance_matrix": True}, 'use kind="matrix"'),
        (ductda.barcode, {"metric": "precomputed"}, 'give kind="matrix"'),
        (ductda.barcode, {"landmark": 3}, "use landmarks="),
        (ductda.edges, {"coeff": 3}, "help(ductda.edges) lists its options"),
    ],
)
def test_a_peers_keyword_gets_our_option(function, keywords, advice):
    with pytest.raises(ductda.InputError, match=re.escape(advice)):
        function(SQUARE, **keywords)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("add --kind matrix, or --skip 1", 'add kind="matrix", or skip=1'),
        ("use --where or --columns", "use where= or columns="),
        ("give --columns y,x if x is east", 'give columns="y,x" if x is east'),
        ("leave out --standardize and -o", "leave out standardize=True and output="),
        ("set --header no.", 'set header="no".'),
        ('try --where "y IS NOT NULL"; or', 'try where="y IS NOT NULL"; or'),
        ("column '--id' of --other", "column '--id' of --other"),
    ],
)
def test_flags_become_keywords(written, expected):
    assert respelled(written, COMMANDS["barcode"].parameters) == expected


def test_the_command_line_keeps_its_flags(cli, project):
    printed = cli("barcode", project / "fixtures/ring.csv", "--layout", "lower", status=2)
    assert printed.err == "ductda: --layout describes a matrix; add --kind matrix\n"


def test_a_new_command_cannot_overwrite_its_input(tmp_path, monkeypatch):
    monkeypatch.setattr(declaring, "COMMANDS", {})

    @command(example="ductda weigh a.csv")
    def weigh(run, weights: Annotated[InputFile, Option("Some weights.", "W")]) -> Result:
        return Result()

    path = tmp_path / "weights.csv"
    path.write_text("kept")
    for given in (path, [tmp_path / "other.csv", path]):
        with pytest.raises(ductda.InputError, match="is also an input"):
            weigh(given, output=path)
    assert path.read_text() == "kept"

    def careless(run, weights: Annotated[PathLike, Option("Some weights.", "W")]) -> Result:
        return Result()

    with pytest.raises(TypeError, match="weights names a file"):
        command(example="ductda careless a.csv")(careless)


def test_no_package_has_the_name_of_a_function():
    modules = {path.stem for path in Path(ductda.__file__).parent.iterdir()}
    assert modules & set(dir(ductda)) == {"graph", "monoids"}
