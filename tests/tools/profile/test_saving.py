import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ductda

# SAMPLE at eps 2, as release 0.1.0 saved it. Never write it again: later releases must read it.
FORMAT_1 = Path(__file__).with_name("format_1.profile")
SAMPLE = pa.table({"x": [1.0, 2.0, 6.0], "y": [-0.5, -0.5, -0.5]})


def test_format_1_still_opens_and_merges_with_a_new_profile(tmp_path):
    ductda.profile(SAMPLE, 2, sample=0, save=tmp_path / "new")
    x, y = ductda.merge_profiles([FORMAT_1, tmp_path / "new"]).to_pylist()
    expected = {"count": 6, "mean": 3, "variance": 28 / 5, "min": 1, "max": 6}
    expected |= {"skewness": 6 / (14 / 3) ** 1.5, "kurtosis": -1.5, "non_dispersion": 12}
    # The same values again add no distinct one, unless the hash has changed.
    assert x.pop("name") == "x"
    assert x == pytest.approx(expected | {"distinct_count": 3})
    assert (y["variance"], y["distinct_count"], y["non_dispersion"]) == (0, 1, 36)


def test_the_command_line_shows_saves_and_merges(cli):
    Path("a.csv").write_text("x,y\n10000000.1,0\n10000000.2,1\n10000000.3,3\n")
    shown = cli("profile", "a.csv", "--save", "a[1].profile").out
    assert "10000000.2" in shown and "suggested" in shown and "nearest neighbour" in shown
    cli("profile", "a.csv", "--sample", 0, "--save", "b.profile")
    cli("merge-profiles", "a[1].profile", "b.profile", "--save", "both")
    summary = json.loads(cli("merge-profiles", "both", "--json").out)
    assert (summary["points"], summary["preview"][1]["max"]) == (6, 3)
    assert "ductda profile" in cli("rips", "a.csv", status=2).err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"eps": 2, "columns": "y,x"}, "has 'x' as column 1 but .* has 'y' as column 1"),
        ({"eps": 2, "columns": "x"}, "has 'y' as column 2 but .* has no column 2"),
        ({"eps": 3}, "eps=2.0 but .* eps=3.0"),
        ({}, "eps=2.0 but .* no eps="),
        ({"eps": 2, "by": "site"}, "no by= but .* by='site'"),
    ],
)
def test_unlike_profiles_do_not_merge(tmp_path, options, message):
    table = SAMPLE.append_column("site", [["a", "b", "a"]])
    ductda.profile(table, sample=0, save=tmp_path / "other", **options)
    with pytest.raises(ductda.InputError, match=message):
        ductda.merge_profiles([FORMAT_1, tmp_path / "other"])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("profile a.csv --save a.csv", "also an input"),
        ("profile *.csv --save a.csv", "also an input"),
        ("profile a.csv --save new.parquet -o new.parquet", "also the output"),
        ("profile a.csv --save missing/p", "does not exist"),
        ("profile a.csv --save old --columns z", "'z'"),
        ("profile a.csv --kind matrix", "needs coordinates"),
        ("merge-profiles old --save old", "also an input"),
        ("merge-profiles old later.parquet -o later.parquet", "also an input"),
        ("merge-profiles old ./old", "twice"),
        ("merge-profiles old none*", "no file matches"),
        ("merge-profiles a.csv", "not a whole saved profile"),
        ("merge-profiles cut", "not a whole saved profile"),
        ("merge-profiles later.parquet", "upgrade"),
    ],
)
def test_a_refusal_changes_no_file(cli, line, message):
    Path("a.csv").write_text("x\n1\n2\n")
    Path("old").write_bytes(FORMAT_1.read_bytes())
    Path("cut").write_bytes(FORMAT_1.read_bytes()[:-20])
    pq.write_table(
        SAMPLE.replace_schema_metadata({"ductda.profile": '{"format": 2}'}), "later.parquet"
    )
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in cli(*line.split(), status=2).err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_late_failure_leaves_no_saved_file(tmp_path, monkeypatch):
    def fail(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("ductda.runtime.run.Run.deliver", fail)
    with pytest.raises(KeyboardInterrupt):
        ductda.profile(SAMPLE, sample=0, save=tmp_path / "p")
    assert not list(tmp_path.iterdir())
