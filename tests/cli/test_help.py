"""Each command that the program offers is in the manual, and the example in its help works."""

import io
import re
import shlex
import shutil
from itertools import pairwise
from pathlib import Path

import pytest
from guide_runner import COMPILING
from typer.main import get_command

import ductda
from ductda.cli.commands import make_app

PAIRS = "src,dst\n1,2\n2,3\n3,1\n3,4\n4,5\n5,6\n6,4\n"
TEXTS = {
    "bars.csv": "site,dim,birth,death\na,0,0,inf\na,1,1,3\nb,0,0,inf\nb,0,0,2\n",
    "calls.csv": "src,dst,minutes\nann,bo,9\nbo,cy,1\ncy,di,8\n",
    "edges.csv": PAIRS,
    "follows.csv": PAIRS,
    "friends.csv": PAIRS,
    "links.csv": PAIRS,
    "locks.csv": "job,lock\nbackup,disk\nindex,disk\nindex,cpu\nmail,net\n",
    "pairs.csv": "user,item\n1,20\n",
    "people.csv": "id,age\n1,20\n2,30\n3,40\n4,50\n5,60\n6,70\n",
    "ratings.csv": "user,item,rating\n1,10,4\n2,10,5\n2,20,3\n",
    "roads.csv": "src,dst,distance\nOslo,Bern,17\nBern,Rome,9\n",
    "signal.csv": "time,level\n" + "".join(f"{at},{at % 20 / 3}\n" for at in range(200)),
}
FIXTURES = {
    "fence.txt": "fence.txt",
    "field.csv": "field.csv",
    "points.csv": "ring.csv",
    "sensors.csv": "ring.csv",
    "torus.off": "torus.off",
}
PROFILES = ("monday.profile", "tuesday.profile")


def commands_below(command, words=()):
    """The words of `command` and of all below it, with whether each is a group."""
    children = getattr(command, "commands", {})
    found = {" ".join(words): bool(children)}
    for name, child in children.items():
        found |= commands_below(child, (*words, name))
    return found


IS_GROUP = commands_below(get_command(make_app()))


def example_of(cli, words):
    shown = re.search(r"Example:\n +(ductda .*)", cli(*words.split(), "--help").out)
    assert shown, f"the help of `ductda {words}` has no example"
    assert shown[1].startswith(f"ductda {words}")
    return shlex.split(shown[1])[1:]


def test_the_manual_lists_just_the_commands_there_are(project):
    rows = re.findall(r"^\| (`ductda .*?) \|", (project / "docs/cli.md").read_text(), re.MULTILINE)
    listed = re.findall(r"`ductda((?: [a-z][a-z-]*)+)", "\n".join(rows))
    assert {words.strip() for words in listed} == {w for w, group in IS_GROUP.items() if not group}


@pytest.mark.parametrize("words", IS_GROUP, ids=lambda words: words or "ductda")
def test_the_example_in_the_help_runs(cli, project, words, monkeypatch):
    arguments = example_of(cli, words)
    if ">" in arguments:
        arguments = arguments[: arguments.index(">")]
    for name in re.findall(r"\w+\.\w+", " ".join(arguments)):
        if name in TEXTS:
            Path(name).write_text(TEXTS[name])
        elif name in FIXTURES:
            shutil.copy(project / "fixtures" / FIXTURES[name], name)
        elif name in PROFILES:
            ductda.profile(project / "fixtures/ring.csv", save=name)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"SELECT 1;")))
    printed = cli(*arguments)
    assert printed.out and printed.err in ("", COMPILING)
    for option, value in pairwise(arguments):
        if option in ("-o", "--db", "--plot", "--save"):
            assert Path(value).stat().st_size


def test_the_help_puts_the_main_options_first_and_groups_the_rest(cli):
    text = cli("barcode", "--help").out
    groups = dict(re.findall(r"^(\w[^\n]*):\n(.*?)(?=^\w|\Z)", text, re.MULTILINE | re.DOTALL))
    assert list(groups)[:3] == ["Input", "Options", "Rows and columns"]
    assert "--eps" in groups["Options"] and "--output" in groups["Options"]
    assert "--memory SIZE" in groups["Memory, cores and engine"]


def test_a_command_offers_only_the_options_that_apply(cli):
    assert "--engine" not in cli("query", "--help").out
    assert "--metric" not in cli("coverage", "--help").out


def test_the_summary_leads_with_the_answer_and_keeps_details_for_verbose(cli, project):
    arguments = ("rips", project / "fixtures/ring.csv", "--eps", 1 / 7)
    brief, verbose = cli(*arguments).out, cli(*arguments, "--verbose").out
    assert brief.startswith("simplices") and re.search(r"^eps +0\.142857$", brief, re.MULTILINE)
    for label in ("plan", "pairs tested", "time"):
        assert f"\n{label} " in verbose and f"\n{label} " not in brief
