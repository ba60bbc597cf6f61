"""Jaccard's distance against SciPy, in each form that sets come in and for each command."""

import itertools

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.sparse
from oracle import edges_of
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist

import ductda
from ductda.errors import InputError
from ductda.geometry.search import block_join, nearest
from ductda.geometry.space import Metric
from ductda.io.sets import Sets
from ductda.kernels.diversity import bitsets
from ductda.kernels.diversity.cloud import flat
from ductda.runtime.resources import Resources

JACCARD = {"metric": "jaccard"}


def fingerprints(seed, count=60, bits=100, density=0.2):
    """Families of similar rows, with two empty rows and a copy."""
    rng = np.random.default_rng(seed)
    parents = rng.random((5, bits)) < density
    flags = parents[rng.integers(5, size=count)] ^ (rng.random((count, bits)) < density / 5)
    flags[[3, 7]], flags[9] = False, flags[0]
    return flags


def bit_strings(flags):
    return ["".join(map(str, row)) for row in flags.astype(int)]


def on_bits(flags):
    return [np.flatnonzero(row).tolist() for row in flags]


def tags(flags):
    return [[f"tag {bit}" for bit in row] for row in on_bits(flags)]


def scipy_edges(flags, eps, others=None):
    distances = cdist(flags, flags if others is None else others, "jaccard")
    pairs = zip(*np.nonzero(distances <= eps), strict=True)
    return {(a, b): distances[a, b] for a, b in pairs if a < b or others is not None}


def frame(flags):
    return pd.DataFrame(flags).add_prefix("has_").assign(name="a")


class BitVector:
    """What ductda uses of RDKit's."""

    def __init__(self, bits):
        self.ToBitString = lambda: bits


class SparseBitVect:
    """It has 2^32 bits, which must never be written out."""

    def __init__(self, bits):
        self.GetOnBits = lambda: [bit - 2**31 for bit in bits]


IN_MEMORY = {
    "booleans": lambda flags: flags,
    "floats": lambda flags: flags.astype(float),
    "boolean columns": frame,
    "integer columns": lambda flags: frame(flags.astype(int)),
    "boolean lists": lambda flags: pa.table({"fp": flags.tolist()}),
    "0/1 lists": lambda flags: flags.astype(int).tolist(),
    "arrays": lambda flags: pa.FixedSizeListArray.from_arrays(
        flags.astype(np.float32).ravel(), flags.shape[1]
    ),
    "bit strings": bit_strings,
    "named bit strings": lambda flags: pd.DataFrame({"smiles": "CC", "fp": bit_strings(flags)}),
    "on-bits": on_bits,
    "hashes": lambda flags: [[2**62 + bit for bit in row] for row in on_bits(flags)],
    "tags": lambda flags: pa.table({"tags": [row + row[:1] for row in tags(flags)]}),
    "sets": lambda flags: list(map(frozenset, tags(flags))),
    "series of sets": lambda flags: pd.Series(map(set, tags(flags))),
    "bit vectors": lambda flags: pd.DataFrame({"fp": map(BitVector, bit_strings(flags))}),
    "sparse vectors": lambda flags: {"fp": list(map(SparseBitVect, on_bits(flags)))},
    "sparse": scipy.sparse.csr_array,
}


@pytest.mark.parametrize(
    ("form", "bits"),
    [(form, 7) for form in IN_MEMORY] + [(form, 300) for form in [*IN_MEMORY][:5]],
)
def test_each_form_gives_the_very_distances_of_scipy(form, bits):
    flags = fingerprints(bits, bits=bits, density=0.3)
    found = ductda.edges(IN_MEMORY[form](flags), 0.6, **JACCARD)
    assert edges_of(found) == scipy_edges(flags, 0.6)


@pytest.mark.parametrize("cells", [bit_strings, on_bits, tags, None])
@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_files_with_ids_and_a_condition(tmp_path, cells, ending):
    flags, path = fingerprints(1, bits=12, density=0.4), tmp_path / f"sets.{ending}"
    table = pd.DataFrame({"fp": cells(flags)}) if cells else frame(flags)
    table.insert(0, "id", range(len(flags)))
    getattr(table, f"to_{ending}")(path, index=False)
    found = ductda.edges(path, 0.5, where="id < 40", **JACCARD)
    assert edges_of(found) == scipy_edges(flags[:40], 0.5)


def test_a_header_above_words_alone_and_duckdbs_bits(tmp_path):
    flags, path = fingerprints(1, bits=12, density=0.4), tmp_path / "sets.csv"
    named = [pd.DataFrame(flags).add_prefix("has_"), pd.DataFrame({"tags": map(set, tags(flags))})]
    for table in (*named, pd.DataFrame(flags), pd.DataFrame(flags * 1)):
        table.to_csv(path, index=False)
        assert edges_of(ductda.edges(path, 0.5, **JACCARD)) == scipy_edges(flags, 0.5)
    with ductda.connect() as workspace:
        workspace.sql(f"CREATE TABLE t AS SELECT unnest({bit_strings(flags)})::BIT AS fp")
        assert edges_of(workspace.edges("t", 0.5, **JACCARD)) == scipy_edges(flags, 0.5)


def test_vectors_after_a_molecule_that_could_not_be_read():
    table = pd.DataFrame({"fp": [None, BitVector("0110"), BitVector("0100")]})
    assert edges_of(ductda.edges(table, 1, where="fp IS NOT NULL", **JACCARD)) == {(1, 2): 0.5}


@pytest.fixture(scope="module")
def workspace():
    with ductda.connect() as opened:
        yield opened


WORDS = np.array(["a b", "it's", "c,d", "[e]", "None", "a 'b' c", *map("t{}".format, range(24))])
# What pandas writes for a cell. A list that was read from Parquet is an array.
WRITTEN = {
    "array of words": lambda row: WORDS[row],
    "set of words": lambda row: set(WORDS[row].tolist()),
    "set of numbers": lambda row: set(np.flatnonzero(row).tolist()),
    "array of numbers": np.flatnonzero,
    "array of floats": lambda row: row * 1.0,
    "list of booleans": np.ndarray.tolist,
    "list of NumPy's flags": lambda row: list(row * 1),
}


@pytest.mark.parametrize("form", WRITTEN)
def test_lists_written_as_text(workspace, tmp_path, form):
    flags, path = fingerprints(1, 12, len(WORDS), 0.5), tmp_path / "sets.csv"
    table = pd.DataFrame({"id": range(12), "cell": [str(WRITTEN[form](row)) for row in flags]})
    table.to_csv(path, index=False)
    by_macro = workspace.query(f"FROM rips_edges('{path}', 1, metric := 'jaccard')")
    for found in (by_macro, *(ductda.edges(data, 1, **JACCARD) for data in (path, table))):
        assert edges_of(found) == scipy_edges(flags, 1)


@pytest.mark.parametrize(
    ("cell", "message"),
    [(np.arange(1024) % 2, "left out its middle"), (["a", None], "missing"), ([2, 0, 0], "counts")],
)
def test_written_lists_that_are_no_sets(tmp_path, cell, message):
    table = pd.DataFrame({"id": [1, 2], "cell": str(cell)})
    table.to_csv(tmp_path / "sets.csv", index=False)
    for data in (table, tmp_path / "sets.csv"):
        with pytest.raises(InputError, match=message):
            ductda.edges(data, 1, **JACCARD)


@pytest.mark.parametrize(
    ("metric", "points", "distances"),
    [
        ("jaccard", [[1, 1, 0], [1, 0, 0], [0, 0, 1]], [1, 0.5]),
        ("correlation", [[1, 2, 3], [5, 7, 9], [3, 2, 1]], [2, 0]),
    ],
)
def test_farthest_first_in_sql(metric, points, distances):
    call = f"farthest_first([1, 2, 3], {points}, 3, metric := '{metric}')"
    found = ductda.query(f"SELECT unnest({call}, recursive := true)")
    assert found["id"].to_pylist() == [1, 3, 2]
    assert found["distance"].to_pylist()[1:] == pytest.approx(distances)


@pytest.fixture(params=["bits", "numbers"])
def packing(request, monkeypatch):
    """Items are stored as numbers where they are very many, and here also where they are few."""
    if request.param == "numbers":
        monkeypatch.setattr("ductda.io.sets._FEW_WORDS", 0)
        monkeypatch.setattr("ductda.io.sets._WORDS_PER_ITEM", 0)


def test_edges_in_stripes_and_against_another_table(packing, monkeypatch):
    monkeypatch.setattr(block_join, "_MOST_STRIPE_POINTS", 48)
    flags, others = fingerprints(2, density=0.1), fingerprints(3)[:25]
    others[0, :90] = True
    assert edges_of(ductda.edges(tags(flags), 1, **JACCARD)) == scipy_edges(flags, 1)
    found = ductda.edges(on_bits(flags), 0.93, against=on_bits(others), **JACCARD)
    assert edges_of(found) == scipy_edges(flags, 0.93, others)


def assert_neighbours(found, distances, k):
    order = np.argsort(distances, axis=1, kind="stable")[:, :k]
    found = found.sort_by([("id", "ascending"), ("rank", "ascending")])
    assert found["neighbour"].to_pylist() == order.ravel().tolist()
    assert found["distance"].to_pylist() == np.take_along_axis(distances, order, 1).ravel().tolist()


@pytest.mark.parametrize("part_bytes", [2e9, 30_000])
def test_neighbours_whole_and_in_slabs(packing, part_bytes, monkeypatch):
    monkeypatch.setitem(nearest._MOST_PART_BYTES, "duckdb", part_bytes)
    flags, others = fingerprints(4, density=0.1), fingerprints(5)
    distances = cdist(flags, flags, "jaccard") + 2 * np.eye(len(flags))
    assert_neighbours(ductda.neighbours(tags(flags), 4, **JACCARD), distances, 4)
    found = ductda.neighbours(tags(flags), 4, against=tags(others), **JACCARD)
    assert_neighbours(found, cdist(flags, others, "jaccard"), 4)


def bars(barcode):
    return sorted(
        zip(*(barcode[name].to_pylist() for name in ("dim", "birth", "death")), strict=True)
    )


def test_barcodes_are_those_of_the_matrix(packing, tmp_path):
    flags = fingerprints(6)
    expected = ductda.barcode(cdist(flags, flags, "jaccard"), kind="matrix")
    with ductda.connect(tmp_path / "sets.duckdb") as workspace:
        assert bars(workspace.barcode(tags(flags), **JACCARD)) == bars(expected)
        # This view measures in SQL.
        assert edges_of(workspace.query("FROM ductda.edges")) == scipy_edges(flags, 1)


def test_landmarks_and_the_sparse_complex_keep_their_bounds():
    flags = fingerprints(7, 200)
    distances = cdist(flags, flags, "jaccard")
    facts = ductda.summary(ductda.barcode(flags, landmarks=6, **JACCARD))
    assert facts["covering_radius"] == distances[farthest_first(distances, 6)].min(axis=0).max()
    assert facts["error_bound"] == 2 * facts["covering_radius"]
    deaths = [
        death for dim, _, death in bars(ductda.barcode(flags, sparse=0.1, **JACCARD)) if not dim
    ]
    longest = minimum_spanning_tree(distances + 1).max() - 1
    assert longest - 1e-12 <= deaths[-2] <= longest / 0.9 + 1e-12


def farthest_first(distances, k):
    order = [0]
    while len(order) < k:
        order.append(int(distances[order].min(axis=0).argmax()))
    return order


@pytest.mark.parametrize("form", [np.asarray, bit_strings, tags])
@pytest.mark.parametrize("stream", [False, True])
def test_diverse_rows_are_farthest_first(form, stream):
    flags = fingerprints(8, 300, 1024, 0.05)
    found = ductda.diverse(form(flags), 20, effort=0, stream=stream, **JACCARD)
    assert found["id"].to_pylist() == farthest_first(cdist(flags, flags, "jaccard"), 20)


@pytest.mark.parametrize(("bits", "first"), [(5, [0]), (49, [7, 3, 50]), (513, [11]), (1056, [0])])
def test_the_whole_order_with_ties_copies_and_given_points(bits, first, monkeypatch):
    monkeypatch.setattr(bitsets, "_LEFT", 4)
    monkeypatch.setattr(bitsets, "_TASK_POINTS", 8)
    flags = fingerprints(bits, 150, bits)
    distances, order = cdist(flags, flags, "jaccard"), list(first)
    while len(order) < len(flags):
        gaps = distances[order].min(axis=0)
        gaps[order] = -1
        order.append(gaps.argmax())
    sets = Sets("bits", bits)
    packed = sets.pack(pa.table({"cells": bit_strings(flags)}))
    cloud = flat(Metric("jaccard", sets.dimensions, listed=True).matrix(packed), "jaccard")
    found = Resources(threads=2).compute(lambda job: cloud.farthest_first(job, 150, first))
    assert found.order.tolist() == order
    assert found.distances[1:].tolist() == [
        distances[order[n], order[:n]].min() for n in range(1, 150)
    ]
    assert found.radius == 0


def test_diverse_rows_among_items(packing):
    flags = fingerprints(12)
    found = ductda.diverse(tags(flags), 9, effort=0, **JACCARD)
    assert found["id"].to_pylist() == farthest_first(cdist(flags, flags, "jaccard"), 9)


@pytest.mark.parametrize("stream", [False, True])
def test_diverse_in_parts_bounds_the_best_set(stream):
    flags = fingerprints(9, 24, 30)
    distances = cdist(flags, flags, "jaccard")
    best = max(distances[np.ix_(c, c)].sum() / 2 for c in itertools.combinations(range(24), 3))
    table = pa.table({"fp": bit_strings(flags)})
    options = {"part_size": 10, "coreset_size": 5, "stream": stream}
    found = ductda.diverse(
        table.to_reader() if stream else table, 3, "clique", **options, **JACCARD
    )
    chosen, facts = found["id"].to_pylist(), ductda.summary(found)
    assert facts["value"] == pytest.approx(distances[np.ix_(chosen, chosen)].sum() / 2)
    assert best / 2 <= facts["value"] <= best + 1e-12 <= facts["upper_bound"] + 2e-12


def test_clusters_colours_profile_and_report(tmp_path):
    rng = np.random.default_rng(10)
    family = np.arange(150) % 3
    flags = (rng.random((3, 200)) < 0.3)[family] ^ (rng.random((150, 200)) < 0.03)
    labels = ductda.clusters(flags, **JACCARD).sort_by("id")["cluster"].to_pylist()
    assert len(set(labels)) == len(set(zip(labels, family, strict=True))) == 3
    colours = ductda.colour(flags, eps=0.2, **JACCARD).sort_by("id")["colour"].to_pylist()
    assert all(colours[a] != colours[b] for a, b in scipy_edges(flags, 0.2))
    [sizes] = ductda.profile(tags(flags), 0.2, **JACCARD).to_pylist()
    assert (sizes["name"], sizes["max"]) == ("set_size", flags.sum(axis=1).max())
    report = ductda.report(bit_strings(flags), output=tmp_path / "sets.html", **JACCARD)
    assert ductda.summary(report)["clusters"] == 3


def test_groups_and_columns_matched_by_name():
    flags = fingerprints(11)
    table = frame(flags).assign(part=np.arange(60) // 30)
    found = edges_of(ductda.edges(table, 0.7, by="part", **JACCARD).drop_columns("part"))
    assert found == {
        (a, b): d for (a, b), d in scipy_edges(flags, 0.7).items() if a // 30 == b // 30
    }
    for others in (frame(flags).iloc[:, ::-1], bit_strings(flags)):
        found = ductda.edges(frame(flags), 0.7, against=others, **JACCARD)
        assert edges_of(found) == scipy_edges(flags, 0.7, flags)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([[0, 1], [1, 0]], {}, "could be flags or items"),
        ([[0], [1], [0, 1]], {}, "could be flags or items"),
        ([[0, 0, 1], [1, 1, 0], [1, 0]], {}, r"row 2 .* is not a row of 3 flags"),
        ([[0, 0, 1], [1, 1, 0], [1, 0, 2]], {}, r"row 2 .* is not a row of 3 flags"),
        ([[4, 2, 3], [2, 2, 5]], {}, r"row 1 .* may be flags or counts"),
        ([[4, 2], [0, 0, 1], [3]], {}, r"row 1 .* may be flags or counts"),
        ([[4, 2], [0.5]], {}, r"row 1 .* distinct whole numbers"),
        ([["a"], None], {}, r"row 1 .* missing"),
        ([["a"], ["b", None]], {}, r"row 1 .* none missing"),
        (["0110", "0110", "01x0"], {}, r"row 2 .*'01x0' is not a row of 4 flags"),
        (["0110", "0110", "011"], {}, r"row 2 .*'011' is not a row of 4 flags"),
        (["a;b", "b;c"], {}, "Split a text"),
        (np.array([[0, 1, 1], [1, 3, 0]]), {}, r"row 1 .*'x2': '3' is not 0 or 1"),
        (np.r_[np.ones(599), np.nan].reshape(2, -1), {}, r"row 1 .*'x300'"),
        ({"fp": ["01", "11"], "mass": [0.5, 2.5]}, {}, "choose one with --columns|columns="),
        (["01", "11"], {"against": ["011"]}, "3 flags in a row, but the input has 2"),
        (["01", "11"], {"against": [[5, 6]]}, "lists of numbers, but the input has 2 flags"),
        (["01", "11"], {"standardize": True}, "no scale"),
        (["01", "11"], {"plan": "grid"}, "needs coordinates"),
    ],
)
def test_what_is_no_set_or_is_ambiguous_is_refused(data, options, message):
    with pytest.raises(InputError, match=message):
        ductda.edges(data, 0.5, **options, **JACCARD)


def test_a_stream_names_its_bad_row_and_refuses_items_that_it_cannot_read_twice(tmp_path):
    pq.write_table(pa.table({"fp": ["011"] * 200 + ["012"]}), tmp_path / "bad.parquet")
    with pytest.raises(InputError, match=r"row 20[01].* is not a row of 3 flags"):
        ductda.diverse(tmp_path / "bad.parquet", 2, stream=True, **JACCARD)
    with pytest.raises(InputError, match="read twice"):
        ductda.diverse(pa.table({"tags": [["a"], ["b"]]}).to_reader(), 2, stream=True, **JACCARD)


def test_sets_that_are_all_empty_are_equal():
    assert edges_of(ductda.edges([set(), set()], 0, **JACCARD)) == {(0, 1): 0}


def test_small_sets_among_very_many_items():
    sets = [[f"own {n}", f"pair {n // 2}"] for n in range(5000)]
    expected = {(n, n + 1): 2 / 3 for n in range(0, 5000, 2)}
    assert edges_of(ductda.edges(sets, 0.9, **JACCARD)) == expected
