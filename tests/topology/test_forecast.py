import json
import math
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest
from oracle import uniform_cube

import ductda


def counts(*arguments, **options):
    return ductda.summary(ductda.rips(*arguments, **options))["simplices"]


@pytest.fixture
def free_disk(monkeypatch):
    def pretend(size):
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=size))

    return pretend


@pytest.mark.parametrize(
    ("name", "eps", "max_dim", "total"),
    [
        ("tore3D_1307.off", 0.25, 3, 177_838),
        ("o3_1024.txt", 1.8, 4, 10_596_595),
        ("clifford_torus_50000.points.txt", 0.15, 3, 454_608_895),
    ],
)
def test_forecast_of_published_complexes(reference, name, eps, max_dim, total):
    expected = counts(reference / "points" / name, eps, max_dim, dry_run=True)
    assert sum(expected) == pytest.approx(total, rel=0.3)


@pytest.mark.parametrize(("name", "eps"), [("Kl.off", 0.16), ("pointsCycloOctane.csv", 0.4)])
def test_forecast_of_each_dimension(reference, name, eps):
    path = reference / "points" / name
    true = counts(path, eps, 3, count_only=True)
    assert counts(path, eps, 3, dry_run=True) == pytest.approx(true, rel=0.3)


def test_forecast_sees_a_dense_spot_in_a_sparse_cloud():
    points, eps = uniform_cube(20_000, neighbours=4)
    points[:120] = 0.5 + points[:120] * eps / 2
    assert counts(points, eps, 3, dry_run=True)[3] == pytest.approx(math.comb(120, 4), rel=0.5)


@pytest.mark.parametrize("by", [None, "site"])
@pytest.mark.parametrize("ids", [range(300), [f"станция-{n:03}" for n in range(300)]])
def test_the_forecast_of_a_table_is_no_lower_than_its_size(ids, by):
    points, eps = uniform_cube(300)
    sites = ["a site with a rather long name"] * 300
    table = pa.table({"id": ids, "site": sites, **dict(zip("xyz", points.T, strict=True))})
    forecast = ductda.summary(ductda.rips(table, eps, by=by, dry_run=True))["table_bytes"]
    assert 1 <= forecast / ductda.rips(table, eps, by=by).nbytes < 1.3


def test_forecast_of_a_complex_that_could_never_be_built():
    summary = ductda.summary(ductda.rips(uniform_cube(100_000)[0], 10, 3, dry_run=True))
    assert summary["simplices"] == pytest.approx(
        [math.comb(100_000, k) for k in (1, 2, 3, 4)], rel=0.5
    )
    assert summary["fits"] is False


@pytest.mark.parametrize("command", ["edges", "rips"])
def test_a_huge_eps_is_refused_with_the_estimate(cli, free_disk, command):
    free_disk(50e9)
    np.save("cloud.npy", uniform_cube(100_000)[0])
    message = cli(command, "cloud.npy", "--eps", 100, status=3).err
    assert "smaller --eps" in message
    estimate = message.split("about ")[1].split()[0].replace(",", "")
    assert int(estimate) == pytest.approx(math.comb(100_000, 2), rel=0.3)


def test_duplicates_to_every_dimension_are_refused():
    with pytest.raises(ductda.LimitError, match="half the memory"):
        ductda.rips(np.zeros((60, 2)), eps=0, max_dim=None)


def test_max_simplices_is_exact(cli):
    points, eps = uniform_cube(500)
    np.save("cloud.npy", points)
    total = sum(counts(points, eps, 3))
    options = ["cloud.npy", "--eps", repr(eps), "--max-dim", 3, "--json", "--max-simplices"]
    assert sum(json.loads(cli("rips", *options, total).out)["simplices"]) == total
    for limit in (total - 1, total // 10, 10):
        assert f"limit of {limit:,}" in cli("rips", *options, limit, "-o", "out.csv", status=3).err
    assert [path.name for path in Path().iterdir()] == ["cloud.npy"]


def test_the_disk_limit_lies_between_a_quarter_and_all_that_is_free(tmp_path, free_disk):
    points, eps = uniform_cube(10_000)
    output = tmp_path / "out.parquet"
    ductda.rips(points, eps, 3, output=output)
    size = output.stat().st_size
    free_disk(4 * size)
    ductda.rips(points, eps, 3, output=output, temp_limit="1GB")
    free_disk(size)
    with pytest.raises(ductda.LimitError, match=r"of disk, more than half of the .* free"):
        ductda.rips(points, eps, 3, output=output)
    assert output.stat().st_size > 0.9 * size


def test_a_table_may_take_half_the_memory_and_a_stream_more():
    points, eps = uniform_cube(45_000)
    with pytest.raises(ductda.LimitError, match="half the memory"):
        ductda.rips(points, eps, 3, memory="150MB")
    size = sum(
        batch.nbytes for batch in ductda.rips(points, eps, 3, memory="150MB", fetch="batches")
    )
    assert size > 75e6
    assert ductda.rips(points, eps, 3, memory=4 * size).nbytes == pytest.approx(size, rel=0.01)
