"""Tables with many columns give the same points and bits, in whatever form they come."""

import csv
import gzip
import json

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ductda
from ductda.errors import InputError, LimitError

WIDTH = 1100
NAMES = [f"g{at}" for at in range(WIDTH)]
VALUES = np.random.default_rng(0).normal(size=(6, WIDTH))
VALUES[:, ::3] = np.round(VALUES[:, ::3] * 50)
IDS = [f"s{row}" for row in range(6)]


def frame():
    genes = pd.DataFrame(VALUES, columns=NAMES).astype(dict.fromkeys(NAMES[::3], "int64"))
    return pd.concat([pd.DataFrame({"id": IDS, "tissue": list("aabbab")}), genes], axis=1)


def in_order(terms):
    return np.cumsum(terms, axis=-1)[..., -1]


def distances(result):
    return result.sort_by([("src", "ascending"), ("dst", "ascending")])["distance"].to_numpy()


def gaps(values):
    first, second = np.triu_indices(len(values), 1)
    return np.abs(values[first] - values[second])


@pytest.fixture(params=["csv", "quoted", "spaced", "european", "parquet", "json", "frame", "table"])
def given(request, tmp_path, engine):
    rows, path = frame(), tmp_path / "genes.csv"
    match request.param:
        case "csv":
            rows.to_csv(path, index=False)
        case "quoted":
            rows.copy().assign(note='two\n"lines", here').to_csv(path, index=False, quoting=2)
        case "spaced":
            rows.to_csv(path, index=False, sep=" ")
        case "european":
            rows.to_csv(path, index=False, sep=";", decimal=",", lineterminator=" ;\r\n\r\n")
        case "parquet":
            rows.to_parquet(path := path.with_suffix(".parquet"))
        case "json":
            (path := path.with_suffix(".json")).write_text(json.dumps(rows.to_dict("records")))
        case "frame":
            return rows
        case "table":
            return engine.connection.from_arrow(pa.Table.from_pandas(rows))
    return path


def test_a_wide_table_is_read_whole_and_by_name(read, given):
    points = read(given, where="tissue = 'a' AND G3 < 1e9")
    assert points.columns == NAMES
    assert points.rows == [(IDS[row], *VALUES[row]) for row in (0, 1, 4)]
    assert points.ranges == [(min(c), max(c)) for c in VALUES[[0, 1, 4]].T]


@pytest.mark.parametrize("count", [2, 100])
@pytest.mark.parametrize("form", ["csv", "frame"])
def test_some_columns_of_a_wide_table_come_in_the_order_given(read, file, form, count):
    data = frame() if form == "frame" else file(frame().to_csv(index=False))
    chosen = np.random.default_rng(1).permutation(WIDTH)[:count]
    points = read(data, by="tissue", columns=[NAMES[at] for at in chosen])
    assert [row[2:] for row in points.rows] == list(map(tuple, VALUES[:, chosen]))


@pytest.mark.parametrize("of", [np.float64, np.float32, np.int16, object])
def test_a_wide_array_is_read_in_either_order(read, of):
    array = np.asfortranarray(VALUES.astype(of))
    assert np.array_equal(np.array(read(array).rows)[:, 1:], array)


def test_a_folder_of_wide_files_keeps_its_labels_and_index(read, tmp_path):
    for year, rows in ((2020, frame()[:3]), (2021, frame()[3:].astype({"g0": float}))):
        (tmp_path / f"year={year}").mkdir()
        rows.drop(columns="id").rename_axis("id").to_parquet(tmp_path / f"year={year}/a.parquet")
    points = read(tmp_path, by="year")
    assert points.rows == [(row, str(2020 + row // 3), *VALUES[row]) for row in range(6)]


@pytest.mark.parametrize("form", ["csv", "frame", "array"])
def test_a_missing_value_in_a_wide_table_is_pointed_at(refusal, file, form):
    rows = frame()
    rows.loc[4, "g700"] = np.nan
    data, place = {
        "csv": (file("# remark\n" + rows.to_csv(index=False)), "line 7, column 'g700'"),
        "frame": (rows, "row 4 (from 0), column 'g700'"),
        "array": (rows[NAMES].to_numpy(), "row 4 (from 0), column 'x701'"),
    }[form]
    assert place in refusal(data)


@pytest.mark.parametrize(
    ("last", "fault"),
    [("s9,a,1\n", "line 8 has 3 values where 1,102 are"), ('s9,"a' + ",1" * WIDTH, "line 8")],
)
def test_a_bad_line_of_a_wide_file_is_pointed_at(refusal, file, last, fault):
    assert fault in refusal(file(frame().to_csv(index=False) + last))


@pytest.mark.parametrize("plan", ["grid", "blocks"])
def test_long_vectors_are_summed_in_column_order(plan):
    expected = {
        "euclidean": np.sqrt(in_order(gaps(VALUES) ** 2)),
        "manhattan": in_order(gaps(VALUES)),
        "chebyshev": gaps(VALUES).max(axis=1),
    }
    for metric, lengths in expected.items():
        found = distances(ductda.edges(VALUES, 1e9, metric=metric, plan=plan))
        assert np.array_equal(found, lengths)


@pytest.mark.parametrize(
    "options", [{"metric": "cosine"}, {"metric": "angular"}, {"metric": "euclidean"}]
)
def test_the_kernel_and_sql_agree_to_the_bit(options):
    values = VALUES[:, :80].copy()
    values[:2] = 1e-170 * values[:2]  # Their squares vanish.
    grid, blocks = (ductda.edges(values, 1e9, plan=p, **options) for p in ("grid", "blocks"))
    assert np.array_equal(distances(grid), distances(blocks))
    assert distances(grid).min() > 0


def test_a_wide_table_is_standardized_group_by_group():
    found = ductda.edges(frame(), 1e9, by="tissue", standardize=True).to_pandas()
    for tissue, rows in (("a", [0, 1, 4]), ("b", [2, 3, 5])):
        scaled = (VALUES[rows] - VALUES[rows].mean(axis=0)) / (VALUES[rows].std(axis=0) + 1e-300)
        ours = found[found["tissue"] == tissue].sort_values(["src", "dst"])["distance"]
        assert np.allclose(ours, np.linalg.norm(gaps(scaled), axis=1), rtol=1e-12)


def test_wide_points_may_wrap_around():
    values = VALUES[:, :80] % 3
    lengths = np.linalg.norm(np.minimum(gaps(values), 3 - gaps(values)), axis=1)
    assert np.allclose(distances(ductda.edges(values + 6, 1e9, period=3)), lengths)
    nearest = ductda.summary(ductda.profile(values + 6, period=3))["nearest_neighbour"]
    assert nearest["min"] == pytest.approx(lengths.min())


def test_the_view_and_messages_know_wide_columns_by_name(tmp_path):
    db = tmp_path / "genes.duckdb"
    options = {"send": "src.g7", "merge": "max(message)", "eps": 1e9, "db": db}
    got = ductda.graph.aggregate_messages(frame(), **options).sort_by("id")["message"]
    assert got.to_pylist() == [np.delete(VALUES[:, 7], row).max() for row in range(6)]
    with duckdb.connect(db) as connection:
        stored = connection.sql("SELECT g1099 FROM ductda.points ORDER BY id").fetchall()
    assert stored == [(value,) for value in VALUES[:, -1]]


def test_a_wide_stream_is_read_once():
    stream = pa.Table.from_pandas(frame()).to_reader(2)
    farthest = np.linalg.norm(gaps(VALUES), axis=1).max()
    value = ductda.summary(ductda.diverse(stream, 2, stream=True))["value"]
    assert farthest / 2 <= value <= farthest * (1 + 1e-12)


@pytest.mark.parametrize("k", [1, 3])
def test_a_diverse_set_of_long_vectors_is_scored_on_its_rows(k):
    chosen = ductda.diverse(VALUES, k, measure="clique")
    lengths = np.linalg.norm(gaps(VALUES[chosen["id"].to_numpy()]), axis=1)
    assert ductda.summary(chosen)["value"] == pytest.approx(lengths.sum())


@pytest.mark.parametrize("options", [{}, {"stream": True}])
@pytest.mark.parametrize(("column", "value"), [("g700", np.nan), ("g699", 2**53 + 1)])
def test_a_wide_column_that_cannot_be_measured_is_named(options, column, value):
    rows = frame()
    rows.loc[4, column] = value
    with pytest.raises(InputError, match=f"row 4 .*column '{column}'"):
        ductda.diverse(rows, 2, **options)


@pytest.mark.parametrize(
    ("name", "megabytes", "limit"), [("a.csv.gz", 40, "32"), ("a.json.gz", 140, "128")]
)
def test_a_line_past_the_limit_is_refused(read, file, name, megabytes, limit):
    with pytest.raises(LimitError, match=f"more than {limit}(.0)? MB"):
        read(file(gzip.compress(b"1," * 500_000) * megabytes, name))


def test_a_long_cell_below_the_limit_is_read(read, file):
    outline = "POLYGON " + "a b, " * 600_000
    assert read(file(f'x,y,outline\n1.5,2,"{outline}"\n3.5,4,none\n')).rows[1] == (1, 3.5, 4)


def test_an_id_past_the_limit_is_refused_briefly(read, tmp_path):
    pq.write_table(pa.table({"id": ["a" * 200_000, "b"], "x": [1.5, 2]}), tmp_path / "a.parquet")
    with pytest.raises(LimitError, match="an id of 200,000 characters; the most is 100,000"):
        read(tmp_path / "a.parquet")


def test_long_ids_come_in_small_batches():
    ids = [f"{row:04}" * 5000 for row in range(2000)]
    chain = pa.table({"id": ids, "x": np.arange(2000) / 2})
    batches = list(ductda.edges(chain, 0.5, fetch="batches"))
    assert max(batch.nbytes for batch in batches) < 20_000_000
    assert sorted(pa.Table.from_batches(batches)["src"].to_pylist()) == ids[:-1]


def test_too_many_columns_are_refused(read):
    with pytest.raises(LimitError, match="1,000,001 values in a row"):
        read(np.zeros((1, 1_000_001)))


def test_the_programs_own_limit_on_csv_cells_stays():
    assert csv.field_size_limit() == 131_072


@pytest.mark.parametrize("top", ["{name},x,y\n\n", "# {name},x,y\n", "{name},x,y\n# A note\n"])
def test_the_layout_is_judged_on_rows_below_a_very_long_header(read, file, top):
    points = read(file(top.format(name="n" * 5_000_000) + "a,1.5,2\nb,3,4.5\n"))
    assert (points.columns, points.rows) == (["x", "y"], [(0, 1.5, 2), (1, 3, 4.5)])
