"""What a command costs inside a query, beyond the same call in Python."""

from benchmarks.harness import Side, measure, same_answer, target


def _workspace():
    import ductda

    workspace = ductda.connect()
    workspace.sql("SELECT setseed(0)")
    workspace.sql("CREATE TABLE points AS SELECT random() AS x, random() AS y FROM range(20000)")
    return workspace


def in_sql():
    workspace = _workspace()
    return lambda: workspace.sql("FROM barcode(points, eps := 0.01)").num_rows


def in_python():
    import ductda

    points = _workspace().sql("FROM points")
    return lambda: ductda.barcode(points, eps=0.01).num_rows


def case_overhead():
    """The barcode of 20,000 points as a table function, and as a Python call."""
    inside, outside = measure(Side(in_sql), Side(in_python), repeats=5)
    same_answer(inside.answer, outside.answer)
    target("seconds added", inside.seconds - outside.seconds, at_most=0.05)
