"""The package works once installed away from the checkout, SQL files and all."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from scipy.spatial import cKDTree


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel_from_sdist(project, folder):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, project)
    return next(folder.glob("*.whl"))


def git_url(project, folder):
    if not shutil.which("git") or not (project / ".git").exists():
        pytest.skip("needs git and a git checkout")
    return f"git+{project.as_uri()}"


@pytest.mark.parametrize("package", [wheel_from_sdist, git_url])
def test_an_installed_copy_runs_the_main_job(project, tmp_path, package):
    site = tmp_path / "site"
    install = ["install", "--no-deps", "--no-build-isolation", "--target", site]
    run(sys.executable, "-m", "pip", *install, package(project, tmp_path))
    torus = shutil.copy(project / "fixtures/torus.off", tmp_path)
    away = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site)}}

    where = "from ductda.engine.sqlfiles import SQL_FOLDER; print(SQL_FOLDER)"
    assert run(sys.executable, "-c", where, **away).strip() == str(site / "ductda/sql")
    job = ["rips", "torus.off", "--eps", "0.25", "--max-dim", "3", "--db", "t.duckdb", "--json"]
    counts = json.loads(run(site / "bin/ductda", *job, **away))["simplices"]
    assert counts[:2] == [1200, len(cKDTree(np.loadtxt(torus, skiprows=2)).query_pairs(0.25))]
    assert counts[3] > 0
