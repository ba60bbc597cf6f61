"""Real processes that are killed, interrupted, starved of disk or held to a memory limit."""

import json
import math
import os
import random
import resource
import signal
import subprocess
import sys
import threading
import time

import duckdb
import numpy as np
import pytest
from oracle import uniform_cube

import ductda

POINTS, EPS = uniform_cube(20_000)
CHECKSUM = "SELECT count(*), sum(hash(dim, vertices, filtration)) FROM {}"


class Job:
    """A database with a user's table and an earlier result, and a larger run to disturb."""

    def __init__(self, folder):
        self.folder = folder
        self.db, self.output, self.temp = (
            folder / "a.duckdb",
            folder / "out.parquet",
            folder / "tmp",
        )
        np.save(folder / "cloud.npy", POINTS)
        with duckdb.connect(self.db) as connection:
            connection.sql("CREATE TABLE mine AS FROM range(1000)")
        self.earlier = self.checksum_of(ductda.rips(POINTS[:500], 4 * EPS, db=self.db))
        self.final = self.checksum_of(ductda.rips(POINTS, EPS, 3))

    @staticmethod
    def checksum_of(rows):
        return duckdb.from_arrow(rows).query("result", CHECKSUM.format("result")).fetchall()

    def start(self, *options, **popen):
        command = [sys.executable, "-m", "ductda", "rips", "cloud.npy", "--eps", repr(EPS)]
        command += ["--max-dim", "3", "--db", self.db, "--replace"]
        command += ["-o", self.output, "--temp-dir", self.temp]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([*command, "--json", *options], cwd=self.folder, **pipes, **popen)

    def start_until(self, file_header):
        """Start, and return when a query from the SQL file with this header begins."""
        process = self.start("--show-sql")
        assert any(file_header in line for line in process.stderr)
        return process

    def check_whole(self):
        with duckdb.connect(self.db) as connection:
            assert connection.sql("SELECT sum(range) FROM mine").fetchall() == [(499_500,)]
            shown = connection.sql(CHECKSUM.format("ductda.simplices")).fetchall()
            [(summary,)] = connection.sql("SELECT summary FROM ductda.runs").fetchall()
            assert shown in (self.earlier, self.final)
            assert sum(json.loads(summary)["simplices"]) == shown[0][0]
            if self.output.exists():
                assert connection.sql(CHECKSUM.format(f"'{self.output}'")).fetchall() == self.final
        return shown

    def finish(self):
        printed, errors = self.start().communicate()
        assert errors == ""
        assert self.check_whole() == self.final
        names = {path.name for path in self.folder.rglob("*")}
        assert names == {"a.duckdb", "out.parquet", "cloud.npy", "tmp"}
        return json.loads(printed)


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path)


def test_kills_at_random_moments_lose_nothing(job):
    moments = random.Random(0)
    for header in ["-- Each point's cell", "-- The edges:", "AS v2,", "AS v3,", "3 AS dim"] * 2:
        with job.start("--show-sql") as process:
            any(header in line for line in process.stderr)  # Absent if an earlier try kept it.
            time.sleep(moments.uniform(0, 0.15))
            process.kill()
        job.check_whole()
    job.finish()


def test_a_killed_run_resumes_after_its_last_phase(job):
    with job.start_until("AS v3,") as process:
        process.kill()
    assert job.check_whole() == job.earlier
    assert job.finish()["reused"][:3] == ["points", "edges", "dim_2"]


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_stops_a_long_query_and_cleans_up(job, sent):
    endless = ["--eps", "0.2", "--count-only", "--max-dim", "2"]
    command = [sys.executable, "-m", "ductda", "rips", "cloud.npy", *endless, "--show-sql"]
    command += ["--db", job.db, "--replace", "--temp-dir", job.temp]
    with subprocess.Popen(command, cwd=job.folder, stderr=subprocess.PIPE, text=True) as process:
        assert any("AS v2," in line for line in process.stderr)
        time.sleep(0.3)
        process.send_signal(sent)
        assert process.stderr.read().endswith(";\n\nductda: interrupted\n")
    assert process.returncode == 130
    assert list(job.temp.iterdir()) == []
    assert job.check_whole() == job.earlier


@pytest.mark.parametrize("extra", [300_000, 4_000_000, 9_000_000])
def test_a_full_disk_loses_nothing(job, extra):
    quota = job.db.stat().st_size + extra
    process = job.start(
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (quota, quota))
    )
    _, errors = process.communicate()
    assert (process.returncode, errors.count("\n")) == (3, 1), errors
    assert "the disk is full" in errors
    assert not job.output.exists()
    assert job.check_whole() == job.earlier
    job.finish()


def test_temporary_files_have_a_cap_and_are_removed(tmp_path):
    points, eps = uniform_cube(100_000)
    with pytest.raises(ductda.LimitError, match="temp_limit="):
        ductda.rips(
            points, eps, 4, memory="100MB", temp_limit="5MB", temp_dir=tmp_path,
            count_only=True, max_simplices=10**9,
        )  # fmt: skip
    assert list(tmp_path.iterdir()) == []


def test_a_dense_cluster_finishes_in_little_memory():
    points, eps = uniform_cube(20_000, neighbours=0.01)
    points[:400] = 2 + points[:400] * eps / 2
    result = ductda.rips(points, eps, 2, memory="100MB", fetch="batches")
    assert sum(batch.num_rows for batch in result) == sum(ductda.summary(result)["simplices"])
    assert ductda.summary(result)["simplices"][2] == pytest.approx(math.comb(400, 3), abs=10)


def test_ctrl_c_ends_a_query_whichever_thread_runs_it():
    """One task does all the work, and DuckDB gives it to any of its threads."""
    with ductda.connect() as workspace:
        workspace.sql("SET threads = 4")
        for _ in range(5):
            last_resort = threading.Timer(30, workspace.connection.interrupt)
            last_resort.start()
            threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
            with pytest.raises(KeyboardInterrupt):
                workspace.sql("SELECT count(*) FROM range(10000000000000)")
            assert last_resort.is_alive()
            last_resort.cancel()
