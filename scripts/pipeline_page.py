"""Prints docs/pipeline.md, with each query filled in from its file in sql/rips.

python scripts/pipeline_page.py > docs/pipeline.md
"""

import re
import sys
from contextlib import chdir
from pathlib import Path

import duckdb
import jinja2

from ductda.engine import sqlfiles
from ductda.geometry.search.grid import WIDENING, lay_out
from ductda.geometry.space import Metric

HERE = Path(__file__).parent


def page() -> str:
    """Runs each statement as it enters the page, so that later ones can use its result."""
    connection = duckdb.connect()

    def run(statement: str) -> str:
        connection.sql(statement)
        return f"```sql\n{statement};\n```"

    def step(table: str, file: str, **values: object) -> str:
        query = re.sub(r"(?m)^--.*\n", "", sqlfiles.render(f"rips/{file}", "duckdb", **values))
        query = re.sub(r"(FROM|JOIN) (\w+) AS \2\b", r"\1 \2", query)
        return run(f"-- sql/rips/{file}.sql\nCREATE TABLE {table} AS\n{query}")

    def show(query: str) -> str:
        return f"```sql\n{query};\n```\n\n```text\n{str(connection.sql(query)).strip()}\n```"

    def spans(width: float) -> dict[int, float]:
        """How many intervals each chosen axis covers, the best axis first."""
        chosen = connection.sql(
            "SELECT axis, max(value) - min(value) FROM axes JOIN coordinates USING (axis) "
            "GROUP BY axis, non_dispersion ORDER BY non_dispersion, axis"
        )
        return {axis: length / width for axis, length in chosen.fetchall()}

    text = (HERE / "pipeline_page.md.jinja").read_text(encoding="utf-8")
    template = jinja2.Template(text, undefined=jinja2.StrictUndefined, trim_blocks=True)
    with connection, chdir(HERE.parent):
        return template.render(
            run=run,
            step=step,
            show=show,
            spans=spans,
            lay_out=lay_out,
            widening=WIDENING,
            metric=Metric("euclidean", dimensions=3),
        )


if __name__ == "__main__":
    sys.stdout.buffer.write(f"{page()}\n".encode())
