import numpy as np
import pyarrow as pa

SUMS = pa.schema({"part": pa.int32(), "size": pa.int64(), "total": pa.int64()})


def sums(part):
    total = part["value"].to_numpy().sum()
    return pa.table({"total": [total], "size": [part.num_rows], "part": part["part"][:1]})


def test_each_part_arrives_whole_and_once(engine):
    # Some parts span several batches, and many share one.
    part = np.random.default_rng(0).geometric(0.4, 400_000) * 3 - 10
    value = np.arange(len(part))
    rows = engine.upload("rows", pa.table({"part": part, "value": value}))
    made = engine.map_parts("sums", rows, "part", sums, SUMS)
    found = engine.fetch(engine.sql("output/all_rows", rows=made))
    assert found.schema == SUMS
    assert made.rows == found.num_rows
    assert found.sort_by("part").to_pylist() == [
        {"part": key, "size": (part == key).sum(), "total": value[part == key].sum()}
        for key in np.unique(part)
    ]


def test_a_result_larger_than_one_insert_can_be_dropped(engine):
    rows = engine.upload("rows", pa.table({"part": np.arange(5)}))
    schema = pa.schema({"value": pa.int64()})
    made = engine.map_parts(
        "many", rows, "part", lambda _: pa.table({"value": range(10**6)}), schema
    )
    assert made.rows == engine.count(engine.sql("output/all_rows", rows=made)) == 5 * 10**6
    engine.drop(made)
    assert not engine.connection.sql(
        "FROM duckdb_tables() WHERE table_name LIKE 'many%'"
    ).fetchall()


def test_no_rows_give_no_parts(engine):
    rows = engine.upload("rows", pa.table({"part": pa.array([], pa.int64())}))
    assert engine.map_parts("sums", rows, "part", sums, SUMS).rows == 0
