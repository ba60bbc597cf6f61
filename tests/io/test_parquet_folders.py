import pandas as pd
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet as pq
import pytest

from ductda.errors import InputError, LimitError
from ductda.io.opening import open_source
from ductda.io.options import InputOptions
from ductda.io.source import ROW, Pick


@pytest.fixture
def scan(request):
    """The columns of an input by name, and the names of those marked as an index."""
    engine = request.getfixturevalue("engine" if request.param == "duckdb" else "spark_engine")

    def scan(path):
        data = f"file://{path}" if request.param == "spark url" else path
        with open_source(engine, data, InputOptions()) as source:
            picks = {column.name: Pick(column, "value") for column in source.columns}
            table = source.engine.fetch(source.select(picks)).sort_by(ROW).drop_columns(ROW)
            return table.to_pydict(), [c.name for c in source.columns if c.is_index]

    return scan


on_each_engine = pytest.mark.parametrize(
    "scan",
    ["duckdb", *(pytest.param(way, marks=pytest.mark.spark) for way in ("spark", "spark url"))],
    indirect=True,
)


def save(path, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path)


@on_each_engine
def test_a_folder_has_the_files_that_pyarrow_finds(scan, tmp_path):
    names = ["000_0", "a.parquet", "b.pq", "c.PARQUET", "_temporary/0/p.parquet", ".old/a.parquet"]
    for number, name in enumerate(names):
        save(tmp_path / name, x=[number + 0.5])
    (tmp_path / "_SUCCESS").touch()
    expected = pyarrow.dataset.dataset(tmp_path).to_table().to_pydict()
    assert scan(tmp_path)[0] == expected == {"x": [0.5, 1.5, 2.5, 3.5]}


@on_each_engine
def test_only_folders_below_the_input_are_partitions(scan, tmp_path):
    top = tmp_path / "z=0.5" / "run=1" / "points"
    save(top / "year=2020" / "a.parquet", z=[1.5])
    assert scan(top)[0] == {"z": [1.5], "year": ["2020"]}
    assert scan(top / "year=2020")[0] == scan(top / "year=2020" / "a.parquet")[0] == {"z": [1.5]}
    save(top / "year=a%2Fb" / "a.parquet", z=[2.5])
    save(top / "year=__HIVE_DEFAULT_PARTITION__" / "a.parquet", z=[3.5])
    assert scan(top)[0] == {"z": [1.5, 3.5, 2.5], "year": ["2020", None, "a/b"]}


@on_each_engine
def test_a_folder_name_never_overwrites_a_column(scan, tmp_path):
    save(tmp_path / "Z=low" / "a.parquet", z=["a"])
    save(tmp_path / "Z=high" / "a.parquet", z=["b"])
    assert scan(tmp_path)[0] == {"z": ["b", "a"]}


@on_each_engine
@pytest.mark.parametrize(
    ("log", "kind"), [("_delta_log/0.json", "Delta"), ("metadata/v1.metadata.json", "Iceberg")]
)
def test_a_table_with_a_log_is_refused(scan, tmp_path, log, kind):
    save(tmp_path / "data" / "a.parquet", x=[1.5])
    (tmp_path / log).parent.mkdir()
    (tmp_path / log).write_text("{}")
    with pytest.raises(InputError, match=kind):
        scan(tmp_path)


@on_each_engine
@pytest.mark.parametrize("labels", [[100, 250, 900], pd.RangeIndex(300, 0, -100)])
def test_a_pandas_index_is_marked(scan, tmp_path, labels):
    frame = pd.DataFrame({"x": [0.5, 1.5, 2.5]}, index=pd.Index(labels, name="site"))
    frame.to_parquet(tmp_path / "a.parquet")
    assert scan(tmp_path / "a.parquet") == ({"x": [0.5, 1.5, 2.5], "site": list(labels)}, ["site"])


@pytest.mark.parametrize("scan", ["duckdb"], indirect=True)
@pytest.mark.parametrize("name", ["x", "file_index"])
@pytest.mark.parametrize("ending", ["parquet", "feather"])
def test_each_file_has_its_own_range_index(scan, tmp_path, ending, name):
    for number, labels in enumerate([range(10, 14, 2), range(7, 10)]):
        frame = pd.DataFrame({name: 0.5}, index=pd.RangeIndex.from_range(labels, name="site"))
        getattr(frame, f"to_{ending}")(tmp_path / f"{number}.{ending}")
    expected = {name: [0.5] * 5, "site": [10, 12, 7, 8, 9]}
    assert scan(tmp_path / f"*.{ending}") == (expected, ["site"])


def test_globs_follow_the_rules_of_folders(read, refusal, tmp_path):
    top = tmp_path / "z=0.5"
    for name in ("year=1/a", "year=2/a", "_temporary/a"):
        save(top / f"{name}.parquet", z=[7.5], file_index=["a"])
    assert read(top / "**" / "*.parquet", by="year").rows == [(0, "1", 7.5), (1, "2", 7.5)]
    assert read(top / "_temporary" / "*.parquet").rows == [(0, 7.5)]
    (top / "notes.csv").write_text("z\n1\n")
    assert "notes.csv is not one" in refusal(top)
    (top / "_delta_log").mkdir()
    assert "Delta" in refusal(top / "year=1") and "Delta" in refusal(top / "*" / "*.parquet")
    assert read(top / "year=1" / "a.parquet").rows == [(0, 7.5)]


def test_spark_ml_vectors_are_lists(read, refusal, tmp_path):
    dense = {"type": 1, "size": None, "indices": None, "values": [1.0, 2.0, 3.0]}
    sparse = {"type": 0, "size": 3, "indices": [2], "values": [4.0]}
    save(tmp_path / "a.parquet", label=[0.0, 1.0], features=[dense, sparse])
    for data in (tmp_path / "a.parquet", pq.read_table(tmp_path / "a.parquet")):
        assert read(data, columns="features").rows == [(0, 1, 2, 3), (1, 0, 0, 4)]
        assert "'features'" in refusal(data)
    with pytest.raises(LimitError, match="1,000,000,000 coordinates"):
        read(pa.table({"features": [sparse | {"size": 10**9}]}))


@pytest.mark.spark
def test_vectors_that_spark_wrote(spark, spark_engine, engine, tmp_path):
    from pyspark.ml.linalg import Vectors

    rows = [(0.0, Vectors.dense(1, 2, 3)), (1.0, Vectors.sparse(3, {2: 4})), (1.0, None)]
    frame = spark.createDataFrame(rows, ["label", "features"]).coalesce(1)
    folder = tmp_path / "saved"
    frame.write.parquet(f"file://{folder}")
    on_spark = [(spark_engine, data) for data in (frame, folder, f"file://{folder}")]
    for chosen, data in [*on_spark, (engine, folder)]:
        with open_source(chosen, data, InputOptions()) as source:
            assert source.engine is chosen and source.columns[1].kind == "list"
            found = chosen.fetch(source.select({"v": Pick(source.columns[1], "value")}))
            assert found.sort_by(ROW)["v"].to_pylist() == [[1, 2, 3], [0, 0, 4], None]


@pytest.mark.parametrize("ending", ["parquet", "feather"])
@pytest.mark.parametrize("labels", [[100, 250, 900], pd.RangeIndex(100, 400, 100)])
@pytest.mark.parametrize("name", ["site", None])
def test_a_saved_frame_gives_the_frames_points(read, tmp_path, ending, labels, name):
    frame = pd.DataFrame({"x": [0.5, 1.5, 2.5]}, index=pd.Index(labels, name=name))
    getattr(frame, f"to_{ending}")(tmp_path / f"a.{ending}")
    saved = read(tmp_path / f"a.{ending}")
    assert saved.columns == ["x"] and saved.rows == read(frame).rows == read(pa.table(frame)).rows
    assert [row[0] for row in saved.rows] == list(labels if name else range(3))
