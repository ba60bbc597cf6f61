"""The manual covers the program, and its examples run."""

import inspect
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ductda.api  # noqa: F401 (declares the commands)
from ductda.commands.declaring import COMMANDS
from ductda.engine import sqlfiles

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
MANUAL = "\n".join(page.read_text() for page in PAGES)
# Spark needs a cluster, and the guides have tests of their own.
NOT_RUN = [ROOT / "docs/spark.md", *(ROOT / "docs/guides").glob("*.md")]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.fixture
def beside_fixtures(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "fixtures", tmp_path / "fixtures")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("words", COMMANDS)
def test_each_option_is_documented(words):
    for name in inspect.signature(COMMANDS[words].function).parameters:
        spellings = rf"--{name.replace('_', '-')}\b|\b{name}=|`{name}`|`-{name}\b|`\.{name}\("
        assert re.search(spellings, MANUAL), f"{words}: {name} is not documented"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]*))?\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize(
    "page",
    [p for p in PAGES if p not in NOT_RUN and blocks(p, "(?:console|python)")],
    ids=lambda page: page.name,
)
def test_examples_run(cli, beside_fixtures, page):
    """`console` and `python` blocks run as written; `sh` and `text` blocks are only shown."""
    for line in re.findall(r"^\$ ductda (.*)", "".join(blocks(page, "console")), re.MULTILINE):
        cli(*shlex.split(line))
    exec(compile("\n".join(blocks(page, "python")), page.name, "exec"), {})


def test_each_page_is_listed_in_the_readme():
    readme = (ROOT / "README.md").read_text()
    assert [
        page.name for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in readme
    ] == []


def test_the_shell_example_runs(cli, shell, beside_fixtures):
    Path("ductda.sql").write_text(cli("macros").out)
    done = shell(blocks(ROOT / "docs/macros.md", "sql")[0])
    assert (done.returncode, done.stderr) == (0, "")
    assert "WARNING" not in done.stdout


def test_the_fixtures_are_what_their_generators_make(tmp_path):
    subprocess.run([sys.executable, ROOT / "fixtures/make.py", tmp_path], check=True)
    kept = {p.name: p.read_text() for p in (ROOT / "fixtures").glob("*.*") if p.suffix != ".py"}
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == kept


def test_each_sql_file_states_its_purpose_and_version():
    for path in sqlfiles.SQL_FOLDER.rglob("*.sql"):
        file = sqlfiles.load(path.relative_to(sqlfiles.SQL_FOLDER).with_suffix("").as_posix())
        assert re.match(r"-- (?!Version|Reads|Produces)\S", file.source), file.path
        assert file.version >= 1
