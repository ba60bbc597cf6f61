"""The examples of the 0.2.0 manual give what they gave then; see examples.py.

New keys, names, options and views are allowed. Any other difference needs its reason here.
"""

import json
from fnmatch import fnmatchcase

import pytest

from examples import RECORD, observe

# Patterns of differences. Each that breaks a program needs an upgrade step in CHANGELOG.md.
DELIBERATE = {
    "* > edges places.csv --id 1 *: refused": "Latitude and longitude need --metric.",
    "* > python hops: refused": "Edges with lengths need --hops or --weighted.",
    "* > python communities > *": "The default method is Louvain's.",
    "* > python strong components > summary > rounds: *": "One search replaces the rounds.",
    "* > to_persim > diagrams > 0 > *": "The infinite bar comes last, as persim expects.",
    "* --dry-run > summary > table_bytes: *": "The forecast was lower than the truth.",
    "* > summary > plan: grid is now all pairs": "A small or dense barcode needs no search.",
    "* > summary > axes: * is now [[]]": "The same.",
    "* > summary > input: the table is now *": "A stored analysis is called by its name.",
    "* > summary > input: ductda.edges is now ductda": "The same.",
    "* --complex cech * > summary > *: gone": "It takes the alpha complex, and lists no edges.",
    "* --foreign-keys * > summary > columns: gone": "It was always null.",
    "* --foreign-keys * > summary > resources: gone": "It was always null.",
}
# Options that went from the commands to which they do not apply.
REMOVED = {
    "cech": "layout period",
    "coverage": "metric period plan standardize",
    "diverse": "plan",
    "merge-profiles": "engine master",
    "profile": "layout",
    "query": "engine master name",
    "strong-components": "eps metric period plan standardize",
    "svdpp": "by eps metric period plan standardize",
}
DELIBERATE |= {
    f"* > options {command} > {dashes}{option}: gone": "It does not apply."
    for command, options in REMOVED.items()
    for option in options.split()
    for dashes in ("--", "")
}


def differences(then, now, place):
    """Yields `place: what changed` for each part of `then` that `now` lacks or has changed."""
    if isinstance(then, dict) and isinstance(now, dict):
        if now.get("refused") and not then.get("refused"):
            yield f"{place}: refused"
            return
        for key, value in then.items():
            if key not in now:
                yield f"{place} > {key}: gone"
            elif key == "names":
                lost = sorted({*value.split()} - {*now[key].split()})
                yield from (f"{place} > {name}: gone" for name in lost)
            elif key == "views":
                yield from differences(sorted(value), sorted(now[key]), f"{place} > {key}")
            else:
                yield from differences(value, now[key], f"{place} > {key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, f"{place} > {index}")
    elif now != (pytest.approx(then, rel=2e-6) if isinstance(then, float) else then):
        yield f"{place}: {then} is now {now}"


def test_only_the_deliberate_differences(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = list(differences(json.loads(RECORD.read_text()), observe(), "0.2.0"))
    unexplained = [line for line in found if not any(fnmatchcase(line, p) for p in DELIBERATE)]
    assert not unexplained, "\n".join(unexplained)
    assert [p for p in DELIBERATE if not any(fnmatchcase(line, p) for line in found)] == []


def test_the_comparison_finds_losses_and_changes_but_allows_additions():
    then = {"a": {"names": "-k --id", "bars": [1, 0.5], "id": None}, "b": {"rows": 1}}
    now = {"a": {"names": "-k --new", "bars": [2, 0.5000001], "new": 1}, "b": {"refused": True}}
    assert list(differences(then, now, "x")) == [
        "x > a > --id: gone",
        "x > a > bars > 0: 1 is now 2",
        "x > a > id: gone",
        "x > b: refused",
    ]
