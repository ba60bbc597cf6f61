from functools import partial
from types import SimpleNamespace

import pytest

from ductda.errors import InputError
from ductda.io.options import InputOptions
from ductda.io.points import read_points


@pytest.fixture
def read(engine):
    """Reads points, and adds their `rows` in the order of the ids."""

    def read(data, by=None, **options):
        points = read_points(engine, data, InputOptions(**options), by)
        rows = engine.connection.sql(f"FROM {points.table} ORDER BY ALL").fetchall()
        if points.is_listed:
            rows = [(*keys, *xs) for *keys, xs in rows]
        return SimpleNamespace(**vars(points), rows=rows)

    return read


@pytest.fixture
def refusal_by():
    """`refusal_by(reader, data, ...)` is the one line with which the reader refuses the data."""

    def refusal_by(reader, data, **options):
        with pytest.raises(InputError) as caught:
            reader(data, **options)
        assert "\n" not in str(caught.value)
        return str(caught.value)

    return refusal_by


@pytest.fixture
def refusal(refusal_by, read):
    return partial(refusal_by, read)


@pytest.fixture
def file(tmp_path):
    def file(content, name="points.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return file
