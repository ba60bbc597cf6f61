"""docs/pipeline.md is made from the files in sql/rips, and runs in a plain DuckDB shell."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pyarrow.parquet as pq
from oracle import simplices_of

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/pipeline.md").read_text(encoding="utf-8")


def test_the_page_is_current():
    made = runpy.run_path(ROOT / "scripts/pipeline_page.py")["page"]()
    assert made + "\n" == PAGE, "run: python scripts/pipeline_page.py > docs/pipeline.md"


def test_the_page_gives_the_rows_of_its_command(cli, shell, tmp_path):
    shutil.copytree(ROOT / "fixtures", tmp_path / "fixtures")
    statements = "".join(re.findall(r"^```sql\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE))
    done = shell(f"{statements}COPY simplices TO 'shell.parquet';")
    assert (done.returncode, done.stderr) == (0, "")
    [command] = re.findall(r"^\$ ductda (.*)", PAGE, re.MULTILINE)
    cli(*shlex.split(command), "-o", "cli.parquet")
    rows, expected = (pq.read_table(tmp_path / f"{name}.parquet") for name in ("shell", "cli"))
    assert set(expected["dim"].to_pylist()) == {0, 1, 2, 3}
    assert rows.num_rows == expected.num_rows
    assert simplices_of(rows) == simplices_of(expected)
