import csv
import io
import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from oracle import brute_rips, simplices_of, uniform_cube

import ductda

POINTS, EPS = uniform_cube(40, neighbours=8)


@pytest.fixture(autouse=True)
def square(tmp_path):
    (tmp_path / "square.csv").write_text("id,x,y,label\n1,0,0,a\n2,1,0,b\n3,1,1,c\n4,0,1,d\n")


def test_the_summary_names_what_was_done(cli):
    printed = cli("rips", "square.csv", "--eps", 1.5, "--max-dim", "all", "--verbose")
    summary, _, times = printed.out.partition("\ntime ")
    lines = dict(re.split(r"(?<=\S) {2,}", line) for line in summary.splitlines())
    assert lines.items() >= {
        "points": "4",
        "columns": "x, y",
        "left out": "label",
        "grid axes": "x, y",
        "pairs tested": "6",
        "simplices": "15",
        "  dimension 2": "4",
    }.items()  # fmt: skip
    assert "edges" in times
    assert printed.err == ""


def test_json_quiet_and_show_sql(cli):
    summary = json.loads(cli("edges", "square.csv", "--eps", 1, "--json").out)
    assert (summary["points"], summary["simplices"]) == (4, [4, 4])
    assert cli("edges", "square.csv", "--eps", 1, "--quiet").out == ""
    assert "a.grid_key = b.cell" in cli("edges", "square.csv", "--eps", 1, "--show-sql").err


def read_csv(text):
    rows = csv.DictReader(io.StringIO(text))
    return [{name: json.loads(cell) for name, cell in row.items()} for row in rows]


@pytest.mark.parametrize(
    ("target", "read"),
    [
        ("it's out.parquet", lambda path: pq.read_table(path).to_pylist()),
        ("out.csv", lambda path: read_csv(path.read_text())),
        ("out.json", lambda path: json.loads(path.read_text())),
        ("out.jsonl", lambda path: list(map(json.loads, path.read_text().splitlines()))),
    ],
)
def test_each_output_format_is_exact(cli, tmp_path, target, read):
    result = ductda.rips(POINTS, EPS, 3, output=target)
    assert result.num_rows == 0
    assert simplices_of(pa.Table.from_pylist(read(Path(target)))) == brute_rips(POINTS, EPS, 3)
    cli("edges", "square.csv", "--eps", 0.5, "-o", target)
    assert read(Path(target)) == []
    assert {path.name for path in tmp_path.iterdir()} == {"square.csv", target}


def test_json_output_is_strict_and_keeps_text(cli):
    cli(
        "query",
        """SELECT 'inf'::DOUBLE AS "a'", e'"\\t\\\\' AS b, [NULL, -"a'"] AS c""",
        "-o",
        "out.json",
    )
    rows = json.loads(Path("out.json").read_text(), parse_constant=pytest.fail)
    assert rows == [{"a'": float("inf"), "b": '"\t\\', "c": [None, float("-inf")]}]


def test_a_pipe_gets_only_the_rows(cli):
    printed = cli("edges", "square.csv", "--eps", 1, "-o", "-")
    assert printed.out.splitlines()[0] == "src,dst,distance"
    assert sorted(printed.out.splitlines()[1:]) == ["1,2,1.0", "1,4,1.0", "2,3,1.0", "3,4,1.0"]
    assert "points" in printed.err


def test_only_csv_files_escape_formulas(cli):
    ids = ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", "-5", "007", "a=b"]
    pq.write_table(pa.table({"id": ["!", *ids], "x": [0.0] * 8}), "ids.parquet")

    def targets(text):
        return {row["dst"] for row in csv.DictReader(io.StringIO(text)) if row["src"] == "!"}

    assert targets(cli("edges", "ids.parquet", "--eps", 1, "-o", "-").out) == set(ids)
    summary = json.loads(cli("edges", "ids.parquet", "--eps", 1, "-o", "out.csv", "--json").out)
    assert targets(Path("out.csv").read_text()) == {f"'{i}" for i in ids[:4]} | set(ids[4:])
    assert summary["escaped_formulas"] == 4 * 7


def test_query_has_the_macros_and_the_stored_views(cli):
    cli("edges", "square.csv", "--eps", 1, "--db", "a.duckdb")
    sql = "SELECT count(*) AS n FROM ductda.edges JOIN rips_edges('square.csv', 2) USING (src, dst)"
    assert cli("query", sql, "--db", "a.duckdb", "--quiet").out.split() == ["n", "4"]
    assert "(40 of 5,000 rows" in cli("query", "FROM range(5000)").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("edges square.csv", "eps is needed"),
        ("edges square.csv --eps -1", "eps must be"),
        ("edges square.csv --eps nan", "eps must be"),
        ("edges square.csv --eps 0,5", "--eps takes DISTANCE"),
        ("edges missing.csv --eps 1", "missing.csv"),
        ("edges --eps 1", "INPUT"),
        ("edges square.csv --eps 1 --colour", "--colour"),
        ("rips square.csv --eps 1 --max-dim many", "--max-dim takes N|all"),
        ("edges square.csv --eps 1 -o out.xls", "must end in .parquet"),
        ("edges square.csv --eps 1 -o nowhere/out.csv", "does not exist"),
        ("edges square.csv --eps 1 -o ./square.csv", "also an input"),
        ("edges sq*.csv --eps 1 -o square.csv", "also an input"),
        ("edges square.csv --eps 1 --count-only -o out.csv", "no rows to write"),
        ("query FROM'square.csv' -o square.csv", "also an input"),
        ("query SELEC", "the query"),
    ],
)
def test_bad_usage_is_one_line_and_changes_nothing(cli, tmp_path, arguments, message):
    before = Path("square.csv").read_text()
    assert message in cli(*arguments.split(), status=2).err
    assert [path.name for path in tmp_path.iterdir()] == ["square.csv"]
    assert Path("square.csv").read_text() == before


def test_an_output_may_not_be_a_part_of_an_input_folder(cli):
    Path("parts").mkdir()
    pq.write_table(pa.table({"x": [0.5, 1.0]}), "parts/a.parquet")
    assert (
        "also an input" in cli("edges", "parts", "--eps", 1, "-o", "parts/a.parquet", status=2).err
    )
    cli("edges", "square.csv", "--decimal", ".", "--eps", 1, "-o", "parts/a.parquet")


def test_an_output_may_not_be_what_a_view_or_a_relation_reads(cli):
    views = "CREATE VIEW raw AS FROM 'square.csv'; CREATE VIEW \"my points\" AS FROM main.raw"
    cli("query", views, "--db", "a.duckdb")
    for line in (["edges", "my points", "--eps", 1], ["query", "SELECT id FROM raw"]):
        assert "also an input" in cli(*line, "--db", "a.duckdb", "-o", "square.csv", status=2).err
    with pytest.raises(ductda.InputError, match="also an input"):
        ductda.edges(duckdb.read_csv("square.csv"), 1, output="square.csv")
    for _ in range(2):
        cli("query", "SELECT *, '*' FROM raw", "--db", "a.duckdb", "-o", "copy.csv")


def test_progress_shows_on_a_terminal(tmp_path):
    terminal, programs_end = pty.openpty()
    command = [sys.executable, "-m", "ductda", "edges", tmp_path / "square.csv", "--eps", "1"]
    environment = {**os.environ, "TERM": "xterm"}
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=programs_end, env=environment, check=True
    )
    assert re.search(rb"grid.* \d+ s", os.read(terminal, 100_000))
    assert b"\x1b" not in done.stdout


def test_a_json_preview_keeps_columns_of_one_name(cli):
    printed = json.loads(cli("query", "SELECT 1 AS a, 2 AS a", "--json").out)
    assert printed["preview"] == [{"a": 1, "a_2": 2}]
