"""The monoids of each coordinate: lifting them, merging them, and what they say."""

from dataclasses import dataclass

import pyarrow as pa

from ductda.engine.base import Engine, Query, Relation, Table
from ductda.geometry.vertices import Vertices
from ductda.io.points import stored_columns
from ductda.monoids.hashing import MULTIPLIER, ROUND_KEYS

_RESULT = ("name", "count", "mean", "variance", "skewness", "kurtosis", "min", "max")


@dataclass(frozen=True)
class Subject:
    """What a profile is of. Two profiles merge only if this is equal."""

    columns: list[str]
    eps: float | None
    by: str | None

    @property
    def result_columns(self) -> list[str]:
        return [*_RESULT, "distinct_count"] + ([] if self.eps is None else ["non_dispersion"])


@dataclass(frozen=True)
class Profile:
    subject: Subject
    monoids: dict[str, Table]
    """Merged: moments, registers and, with eps, intervals."""

    def statistics(self, engine: Engine) -> Table:
        columns = self.subject.columns
        names = pa.table({"axis": range(1, len(columns) + 1), "name": columns})
        values = {"intervals": None, **self.monoids, "names": engine.upload("names", names)}
        return engine.store("statistics", engine.sql("profile/5_statistics", **values))


def result_rows(
    engine: Engine, subject: Subject, statistics: Table, most_rows: int | None = None
) -> Query:
    shape = {"by": subject.by, "columns": subject.result_columns, "most_rows": most_rows}
    return engine.sql("profile/6_result", statistics=statistics, **shape)


def lift(engine: Engine, vertices: Vertices, subject: Subject) -> Profile:
    """The profile of the input's columns as they were given, whatever the metric."""
    shape = {"coordinates": stored_columns(len(subject.columns)), "grouped": subject.by is not None}
    coordinates = engine.sql("profile/1_values", vertices=vertices.table, **shape)

    def step(file: str, **values: object) -> Query:
        return engine.sql(f"profile/{file}", coordinates=coordinates, **values)

    frames = engine.store("frames", step("2_frames"))
    lifted: dict[str, Relation] = {
        "moments": engine.store("parts", step("3_lift_moments", frames=frames)),
        "registers": step("3_lift_registers", multiplier=MULTIPLIER, round_keys=ROUND_KEYS),
    }
    if subject.eps is not None:
        lifted["intervals"] = step("3_lift_intervals", eps=subject.eps)
    return merge(engine, subject, lifted)


def merge(engine: Engine, subject: Subject, parts: dict[str, Relation]) -> Profile:
    merged = {
        monoid: engine.store(monoid, engine.sql(f"profile/4_merge_{monoid}", **{monoid: rows}))
        for monoid, rows in parts.items()
    }
    return Profile(subject, merged)
