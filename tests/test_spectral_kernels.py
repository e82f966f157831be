"""The eigen-solver against NumPy's, and the assignments against SciPy's and the reference."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import block_diag
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

import shapeseek as ss
from shapeseek.kernels import assignment, leading_eigenvector

seeds, sides = st.integers(0, 2**32 - 1), st.integers(1, 40)
densities = st.sampled_from([0.05, 0.3, 1.0])


def sparse(seed, shape, density):
    rng = np.random.default_rng(seed)
    return rng.random(shape) * (rng.random(shape) < density)


def path(n):
    return np.eye(n, k=1) + np.eye(n, k=-1)


def assert_leading(matrix, solve=leading_eigenvector):
    value, vector = solve(matrix)
    values, vectors = np.linalg.eigh(matrix)
    assert value == pytest.approx(values[-1], rel=1e-10, abs=0)
    assert vector.min() >= 0
    # The value may be repeated, so the vector is held to the span of those that share it.
    shared = vectors[:, values >= values[-1] * (1 - 1e-9)]
    expected = shared @ shared.sum(axis=0)
    np.testing.assert_allclose(vector, expected / np.linalg.norm(expected), atol=1e-6)


@pytest.mark.parametrize("solve", [leading_eigenvector, ss.reference.leading_eigenvector])
@given(seeds, sides, densities)
def test_the_eigenvector_equals_numpys(solve, seed, n, density):
    half = sparse(seed, (n, n), density)
    assert_leading(half + half.T, solve)


HARD = {
    "zero": np.zeros((4, 4)),
    "one entry": np.array([[2.5]]),
    "identity": np.eye(5),
    "bipartite star": np.array([[0, 1, 1, 1], [1, 0, 0, 0], [1, 0, 0, 0], [1, 0, 0, 0.0]]),
    "long path": path(400),
    "equal parts": block_diag(path(5), path(5), 0),
    "a small part narrowly leads": block_diag(np.ones((200, 200)), 200.001),
    "tiny": path(6) * 1e-200,
    "huge": path(6) * 1e200,
}


@pytest.mark.parametrize("name", HARD)
def test_the_eigenvector_is_right_where_power_iteration_is_not(name):
    assert_leading(HARD[name])


@pytest.mark.parametrize("tolerance", [1e-2, 1e-5, 1e-9])
def test_the_residual_meets_the_tolerance(tolerance):
    value, vector = leading_eigenvector(path(300), tolerance=tolerance)
    assert np.linalg.norm(path(300) @ vector - value * vector) <= tolerance * value


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        (np.ones((2, 3)), "square"),
        (np.ones(3), "matrix"),
        (np.ones((0, 0)), "matrix"),
        ([[1, np.nan], [np.nan, 1]], "finite"),
        ([[1, 2], [3, 1]], "symmetric"),
        ([[1, -2], [-2, 1]], "negative"),
        ([["a"]], "numbers"),
    ],
)
def test_what_is_no_affinity_is_refused(matrix, cause):
    with pytest.raises(ss.ShapeError, match=cause):
        leading_eigenvector(matrix)


@given(seeds, sides, sides, densities, st.booleans())
def test_the_hungarian_total_equals_scipys(seed, m, n, density, tied):
    weights = sparse(seed, (m, n), density)
    weights = np.ceil(3 * weights) if tied else weights
    rows, columns = assignment(weights).T
    assert len(set(rows)) == len(set(columns)) == len(rows)
    best = weights[linear_sum_assignment(weights, maximize=True)].sum()
    assert weights[rows, columns].sum() == pytest.approx(best, rel=1e-12)


@pytest.mark.parametrize("rule", ["greedy", "hungarian", "ordered"])
@given(seeds, sides, sides, densities)
def test_each_assignment_equals_the_reference(rule, seed, m, n, density):
    weights = sparse(seed, (m, n), density) - 0.1
    np.testing.assert_array_equal(assignment(weights, rule), ss.reference.assignment(weights, rule))


def test_an_ordered_assignment_goes_round_the_end_and_leaves_out_what_crosses():
    weights = np.roll(np.eye(5), 2, axis=1) * [1, 2, 9, 3, 4]
    weights[:, [3, 4]] = weights[:, [4, 3]]
    assert assignment(weights, "ordered").tolist() == [[0, 2], [2, 3], [3, 0], [4, 1]]


@pytest.mark.parametrize("rule", ["greedy", "hungarian", "ordered"])
def test_extreme_weights_are_assigned(rule):
    assert assignment(np.zeros((3, 2)), rule).shape == (0, 2)
    assert assignment(np.eye(2) * 1.7e308, rule).tolist() == [[0, 0], [1, 1]]


def test_an_unknown_rule_is_refused():
    with pytest.raises(ss.ShapeError, match="rule must be one of"):
        assignment([[1]], "best")


def test_an_affinity_may_be_sparse():
    value, vector = ss.kernels.leading_eigenvector(csr_array([[0, 3, 4], [3, 0, 0], [4, 0, 0]]))
    np.testing.assert_allclose([value, *vector / vector[0]], [5, 1, 0.6, 0.8])
