"""Profiles in files. docs/profile.md describes the format, which later releases must still read."""

import dataclasses
import glob
import json
import os
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import pyarrow as pa

from ductda.engine.base import Engine, Relation
from ductda.engine.failures import blamed_on_input
from ductda.errors import InputError
from ductda.options import PathLike
from ductda.tools.profile.statistics import Profile, Subject, merge

FORMAT = 1
_KEY = b"ductda.profile"
_MOMENTS = ("n", "low", "high", "unit", "centre", "s1", "s2", "s3", "s4")
_FIELDS = {
    "moments": dict.fromkeys(_MOMENTS, pa.float64()),
    "registers": {"register": pa.int32(), "rank": pa.int32()},
    "intervals": {"bucket": pa.float64(), "points": pa.int64()},
}


def saved_rows(engine: Engine, profile: Profile) -> pa.RecordBatchReader:
    """The monoids one after another, each with nulls in the columns of the others."""
    tables = profile.monoids.items()
    queries = {monoid: engine.sql("output/all_rows", rows=table) for monoid, table in tables}
    group = engine.schema(queries["moments"]).field("grp").type
    types = {"monoid": pa.string(), "grp": group, "axis": pa.int32()}
    for fields in _FIELDS.values():
        types |= fields
    header = {"format": FORMAT, **dataclasses.asdict(profile.subject)}
    # As text, because JSON has no infinity.
    header["eps"] = None if profile.subject.eps is None else repr(profile.subject.eps)
    schema = pa.schema(types, metadata={_KEY: json.dumps(header)})

    def batches() -> Iterator[pa.RecordBatch]:
        for monoid, query in queries.items():
            for batch in engine.batches(query):
                given = dict(zip(batch.schema.names, batch.columns, strict=True))
                given["monoid"] = pa.repeat(monoid, batch.num_rows)
                nulls = pa.nulls(batch.num_rows)
                columns = [given.get(name, nulls).cast(kind) for name, kind in types.items()]
                yield pa.record_batch(columns, schema=schema)

    return pa.RecordBatchReader.from_batches(schema, batches())


def find(files: PathLike | Sequence[PathLike]) -> list[Path]:
    patterns = [files] if isinstance(files, str | os.PathLike) else files
    is_list = isinstance(patterns, Sequence) and len(patterns) > 0
    if not (is_list and all(isinstance(pattern, str | os.PathLike) for pattern in patterns)):
        raise InputError("files must be the paths or globs of profiles written with --save")
    found: dict[Path, Path] = {}
    for pattern in (Path(pattern).expanduser() for pattern in patterns):
        matches = sorted(glob.glob(str(pattern), recursive=True))  # noqa: PTH207
        if not (matches or pattern.exists()):
            raise InputError(f"no file matches {pattern}")
        for path in [pattern] if pattern.exists() else map(Path, matches):
            if path.resolve() in found:
                raise InputError(f"{path} is given twice and would count twice; give it once")
            found[path.resolve()] = path
    return list(found.values())


def load(engine: Engine, paths: list[Path]) -> Profile:
    """The files' profiles, merged."""
    subject = _subject(paths[0])
    for path in paths[1:]:
        _check_alike(paths[0], subject, path, _subject(path))
    files = [glob.escape(str(path.resolve())) for path in paths]
    parts: dict[str, Relation] = {
        monoid: engine.sql("profile/saved", files=files, monoid=monoid, columns=list(fields))
        for monoid, fields in _FIELDS.items()
        if monoid != "intervals" or subject.eps is not None
    }
    with blamed_on_input("a saved profile is damaged"):
        return merge(engine, subject, parts)


def _subject(path: Path) -> Subject:
    import pyarrow.parquet as pq

    try:
        header = json.loads((pq.read_schema(path).metadata or {})[_KEY])
        if header["format"] > FORMAT:
            raise InputError(
                f"{path} is a profile of format {header['format']}, and this release reads up to "
                f"{FORMAT}; upgrade ductda"
            )
        eps = None if header["eps"] is None else float(header["eps"])
        return Subject(list(header["columns"]), eps, header["by"])
    except PermissionError:
        raise InputError(f"cannot read {path}: no permission") from None
    except (OSError, pa.ArrowException, KeyError, TypeError, json.JSONDecodeError):
        raise InputError(
            f"{path} is not a whole saved profile; make one with `ductda profile INPUT --save FILE`"
        ) from None


def _check_alike(first: Path, expected: Subject, other: Path, found: Subject) -> None:
    for option, value in vars(expected).items():
        if value != (differing := getattr(found, option)):
            raise InputError(
                f"cannot merge: {first} has {_difference(option, value, differing)} but {other} "
                f"has {_difference(option, differing, value)}; save both with the same --{option}"
            )


def _difference(option: str, value: Any, other: Any) -> str:
    if option != "columns":
        return f"no --{option}" if value is None else f"--{option} {value!r}"
    place = [a == b for a, b in zip_longest(value, other)].index(False)
    return f"{value[place]!r} as column {place + 1}" if value[place:] else f"no column {place + 1}"
