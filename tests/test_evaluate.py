import numpy as np
import pytest
from scipy import sparse

from shapeseek import ShapeError, evaluate


def test_a_perfect_matrix_gets_full_marks():
    labels = np.repeat(np.arange(9), 11)
    result = evaluate(labels[:, None] == labels, labels)
    assert result.hits == (99,) * 10
    assert result.bullseye == pytest.approx(1)
    assert result.nearest_neighbour == 1
    assert result.mean_average_precision == pytest.approx(1)


def test_unequal_classes_worked_by_hand():
    places = np.array([0, 1, 3, 7, 15, 31])
    # Nearest first: 0 12345, 1 02345, 2 10345, 3 21045, 4 32105, 5 43210.
    result = evaluate(-abs(places[:, None] - places), "aabacb")
    assert result.bullseye == pytest.approx((1 + 1 + 1 / 2 + 1 + 1 + 1) / 6)
    assert result.hits == (2, 1)
    assert result.nearest_neighbour == pytest.approx(2 / 6)
    precisions = [(1 + 2 / 3) / 2, (1 + 2 / 3) / 2, 1 / 5, (1 / 2 + 2 / 3) / 2, 1 / 3]
    assert result.mean_average_precision == pytest.approx(np.mean(precisions))


def test_ties_do_not_favour_a_set_sorted_by_class():
    labels = np.repeat(np.arange(40), 10)
    # Each shape ties with its class and with the next, which index order would put second.
    tied = (labels - labels[:, None]) % 40 < 2
    assert evaluate(tied, labels).nearest_neighbour == pytest.approx(9 / 19, abs=0.2)


@pytest.mark.parametrize("levels", [3, 10**6])
def test_sparse_input_ranks_as_dense_does_with_or_without_ties(levels):
    rng = np.random.default_rng(0)
    labels = rng.integers(5, size=40)
    similarity = rng.integers(levels, size=(40, 40)) * (rng.random((40, 40)) < 0.5)
    assert evaluate(sparse.coo_matrix(similarity), labels) == evaluate(similarity, labels)


def test_tied_scores_rank_as_if_a_fixed_shuffle_had_parted_them():
    rng = np.random.default_rng(1)
    labels, tied = rng.integers(5, size=40), rng.integers(3, size=(40, 40))
    parted = tied - np.random.default_rng(0).permutation(40).argsort() / 40
    assert evaluate(tied, labels) == evaluate(parted, labels)


@pytest.mark.parametrize(
    ("similarity", "labels", "cause"),
    [
        (np.ones((2, 3)), "aa", "square"),
        ([[1, 2], [3]], "aa", "not a matrix"),
        ([["a", "b"], ["c", "d"]], "aa", "real numbers"),
        ([[1, np.nan], [0, 1]], "aa", "row 0, column 1 is nan"),
        (sparse.csr_array([[1, 0], [-np.inf, 1]]), "aa", "row 1, column 0 is -inf"),
        (np.eye(2), "aaa", "3 labels for 2 shapes"),
        (np.eye(2), [[1], [1]], "flat sequence"),
        (np.eye(3), ["a", np.nan, np.nan], "row 1 has no label"),
        (np.eye(3), ["a", "a", None], "row 2 has no label"),
        (np.eye(2), "ab", "no two shapes"),
    ],
)
def test_bad_input_is_refused(similarity, labels, cause):
    with pytest.raises(ShapeError, match=cause):
        evaluate(similarity, labels)
