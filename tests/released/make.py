"""Writes this folder's files. Run it here, with the code of commit 65d1d11 (0.2.0) on the path."""

import json
import lzma
import tempfile
from pathlib import Path

import duckdb

import ductda

RING = """
SELECT printf('p%02d', i) AS id, round(cos(i * pi() / 6), 3) AS x, round(sin(i * pi() / 6), 3) AS y
FROM range(12) AS steps(i)"""
TABLES = {
    "ring": RING,
    "links": "FROM (VALUES (0, 1, 1.5), (1, 2, 2.5), (2, 0, 1.0), (2, 3, 4.0)) t(src, dst, weight)",
    "locks": "FROM (VALUES ('a', 1), ('b', 1), ('c', 2)) t(job, resource)",
}


def contents(path):
    """The rows of every view, as sorted JSON texts."""
    with duckdb.connect(path) as connection:
        views = "SELECT schema_name || '.' || view_name FROM duckdb_views() WHERE NOT internal"
        return {
            view: [
                row
                for (row,) in connection.sql(
                    f"SELECT to_json(shown) FROM {view} AS shown ORDER BY 1"
                ).fetchall()
            ]
            for (view,) in connection.sql(f"{views} ORDER BY 1").fetchall()
        }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "results.duckdb"
        with ductda.connect(path) as workspace:
            for table, rows in TABLES.items():
                workspace.sql(f"CREATE TABLE {table} AS {rows}")
            workspace.rips("ring", 1.1)
            workspace.barcode("ring", 1.1, cycles=True)
            workspace.graph.components("ductda")
            workspace.diverse("ring", 3)
            workspace.profile("ring", 1.1, save="ring.profile")
            workspace.graph.pagerank("links", weight="weight", name="ranks")
            workspace.schedule("locks", resources=True, name="jobs")
        Path("views.json.xz").write_bytes(lzma.compress(json.dumps(contents(path)).encode()))
        Path("results.duckdb.xz").write_bytes(lzma.compress(path.read_bytes()))
