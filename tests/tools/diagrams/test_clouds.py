"""Many clouds in, and their diagrams or a feature matrix out."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import estimator_checks

import ductda
from ductda.sklearn import ShapeFeatures

CUBE = np.random.default_rng(0).random((3, 25, 2))
CLOUDS = [CUBE[0], CUBE[1, :12] * 3, CUBE[2, :1]]


@pytest.mark.parametrize(
    "clouds", [CUBE, CLOUDS, [c.tolist() for c in CLOUDS], list(map(pd.DataFrame, CLOUDS))]
)
def test_each_cloud_has_the_diagrams_that_it_has_alone(clouds):
    found = ductda.to_persim(ductda.barcode(clouds))
    assert list(found) == [0, 1, 2]
    for cloud, diagrams in zip(clouds, found.values(), strict=True):
        alone = ductda.to_persim(ductda.barcode(np.array(cloud)))
        assert [bars.tolist() for bars in diagrams] == [bars.tolist() for bars in alone]


def test_an_id_is_a_position_in_its_cloud():
    clouds = [np.array([[0, 0], [1, 0], [2, 5]]), np.array([[0, 9], [1, 0], [2, 0]])]
    found = ductda.edges(clouds, 1).sort_by("cloud").to_pydict()
    assert found == {"cloud": [0, 1], "src": [0, 1], "dst": [1, 2], "distance": [1, 1]}


def test_clouds_may_have_many_coordinates():
    clouds = np.random.default_rng(0).random((2, 3, 700))
    found = ductda.edges(clouds, 100).sort_by([(c, "ascending") for c in ("cloud", "src", "dst")])
    assert found["distance"][5].as_py() == pytest.approx(
        np.linalg.norm(clouds[1, 1] - clouds[1, 2])
    )


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (np.ones((4, 3)), "cloud 1 .* has 3 coordinates"),
        (np.ones((2, 0)), r"cloud 1 .* has the shape \(2, 0\)"),
        ([[0, 1], [np.nan, 1]], "cloud 1 .*, row 1: a coordinate is missing"),
    ],
)
def test_a_bad_cloud_is_named(second, message):
    with pytest.raises(ductda.InputError, match=message):
        ductda.barcode([CUBE[0], second])


def test_the_grid_is_learnt_in_fit():
    shapes = ShapeFeatures("landscape", resolution=6, layers=2)
    with pytest.raises(NotFittedError):
        shapes.transform(CLOUDS)
    together = shapes.fit_transform(CLOUDS)
    restored = pickle.loads(pickle.dumps(shapes))
    for number, cloud in enumerate(CLOUDS):
        np.testing.assert_array_equal(restored.transform([cloud]), together[[number]])
    assert together.shape == (3, 24) and together[0].any()
    assert not np.array_equal(clone(shapes).fit_transform(CLOUDS[:1]), together[:1])


def test_features_have_names_and_cut_off_bars_end_at_eps():
    square = [[0, 0], [0, 1], [1, 0], [1, 1]]
    frame = ShapeFeatures(eps=1.25).set_output(transform="pandas").fit_transform([square])
    assert frame["h1_length_max"].tolist() == [0.25]


# The other checks feed in 2-D arrays, which are not lists of clouds.
@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_estimator_tags_renamed",
        "check_valid_tag_types",
        "check_mixin_order",
        "check_no_attributes_set_in_init",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_parameters_default_constructible",
        "check_get_params_invariance",
        "check_set_params",
        "check_transformers_unfitted",
    ],
)
def test_scikit_learns_checks(check):
    getattr(estimator_checks, check)("ShapeFeatures", ShapeFeatures())


@pytest.mark.parametrize("key", ["id", "ID", "point_id"])
def test_keys_and_labels_of_listed_frames_are_no_coordinates(key):
    frames = [
        pd.DataFrame({key: np.arange(len(c)) * 7, "x": c[:, 0], "y": c[:, 1], "label": "a"})
        for c in CLOUDS
    ]
    frames[1] = frames[1][["y", "label", key, "x"]]
    expected = ductda.barcode(CLOUDS).to_pylist()
    assert ductda.barcode(frames).to_pylist() == expected
    assert ductda.barcode(frames, columns="x,y").to_pylist() == expected
    assert ductda.betti([frames[0][:0], frames[2]], 1)["betti"].to_pylist() == [0, 0, 1, 0]
    with pytest.raises(ductda.InputError, match="other columns"):
        ductda.barcode([frames[0], frames[0].drop(columns="y")])


def test_to_persim_finds_the_groups_of_a_rearranged_frame():
    bars = ductda.barcode(CLOUDS).to_pandas()
    for frame in (bars.reset_index(), bars[["dim", "birth", "death", "cut_off", "cloud"]]):
        assert [len(each[0]) for each in ductda.to_persim(frame).values()] == [25, 12, 1]
    alone = bars[bars["cloud"] == 0].drop(columns="cloud").reset_index()
    assert len(ductda.to_persim(alone)[0]) == 25


@pytest.mark.parametrize("empty", [np.empty((0, 2)), [], np.array([])])
def test_an_empty_cloud_keeps_its_row(empty):
    clouds = [empty, CLOUDS[0], empty, CLOUDS[1], empty]
    bars = ductda.barcode(clouds, 0.5, cycles=True)
    assert bars["cloud"].to_pylist() == sorted(bars["cloud"].to_pylist())
    assert [len(each[0]) for each in ductda.to_persim(bars).values()] == [0, 25, 0, 12, 0]
    assert ductda.features(bars)["h0_bars"].to_pylist() == [0, 25, 0, 12, 0]
    assert ductda.show(bars).html
    shapes = ShapeFeatures("landscape", resolution=4).fit(CLOUDS)
    rows = shapes.transform(clouds)
    np.testing.assert_array_equal(rows[1::2], shapes.transform(CLOUDS[:2]))
    np.testing.assert_array_equal(shapes.transform([empty] * 3), rows[::2])
    assert not rows[::2].any()
    with pytest.raises(ductda.InputError, match="every cloud is empty"):
        ductda.barcode(np.empty((2, 0, 2)))


@pytest.mark.parametrize("file", ["bars.csv", "bars.parquet"])
@pytest.mark.parametrize("options", [{"value": "v"}, {"dtm": 2, "columns": "x"}])
def test_a_group_in_which_no_row_enters_keeps_its_row(tmp_path, file, options):
    table = {"g": [*"aabbcc"], "x": [0, 0.1, 0, 9, 0, 0.1], "v": [1, 2, np.inf, np.inf, 3, 4]}
    ductda.barcode(table, 1.1, by="g", output=tmp_path / file, **options)
    rows = ductda.features(tmp_path / file).to_pydict()
    expected = [2, 0, 2] if "dtm" in options else [1, 0, 1]
    assert (rows["g"], rows["h0_bars"]) == ([*"abc"], expected)
    sql = f"FROM bar_features('{tmp_path / file}', group_column := 'g') WHERE feature = 'h0_bars'"
    assert ductda.query(f"SELECT value {sql} ORDER BY grp")[0].to_pylist() == expected


def test_the_keys_of_a_dict_name_its_clouds():
    clouds = {"z": CLOUDS[0], "m": np.empty((0, 2)), "a": CLOUDS[1]}
    rows = ductda.features(ductda.barcode(clouds)).to_pydict()
    assert (rows["cloud"], rows["h0_bars"]) == (["a", "m", "z"], [12, 0, 25])
    assert ShapeFeatures().fit_transform(clouds)[:, 0].tolist() == [25, 0, 12]
    assert ductda.edges({"lists": [[0.0, 0], [0, 1]]}, 1).column_names[0] == "src"
    with pytest.raises(ductda.InputError, match="make all text, or all integers"):
        ductda.barcode({1: CLOUDS[0], "a": CLOUDS[1]})


def test_transform_needs_the_coordinates_of_fit():
    with pytest.raises(ductda.InputError, match="4 coordinates, but those given to fit had 2"):
        ShapeFeatures().fit(CLOUDS).transform(np.tile(CUBE, 2))


def test_spark_keeps_an_empty_cloud(parity):
    assert parity(ductda.barcode, [CLOUDS[1], np.empty((0, 2))], 0.5)["dim"].null_count == 1
