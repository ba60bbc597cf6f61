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
        (np.ones((0, 2)), r"cloud 1 .* has the shape \(0, 2\)"),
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
    with pytest.raises(ductda.InputError, match=r"cloud 1 .* has no rows"):
        ductda.barcode([frames[0], frames[0][:0]])
    with pytest.raises(ductda.InputError, match="other columns"):
        ductda.barcode([frames[0], frames[0].drop(columns="y")])


def test_to_persim_finds_the_groups_of_a_rearranged_frame():
    bars = ductda.barcode(CLOUDS).to_pandas()
    for frame in (bars.reset_index(), bars[["dim", "birth", "death", "cut_off", "cloud"]]):
        assert [len(each[0]) for each in ductda.to_persim(frame).values()] == [25, 12, 1]
    alone = bars[bars["cloud"] == 0].drop(columns="cloud").reset_index()
    assert len(ductda.to_persim(alone)[0]) == 25
