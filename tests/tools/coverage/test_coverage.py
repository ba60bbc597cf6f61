"""The command, as users call it."""

import json
import math
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deployments import COVER, farthest_sample, pairs, scattered, square
from scipy.spatial.distance import cdist

import ductda
from ductda.kernels.coverage import certificate

ANGLES = np.arange(6) * np.pi / 3
# Six posts, a hub that hears them all, and a sensor far outside.
WHEEL = np.vstack([0.9 * np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]), (0, 0), (5, 5)])
RIM = [0, 1, 2, 3, 4, 5]


def needed(result):
    return sorted(row["id"] for row in result.to_pylist() if row["needed"])


def test_certified_regions_are_covered_by_the_needed_sensors():
    verdicts = set()
    for seed in range(12):
        points, size = scattered(seed, density=2 + seed)
        order = np.random.default_rng(seed).permutation(len(points))
        result = ductda.coverage(points[order], np.argsort(order)[:size], 1, COVER)
        summary = ductda.summary(result)
        verdicts.add(summary["certified"])
        assert result.schema.names == ["id", "needed"] and len(result) == len(points)
        assert summary["needed"] == len(needed(result))
        farthest = farthest_sample(points[order][needed(result)], points[:size])
        assert farthest <= max([COVER, *(gap["distance"] for gap in summary["gaps"])])
        assert summary["certified"] == (summary["needed"] < len(points)) != bool(summary["loops"])
    assert verdicts == {True, False}


def test_not_certified_claims_a_gap_only_if_there_is_one():
    rim = WHEEL[:6] + np.array([500000, 5400000])
    summary = ductda.summary(ductda.coverage(rim, RIM, 1, 0.6))
    assert (summary["certified"], summary["covered"], summary["needed"]) == (False, False, 6)
    assert [sorted(loop) for loop in summary["loops"]] == [RIM]
    (gap,) = summary["gaps"]
    assert gap == pytest.approx({"x": 500000, "y": 5400000, "distance": 0.9}, abs=1e-6)

    summary = ductda.summary(ductda.coverage(rim, RIM, 1, 0.91))
    assert (summary["certified"], summary["covered"], summary["gaps"]) == (False, True, [])

    summary = ductda.summary(ductda.coverage(pairs(rim), RIM, 1, 0.6, kind="edges"))
    assert (summary["certified"], summary["covered"], summary["gaps"]) == (False, None, None)


def test_every_kind_of_input_gives_the_same_sensors(tmp_path):
    points, size = scattered(0, density=20)
    expected = needed(ductda.coverage(points, range(size), 1, COVER))
    assert size < len(expected) < len(points) / 4
    heard = np.concatenate([pairs(points), pairs(points)[::-1, ::-1], [[3, 3]]])
    np.savetxt(tmp_path / "heard.csv", heard, "%d", ",", header="src,dst", comments="")
    lengths = cdist(points, points)
    src, dst = np.nonzero(lengths < 1.5)
    for data, options in [
        (tmp_path / "heard.csv", {"kind": "edges"}),
        ({"src": src, "dst": dst, "distance": lengths[src, dst]}, {"kind": "edges"}),
        (np.column_stack([heard, -heard[:, 0]]), {"kind": "edges", "columns": "1,2"}),
        (lengths, {"kind": "matrix"}),
        (points, {"threads": 1, "memory": "200MB"}),
    ]:
        assert needed(ductda.coverage(data, range(size), 1, COVER, **options)) == expected


def test_bad_lengths_are_not_passed_over():
    listed = {"src": [0, 1, 2], "dst": [1, 2, 0], "distance": [1, None, 1]}
    with pytest.raises(ductda.InputError, match="distance"):
        ductda.coverage(listed, [0, 1, 2], 1, 1, kind="edges")


@pytest.mark.parametrize(
    "text",
    [
        "0\n1\n2\n3\n4\n5\n0\n",
        "\ufeffID\r\n5\r\n4\r\n3\r\n2\r\n1\r\n0\r\n\r\n",
        "0, 1, 2,\n3, 4, 5",
        "0 1 2 3 4 5\n",
        "".join(f"{i:.18e}\n" for i in RIM),
        "note,id\n" + "".join(f"post,{i}\n" for i in RIM),
        ",0\n" + "".join(f"{i},{5 - i}\n" for i in RIM),
    ],
)
def test_fence_files_as_users_save_them(tmp_path, text):
    (tmp_path / "fence.csv").write_bytes(text.encode())
    assert needed(ductda.coverage(WHEEL, tmp_path / "fence.csv", 1, 1)) == [*RIM, 6]


def test_fences_of_text_ids(tmp_path):
    ids = ["007", "7", "a b", "x,y", "it's", "1.0", "hub", "far"]
    sensors, table = {"id": ids, "x": WHEEL[:, 0], "y": WHEEL[:, 1]}, pa.table({"post": ids[:6]})
    pq.write_table(table, tmp_path / "f.parquet")
    for fence in ids[:6], '007, 7,a b,"x,y",it\'s,1.0', table, tmp_path / "f.parquet":
        assert needed(ductda.coverage(sensors, fence, 1, 1)) == sorted(ids[:7])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"fence": [0, 1, 3, 4, 5]}, "broken at 1 of its 5 sides: '1' and '3' are 1.55"),
        ({"fence": [0, 1, 2, 3]}, "'3' and '0' are 1.8"),
        ({"data": pairs(WHEEL), "kind": "edges", "fence": [0, 1, 2]}, "'2' and '0' do not hear"),
        ({"fence": [0, 1, 6, 3, 4, 6]}, "'6' twice"),
        ({"fence": [0, 1, 0]}, "at least 3"),
        ({"fence": []}, "at least 3"),
        ({"fence": [0, 1, 9]}, "item 3: no sensor has the id '9'"),
        ({"fence": set(RIM)}, "in order"),
        ({"fence": "fence.txt"}, "no such file"),
        ({"fence": [0, 2, 1, 3], "broadcast": 2, "cover": 2}, "crosses itself"),
        ({"cover": 0.5}, "less than broadcast / sqrt"),
        ({"cover": COVER * (1 - 1e-12)}, "cover=0.57735026918962"),
        ({"cover": math.nan}, "must be a distance"),
        ({"broadcast": 0}, "above 0"),
        ({"data": np.column_stack([WHEEL, WHEEL[:, 0]])}, "two coordinates"),
        ({"metric": "chebyshev"}, "no option metric;"),
        ({"standardize": True}, "no option standardize;"),
        ({"data": pairs(WHEEL), "kind": "edges", "plot": "map.png"}, "needs coordinates"),
    ],
)
def test_refusals(change, message):
    with pytest.raises(ductda.InputError, match=message):
        ductda.coverage(**{"data": WHEEL, "fence": RIM, "broadcast": 1, "cover": 1} | change)


def test_the_least_cover_radius_is_accepted_however_it_is_rounded():
    for cover in 3 / math.sqrt(3), math.sqrt(3), math.nextafter(math.sqrt(3), 0):
        assert ductda.summary(ductda.coverage(WHEEL, RIM, 3, cover))["certified"]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda chain: chain._replace(coefficients=-chain.coefficients),
        lambda chain: type(chain)(*(part[1:] for part in chain)),
        # The right boundary, but from triangles that the network lacks.
        lambda chain: chain._replace(triangles=np.where(chain.triangles == 6, 7, chain.triangles)),
    ],
)
def test_a_wrong_certificate_is_never_passed_on(monkeypatch, spoil):
    certify = certificate.certify
    monkeypatch.setattr(certificate, "certify", lambda *given: (spoil(certify(*given)[0]), []))
    with pytest.raises(ductda.Error, match="failed its check"):
        ductda.coverage(WHEEL, RIM, 1, 1)


def test_too_many_edges_are_refused():
    points = np.concatenate([square(1), np.random.default_rng(0).random((6000, 2))])
    with pytest.raises(ductda.LimitError, match="a smaller broadcast="):
        ductda.coverage(points, range(8), 1, 1, memory="200MB")


def test_the_command_line(cli):
    np.savetxt("wheel.csv", WHEEL, delimiter=",", header="x,y", comments="")
    Path("fence.csv").write_text("0,1,2,3,4,5")
    call = ["coverage", "wheel.csv", "--fence", "fence.csv", "--broadcast", 1, "--cover", 0.6]

    def stored(query):
        with duckdb.connect("s.duckdb", read_only=True) as database:
            return database.sql(query).fetchall()

    printed = cli(*call, "--db", "s.duckdb", "-o", "on.csv", "--plot", "map.svg", "--json")
    assert json.loads(printed.out)["certified"] is True
    assert Path("on.csv").read_text().count("true") == 7
    assert "7 of 8 sensors suffice" in Path("map.svg").read_text()
    assert stored("SELECT id FROM ductda.coverage WHERE NOT needed") == [(7,)]
    assert stored("SELECT count(*) FROM ductda.certificate WHERE 6 IN (v0, v1, v2)") == [(6,)]

    printed = cli(*call, "--db", "s.duckdb", "--where", "x <> 0", "--replace", "--plot", "map.svg")
    assert "is 0.9 from any sensor" in printed.out
    assert "1 gap inside the fence" in Path("map.svg").read_text()
    assert stored("SELECT round(distance, 9) FROM ductda.gaps") == [(0.9,)]
    walk = np.ravel(stored("SELECT id FROM ductda.loops ORDER BY loop, place"))
    assert len(walk) == 6 and set(np.diff(walk) % 6) in ({1}, {5})
    assert stored("FROM ductda.certificate") == []

    assert "also an input" in cli(*call, "-o", "fence.csv", status=2).err


def test_spark_gives_the_same_answers(parity):
    points, size = scattered(0, density=12)
    sensors = {"id": [f"s{i}" for i in range(len(points))], "x": points[:, 0], "y": points[:, 1]}
    result = parity(ductda.coverage, sensors, sensors["id"][:size], 1, COVER)
    assert ductda.summary(result)["certified"]
    result = parity(ductda.coverage, pairs(WHEEL[:6]), RIM, 1, COVER, kind="edges")
    assert [sorted(loop) for loop in ductda.summary(result)["loops"]] == [RIM]
