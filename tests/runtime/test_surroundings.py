"""ductda in a notebook, a closed pipe, an old console and a container, and beside foreign files."""

import json
import os
import sqlite3
import subprocess
import sys

import duckdb
import numpy as np
import pytest
from jupyter_client.manager import start_new_kernel

import ductda

NOTEBOOK = """
import sys
sys.modules["ipywidgets"] = None  # As if it were not installed.
import duckdb, ductda

square = [[0, 0], [1, 0], [1, 1], [0, 1]]
found = [ductda.edges(square, 1), ductda.barcode(square, quiet=True), ductda.query("SELECT 1")]
for home in (None, "notebook.duckdb", duckdb.connect()):
    with ductda.connect(home) as workspace:
        workspace.rips(square, 2)
        found += [workspace.graph.degrees("ductda"), workspace.sql("FROM ductda.edges")]
ductda.edges(square, 1, output="edges.csv")
# Long enough for DuckDB to want a progress bar.
ductda.query("SELECT sleep_ms(2200)")
print([table.num_rows for table in found])
"""


def start(*arguments, cwd, **environment):
    return subprocess.Popen(
        [sys.executable, "-m", "ductda", *map(str, arguments)],
        cwd=cwd,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


def test_commands_run_in_a_jupyter_kernel_without_ipywidgets(tmp_path):
    manager, client = start_new_kernel(cwd=tmp_path)
    messages = []
    try:
        reply = client.execute_interactive(NOTEBOOK, output_hook=messages.append, timeout=280)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    assert reply["content"]["status"] == "ok", reply["content"]["evalue"]
    printed = "".join(message["content"].get("text", "") for message in messages)
    assert printed == "[4, 5, 1, 4, 6, 4, 6, 4, 6]\n"


@pytest.mark.parametrize("stored", [[], ["--db", "kept.duckdb"]])
def test_a_closed_pipe_is_silent_and_loses_no_stored_result(tmp_path, stored):
    np.save(tmp_path / "line.npy", np.arange(400.0)[:, None])
    with start("edges", "line.npy", "--eps", 400, "-o", "-", *stored, cwd=tmp_path) as process:
        assert process.stdout.readline() == b"src,dst,distance\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
    if stored:
        assert ductda.query("FROM ductda.edges", db=tmp_path / stored[1]).num_rows == 400 * 399 / 2


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_an_old_console_gets_help_and_summaries_and_a_pipe_exact_text(tmp_path, encoding):
    def printed(*arguments):
        process = start(*arguments, cwd=tmp_path, PYTHONIOENCODING=encoding)
        output, errors = process.communicate()
        assert process.returncode == 0, errors
        return output

    (tmp_path / "p.csv").write_text("id,длина\nŁódź,0\n東京,1\n", encoding="utf-8")
    assert b"barcode" in printed("--help")
    assert rb"\u6771\u4eac" in printed("graph", "degrees", "p.csv", "--eps", 1)
    assert "Łódź,東京,1" in printed("edges", "p.csv", "--eps", 1, "-o", "-").decode()


@pytest.mark.skipif(sys.platform != "linux", reason="DuckDB reads SLURM's limits on Linux")
def test_the_limits_of_a_batch_job_apply_as_options_would(tmp_path):
    script = """
import json, os
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
from ductda.runtime.options import RunOptions
from ductda.runtime.run import Run

def limits(**options):
    with Run("edges", RunOptions(**options)) as run:
        resources = run.resources
        beside_kernel = resources.compute(lambda job: run.engine.memory)
        sizes = [resources.memory, resources.kernel_memory, run.engine.memory, beside_kernel]
        return [*sizes, resources.threads, run.database.get("threads")]

print(json.dumps([limits(), limits(memory="1GB", threads=1)]))
"""
    environment = os.environ | {"SLURM_MEM_PER_NODE": "1000"}
    found, given = json.loads(
        subprocess.check_output([sys.executable, "-c", script], env=environment)
    )
    assert found == pytest.approx(given, rel=0.002)


def test_a_sqlite_file_is_refused_and_nothing_is_downloaded(tmp_path, monkeypatch):
    path, repository = tmp_path / "shop.db", tmp_path / "repository"
    with sqlite3.connect(path) as connection:
        connection.execute("CREATE TABLE t (x)")
    connect = duckdb.connect

    def connect_offline(*arguments, config=None, **options):
        # Should an install be tried, it looks in a local folder, and its error names that.
        local = {"autoinstall_extension_repository": str(repository)}
        return connect(*arguments, config=local | (config or {}), **options)

    monkeypatch.setattr(duckdb, "connect", connect_offline)
    for opening in (
        lambda: ductda.edges([[0], [1]], 1, db=path),
        lambda: ductda.connect(path),
        lambda: ductda.graph.degrees(path),
    ):
        with pytest.raises(ductda.InputError, match="is a SQLite database"):
            opening()
    with pytest.raises(ductda.InputError, match="INSTALL") as refused:
        ductda.query(f"FROM sqlite_scan('{path}', 't')")
    assert str(repository) not in str(refused.value)


def test_a_database_that_windows_says_is_being_read_is_shared(tmp_path, monkeypatch):
    db, connect = tmp_path / "f.duckdb", duckdb.connect
    ductda.edges([[0], [1]], 1, db=db)

    def connect_beside_a_reader(path, read_only=False, **options):
        if not read_only:
            raise duckdb.IOException(
                f'IO Error: Cannot open file "{path}": Der Prozess kann nicht auf die Datei '
                "zugreifen.\n\nFile is already open in \nC:\\duckdb.exe (PID 12)"
            )
        return connect(path, read_only, **options)

    monkeypatch.setattr(duckdb, "connect", connect_beside_a_reader)
    assert ductda.query("FROM ductda.edges", db=db).num_rows == 1
    with pytest.raises(ductda.InputError, match="open in another program"):
        ductda.edges([[0], [1]], 1, db=db)
