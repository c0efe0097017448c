import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import linalg, stats

from mathcore import curves, graphs
from mathcore.inference.sources._hierarchy import (
    choose_curve,
    choose_manifold,
    principal_frame,
    rotation_from_curve,
    rotation_from_sample,
)

seeds = given(st.integers(0, 2**32 - 1))
quickly = settings(derandomize=True, deadline=None, max_examples=25)


@pytest.mark.parametrize(("dimension", "ambient"), [(1, 1), (1, 4), (2, 2), (2, 4), (3, 4)])
def test_manifold_dimension_of_a_cube(dimension, ambient):
    points = np.zeros((400, ambient))
    points[:, :dimension] = np.random.default_rng(0).random((400, dimension))
    assert choose_manifold(points, n_neighbors=20).dimension == dimension


def test_manifold_dimension_of_a_bent_curve_is_not_that_of_its_plane():
    angle = np.linspace(0, 5, 200)
    chosen = choose_manifold(np.c_[np.cos(angle), np.sin(angle)], n_neighbors=4)
    assert chosen.dimension == 1
    assert np.abs(chosen.coordinates[:, 0]) == pytest.approx(np.abs(angle - 2.5), abs=1e-3)


@pytest.mark.parametrize("noise", [0, 0.005])
@pytest.mark.parametrize("order", [1, 2, 3])
def test_chooses_the_order_of_a_moment_curve(order, noise):
    rng = np.random.default_rng(order)
    t = rng.uniform(-1, 1, (400, 1))
    points = t ** np.arange(1, 4) * (np.arange(3) < order) + noise * rng.normal(size=(400, 3))
    assert choose_curve(points, start=t[:, 0]).curve.order == order
    assert choose_curve(points, start=t[:, 0], highest=2).curve.order == min(order, 2)


@quickly
@seeds
def test_control_points_undo_a_rotation_in_either_direction(seed):
    rng = np.random.default_rng(seed)
    control, turn = rng.normal(size=(4, 3)), stats.ortho_group.rvs(3, random_state=rng)
    for way in (control, control[::-1]):
        for orthogonal in (True, False):
            found = rotation_from_curve(
                curves.Bezier(way @ turn), curves.Bezier(control), orthogonal=orthogonal
            )
            assert found == pytest.approx(turn.T, abs=1e-8)


def test_rounding_does_not_choose_the_direction_of_a_symmetric_curve():
    rng = np.random.default_rng(0)
    known = curves.hardy_weinberg
    points = known.control_points + 0.05 * rng.normal(size=(3, 3))
    forwards = linalg.orthogonal_procrustes(points, known.control_points)[0]
    for _ in range(20):
        fitted = curves.Bezier(points + 1e-12 * rng.normal(size=(3, 3)))
        assert rotation_from_curve(fitted, known) == pytest.approx(forwards, abs=1e-9)


def test_only_the_dissertations_map_stretches():
    known = curves.Bezier(np.diag([1.0, 2, 3]))
    fitted = curves.Bezier(2 * known.control_points)
    assert rotation_from_curve(fitted, known) == pytest.approx(np.eye(3))
    assert rotation_from_curve(fitted, known, orthogonal=False) == pytest.approx(np.eye(3) / 2)


@quickly
@seeds
def test_a_shuffled_sample_undoes_any_rotation_or_reflection(seed):
    rng = np.random.default_rng(seed)
    X, turn = rng.exponential(size=(50, 4)), stats.ortho_group.rvs(4, random_state=rng)
    assert rotation_from_sample(X @ turn, rng.permutation(X)) == pytest.approx(turn.T, abs=1e-8)


def test_a_fresh_sample_aligns_a_graph_whose_nodes_crowd_one_end():
    rng = np.random.default_rng(0)
    X, Y = curves.hardy_weinberg(rng.beta(0.5, 1, (2, 1500)))
    for _ in range(3):
        embedding = graphs.sample_embedding(X, 3, rng=rng) * rng.choice([-1, 1], 3)
        error = rotation_from_sample(embedding, Y) - graphs.procrustes(embedding, X)
        assert np.linalg.norm(error, 2) < 0.15


def test_principal_frame_holds_the_right_singular_vectors():
    X = np.random.default_rng(0).random((20, 3))
    assert np.abs(np.linalg.svd(X)[2] @ principal_frame("X", X)) == pytest.approx(np.eye(3))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rotation_from_sample(np.diag([1, 2]), np.eye(2)), "sample have a repeated"),
        (lambda: rotation_from_sample(np.eye(2), np.eye(3)), "sample must have 2 columns"),
        (lambda: rotation_from_sample(np.eye(11), np.eye(11)), "from 1 to 10"),
        (lambda: rotation_from_curve(curves.horseshoe, curves.hardy_weinberg), "order, 2"),
        (lambda: choose_manifold(np.eye(3)), "number of points"),
        (lambda: choose_curve(np.eye(3), highest=0), "highest"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
