"""Every command inside a query, and the shell."""

import io
import os
import signal
import sys
import sysconfig
import time
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import ductda
import ductda.api  # Declares the commands.
from ductda.commands.declaring import COMMANDS
from ductda.commands.table_functions import table_functions
from ductda.engine.failures import blamed_on_input
from ductda.options import flag

RING = "id,x,y\n" + "".join(
    f"p{at},{x},{y}\n"
    for at, (x, y) in enumerate(
        [(0, 0), (1, 0), (2, 0), (2, 1.1), (2, 2), (1, 2.1), (0, 2), (0, 1.1)]
    )
)
FILES = {
    "bars.csv": "site,dim,birth,death\na,0,0,inf\na,1,1,3\nb,0,0,inf\nb,0,0,2\n",
    "ring.csv": RING,
    "links.csv": "src,dst\n1,2\n2,3\n3,1\n3,4\n4,5\n5,6\n6,4\n",
    "ratings.csv": "user,item,rating\n1,10,4\n2,10,5\n2,20,3\n",
}
MESSAGES = {"send": "src.id", "merge": "max(message)"}
CALLS = {
    "edges": ("ring.csv", {"eps": 1.2, "where": "x < 2"}),
    "rips": ("ring.csv", {"eps": 1.5, "columns": "x,y"}),
    "cech": ("ring.csv", {"eps": 1.5}),
    "alpha": ("ring.csv", {}),
    "barcode": ("ring.csv", {"eps": 2.5, "cycles": True}),
    "betti": ("ring.csv", {"eps": 1.2}),
    "features": ("bars.csv", {"method": "landscape", "resolution": 4}),
    "compare": ("bars.csv", {"distance": "wasserstein"}),
    "neighbours": ("ring.csv", {"k": 2}),
    "angles": ("ring.csv", {"loops": 1}),
    "clusters": ("ring.csv", {}),
    "delays": ("ring.csv", {"dimension": 2, "delay": 1, "window": 4}),
    "mapper": ("ring.csv", {"lens": "x + y", "intervals": 3, "eps": 1.2}),
    "report": ("ring.csv", {}),
    "coverage": (
        "ring.csv",
        {"fence": "p0,p1,p2,p3,p4,p5,p6,p7", "broadcast": 3.0, "cover": 2.0},
    ),
    "profile": ("ring.csv", {"sample": 0}),
    "merge-profiles": ("ring.profile", {}),
    "diverse": ("ring.csv", {"k": 3}),
    "colour": ("links.csv", {}),
    "schedule": ("links.csv", {"workers": 2}),
    "graph distances": ("links.csv", {"sources": "1,4"}),
    "graph svdpp": ("ratings.csv", {"iterations": 2, "factors": 1}),
    "graph aggregate-messages": ("links.csv", MESSAGES),
    "graph pregel": ("links.csv", MESSAGES | {"initial": "id", "update": "message"}),
    "graph pagerank": ("links.csv", {"iterations": 3, "kind": "edges"}),
}
LINKS = "links.csv", {"kind": "edges"}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


@pytest.fixture
def workspace():
    with ductda.connect() as opened:
        opened.sql("CREATE TABLE ring AS FROM 'ring.csv'")
        yield opened


def rows_of(table):
    def rounded(value):
        return round(value, 12) if isinstance(value, float) else value

    return sorted(repr({k: rounded(v) for k, v in row.items()}) for row in table.to_pylist())


@pytest.mark.parametrize("name", table_functions())
def test_sql_the_command_line_and_python_give_the_same_rows(cli, name):
    command = table_functions()[name]
    data, options = CALLS.get(command.words, LINKS)
    if data == "ring.profile":
        ductda.profile("ring.csv", sample=0, save=data)
    expected = command.function(data, **options)
    assert expected.num_rows

    arguments = "".join(f", {option} := {value!r}" for option, value in options.items())
    assert rows_of(ductda.query(f"FROM {name}('{data}'{arguments})")) == rows_of(expected)

    flags = [w for k, v in options.items() for w in ([flag(k)] if v is True else [flag(k), v])]
    if name == "report":  # Its -o writes the page.
        cli("report", data, "--db", "r.duckdb")
        found = ductda.query("FROM ductda.barcode", db="r.duckdb")
    else:
        cli(*command.words.split(), data, *flags, "-o", "rows.parquet")
        found = pq.read_table("rows.parquet")
    assert rows_of(found) == rows_of(expected)


def test_every_command_but_query_is_a_table_function():
    assert {each.words for each in table_functions().values()} == COMMANDS.keys() - {"query"}


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT count(*) FROM edges('ring', 1.2) JOIN ring ON id = edges.src",
        "SELECT count(*) FROM ring, EDGES(ring, eps => 6 / 5) e WHERE id = e.src -- edges('x')",
        "SELECT count(*) FROM \"edges\"('main.ring', eps := (SELECT 1.2)) AS e(a, b, c)",
        "WITH near AS (FROM edges('ring.csv', 1.2)) SELECT count(*) FROM near",
        "WITH ring AS (FROM main.ring), n AS (FROM edges('ring', 1.2)) SELECT count(*) FROM n",
        "SELECT count(*) FROM edges((SELECT id, x * 2 AS x, y * 2 AS y FROM ring), 2.4)",
        "SELECT count(*) FROM graph_degrees((FROM edges('ring', 1.2))) WHERE degree = 2",
        "CREATE VIEW v AS FROM ring; CREATE TABLE t AS FROM edges(v, 1.2); SELECT count(*) FROM t",
        "COPY (FROM edges('ring', 1.2)) TO 'a.parquet'; SELECT count(*) FROM 'a.parquet'",
        'CREATE TABLE "my ring" AS FROM ring; SELECT count(*) FROM edges(main."my ring", 1.2)',
        "CREATE TABLE Ä AS FROM ring; CREATE TABLE ä(x INT); SELECT count(*) FROM edges(Ä, 1.2)",
        """WITH "a b" AS (FROM ring) SELECT count(*) FROM edges('A b', 1.2)""",
        "SELECT count(*) FROM rips(ring, 1.2) WHERE dim = 1",
        'WITH "a b" AS (FROM ring) SELECT count(*) FROM rips("a b", 1.2) WHERE dim = 1',
        "CREATE MACRO m(t) AS TABLE FROM rips(t, 1.2); SELECT sum(dim)::INT FROM m('ring')",
        "WITH e(a, b) AS (SELECT src, dst FROM edges(ring, 1.2)) "
        "SELECT count(*) FROM graph_degrees(e)",
        'CREATE TABLE "values" AS FROM ring; SELECT count(*) FROM edges("values", 1.2)',
        "SELECT count(e.src) FROM e: edges(ring, 1.2)",
        "SELECT max(edges.ordinality) FROM edges(ring, 1.2) WITH ORDINALITY",
        "SELECT count(*) FROM graph_degrees(edges(read_csv('ring.csv'), 1.2))",
        "SELECT count(*) FROM graph_degrees(rips_edges('ring', 1.2))",
        "WITH a AS (FROM ring), b AS (FROM a) "
        "FROM (WITH a AS (FROM a LIMIT 2) SELECT count(*) FROM edges(b, 1.2))",
        "WITH RECURSIVE a(x) AS (SELECT 0 UNION SELECT x + 1 FROM a WHERE x < 8) "
        "SELECT count(*) FROM edges(a, 1) JOIN a ON x = src",
        "SELECT count(*) FROM edges('ring', 1.2, columns := ['x', 'y'], where := 'id <> ''é;''')",
    ],
)
def test_a_call_stands_wherever_a_table_may(workspace, sql):
    assert workspace.sql(sql)[0].to_pylist() == [8]
    assert not workspace.sql("FROM duckdb_tables() WHERE temporary").num_rows
    assert not workspace.sql("FROM duckdb_views() WHERE NOT internal AND view_name <> 'v'").num_rows


def test_a_common_table_expression_hides_the_table_of_its_name(workspace):
    sql = "WITH ring AS (FROM ring WHERE y = 0) SELECT count(*) FROM edges('ring', 1.2)"
    assert workspace.sql(sql)[0].to_pylist() == [2]


@pytest.mark.parametrize("data", ["drawn", "'drawn'", "copied", "(FROM drawn)"])
def test_a_call_and_its_statement_see_the_same_rows_of_a_sample(workspace, data):
    sql = f"""
        WITH drawn AS (SELECT range AS id, random() AS x FROM range(9999) USING SAMPLE 10),
        copied AS (FROM drawn)
        SELECT count(*) FROM edges({data}, 1)
        JOIN drawn a ON a.id = src JOIN drawn b ON b.id = dst WHERE distance = abs(a.x - b.x)"""
    assert workspace.sql(sql)[0].to_pylist() == [45]


def test_a_change_in_a_common_table_expression_is_made_once(workspace):
    workspace.sql("CREATE TABLE log(x INT)")
    change = "WITH added AS (INSERT INTO log VALUES (1) RETURNING x)"
    assert workspace.sql(f"{change} FROM edges(ring, 1.2)").num_rows == 8
    with pytest.raises(ductda.InputError, match="cannot read added, which changes a table"):
        workspace.sql(f"{change} FROM edges(added, 1.2)")
    assert workspace.sql("FROM log").num_rows == 1


def test_any_input_may_be_a_call(workspace):
    found = workspace.sql("SELECT distance FROM compare(barcode(ring), barcode(ring))")
    assert set(found[0].to_pylist()) == {0}


def test_ctrl_c_while_duckdb_reads_a_python_object_is_no_fault_of_the_input(workspace):
    class Interrupted:
        def __arrow_c_stream__(self, requested_schema=None):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), blamed_on_input("the table"):
        workspace.connection.register("rows", Interrupted())


def test_a_table_hides_the_file_of_its_name(workspace):
    Path("ring").write_text("x,y\n0,0\n0,1\n")
    assert workspace.sql("FROM edges(ring, 1.2)").num_rows == 8


def test_parameters_keep_their_places(workspace):
    sql = "SELECT ? AS a, count(*) AS n FROM edges(?, eps := ?) WHERE distance <= ?"
    assert workspace.sql(sql, ["x", "ring", 1.2, 1]).to_pylist() == [{"a": "x", "n": 4}]
    assert workspace.sql("FROM edges(?2, ?1) WHERE distance <= ?1", [1, "ring"]).num_rows == 4


@pytest.mark.parametrize(
    ("sql", "answer"),
    [
        ("SELECT 'FROM edges(1)' /* FROM barcode('nothing') */", "FROM edges(1)"),
        ("CREATE TABLE edges(src INT); INSERT INTO edges(src) VALUES (3); FROM edges", 3),
        ("WITH a AS (SELECT 1), edges(n) AS (SELECT 4) FROM edges", 4),
        ("FROM (SELECT 5) AS edges(n)", 5),
        ("CREATE MACRO alpha(x) AS x + 1; SELECT alpha(5)", 6),
        ("CREATE MACRO betti(x) AS TABLE SELECT x; FROM betti(7)", 7),
        ("CREATE VIEW v AS FROM rips('ring', 1.2, max_dim := 0); SELECT count(*) FROM v", 8),
    ],
)
def test_other_uses_of_the_names_are_left_alone(workspace, sql, answer):
    assert workspace.sql(sql)[0].to_pylist() == [answer]


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("CREATE VIEW v AS FROM edges('ring', 1)", "would keep today's rows"),
        ("CREATE OR REPLACE TEMP VIEW v AS FROM edges('ring', 1)", "would keep today's rows"),
        ("CREATE MACRO m() AS TABLE FROM barcode('ring')", "would keep today's rows"),
        ("PREPARE p AS FROM barcode('ring')", "would keep today's rows"),
        ("EXPLAIN ANALYZE CREATE VIEW v AS FROM edges('ring', 1)", "would keep today's rows"),
        ("FROM edges(ring, unnest([1, 2]))", "eps must be one value"),
        ("FROM edges(ring, 1, by := y)", "by cannot refer to a column: put names"),
        ("FROM edges((FROM ring LIMIT 0), 1)", "^the subquery has no rows"),
        ("FROM graph_degrees(ring, zzz := 1)", "ductda graph degrees --help lists"),
        ("FROM barcode('ring', maxdim := 2)", "use homology :="),
        ("FROM barcode('ring', layout := 'lower')", "add kind := 'matrix'"),
        ("FROM barcode('ring', db := 'a.duckdb')", "no option db in SQL"),
        ("FROM barcode('ring', 1, 1, 1)", "takes data, eps, homology in this order"),
        ("FROM rips('ring', 1, count_only := true)", "gives no rows"),
        ("FROM edges(ring, eps := 1, EPS := 2)", "given eps twice"),
        ("FROM rips(ring, 1, max_dim := 1, max_dim := 2)", "given max_dim twice"),
        ("FROM rips(ring)", "eps :="),
        ("FROM rips(ring, 1, 2, 3, 4, 5, 6, 7)", "rips takes data, eps"),
        ("FROM barcode('nothing')", "no such file, and no such table"),
        ("FROM barcode('ring') WHERE", "syntax error"),
    ],
)
def test_refusals(workspace, sql, message):
    with pytest.raises(ductda.InputError, match=message):
        workspace.sql(sql)


@pytest.mark.parametrize(("eps", "values"), [("?", [1, 2]), ("$e", {"e": 1, "f": 2}), ("1", [1])])
def test_a_surplus_parameter_is_refused(workspace, eps, values):
    with pytest.raises(ductda.InputError, match="no place for parameter"):
        workspace.sql(f"FROM edges(ring, {eps})", values)


def test_a_call_is_forecast_against_the_memory_of_the_query():
    sql = "FROM barcode((SELECT random() AS x, random() AS y FROM range(30000)))"
    with pytest.raises(ductda.LimitError, match=r"more than memory := \(300 MB\)"):
        ductda.query(sql, memory="300MB")


def test_query_takes_a_file_and_spares_what_it_reads(cli):
    Path("loops.sql").write_text("\ufeff-- The loop\nFROM betti('ring.csv', 1.2) WHERE dim = 1;\n")
    assert ductda.query(Path("loops.sql")).to_pylist() == [{"dim": 1, "betti": 1}]
    assert "also an input" in cli("query", "loops.sql", "-o", "ring.csv", status=2).err
    reader = ductda.query("loops.sql", fetch="batches")
    assert reader.read_all().num_rows == 1


def test_a_piped_script_stops_at_its_first_error(cli, monkeypatch):
    script = b"""CREATE TABLE b AS FROM betti('ring.csv', 1.2); SELECT betti FROM b WHERE dim = 1;
        FROM missing; DROP TABLE b;"""
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(script)))
    printed = cli("shell", "a.duckdb", status=2)
    assert printed.out.split() == ["betti", "1", "(1", "row)"] and "missing" in printed.err
    assert ductda.query("FROM b", db="a.duckdb").num_rows == 2


def test_the_prompt_completes_remembers_and_survives_ctrl_c(tmp_path):
    pexpect = pytest.importorskip("pexpect")
    program = os.fspath(Path(sysconfig.get_path("scripts")) / "ductda")
    environment = os.environ | {"HOME": os.fspath(tmp_path), "PROMPT_TOOLKIT_NO_CPR": "1"}
    prompt = pexpect.spawn(program, ["shell"], env=environment | {"TERM": "xterm"}, timeout=120)
    prompt.expect("ductda>")
    prompt.send("SELECT 6 * 7 + count(*) FROM graph_degr\t")
    prompt.expect("ees")
    prompt.send("('links.csv')\r;\r")
    prompt.expect(r"48\s+\(1 row\)")
    prompt.expect("ductda>")
    prompt.send("SELECT 'begun'; SELECT count(*) FROM range(10000000000000);\r")
    prompt.expect(r"\(1 row\)")
    time.sleep(0.5)
    prompt.kill(signal.SIGINT)
    prompt.expect("interrupted")
    prompt.expect("ductda>")
    prompt.send("SELECT 11 * 11;\r")
    prompt.expect("121")
    prompt.expect("ductda>")
    prompt.sendeof()
    prompt.expect(pexpect.EOF)
    assert prompt.wait() == 0
    history = tmp_path / ".ductda_history"
    assert "SELECT 11 * 11;" in history.read_text() and not history.stat().st_mode & 0o077
