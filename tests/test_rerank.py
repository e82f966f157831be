from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.linalg import block_diag
from scipy.spatial.distance import cdist

import shapeseek as ss
from shapeseek import ShapeError, _similarity, evaluate, reference, rerank
from shapeseek.rerank import _sparse

NAMES = ["meta", "transduction", "diffusion"]
each_reranker = pytest.mark.parametrize("method", [getattr(rerank, name) for name in NAMES])
quick = settings(max_examples=20, deadline=None, derandomize=True, database=None)
close = partial(np.testing.assert_allclose, rtol=0, atol=2e-6)


def nearness(points):
    return 1 / (1 + cdist(points, points))


def clusters(classes, size, *, spread=0.3, seed=0):
    rng = np.random.default_rng(seed)
    labels = np.arange(classes).repeat(size)
    points = rng.normal(size=(classes, 12))[labels] + spread * rng.normal(size=(len(labels), 12))
    return nearness(points), labels


@st.composite
def matrices(draw, views=1):
    """Small matrices with the awkward traits of real ones: asymmetry, ties, copies and zeros."""
    count = draw(st.integers(1, 30))
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    stack = np.array([nearness(rng.normal(size=(count, 3))) for _ in range(views)])
    if draw(st.booleans()):
        stack *= rng.uniform(0.7, 1, stack.shape)
    if draw(st.booleans()):
        stack = stack.round(1)
    if draw(st.booleans()):
        stack *= rng.random(stack.shape) < 0.4
    if draw(st.booleans()):
        copies = rng.integers(count, size=count)
        stack = stack[:, copies][:, :, copies]
    return stack[0] if views == 1 else stack


some_neighbours = st.none() | st.integers(1, 8)


@pytest.mark.parametrize(
    ("name", "options"), [*((name, {}) for name in NAMES), ("meta", {"weights": "scores"})]
)
@quick
@given(similarity=matrices(), neighbours=some_neighbours)
def test_agrees_with_the_dense_twin(name, options, similarity, neighbours):
    expected = getattr(reference, name)(similarity, neighbours=neighbours, **options)
    method = partial(getattr(rerank, name), neighbours=neighbours, **options)
    result = method(similarity)
    close(result, expected)
    assert 0 <= result.min() <= result.max() == 1
    close(method(similarity, row=-1), expected[-1])
    with pytest.MonkeyPatch.context() as patch:  # the path that a large collection takes
        patch.setattr(_similarity, "BLOCK_ENTRIES", 300)
        patch.setattr(_sparse, "DENSE_ADVANTAGE", 0)
        close(method(sparse.coo_matrix(similarity)).toarray(), expected)
        close(method(sparse.csr_array(similarity), row=0), expected[0])


@quick
@given(views=matrices(views=3), neighbours=some_neighbours)
def test_fused_views_agree_with_the_dense_twin(views, neighbours):
    expected = reference.diffusion(views, neighbours=neighbours)
    for form in (views, views.tolist(), [sparse.csr_array(views[0]), *views[1:]]):
        close(rerank.diffusion(form, neighbours=neighbours), expected)


@each_reranker
@quick
@given(similarity=matrices(), neighbours=some_neighbours)
def test_the_order_of_the_collection_has_no_effect(method, similarity, neighbours):
    order = np.random.default_rng(0).permutation(len(similarity))
    shuffled = np.ix_(order, order)
    expected = method(similarity, neighbours=neighbours)[shuffled]
    close(method(similarity[shuffled], neighbours=neighbours), expected)


def test_meta_worked_by_hand():
    similarity = [[1, 0.6, 0.1], [0.6, 1, 0.25], [0.1, 0.25, 1]]
    # The lists are (5, 3, 0) / 8, (3, 5, 0) / 8 and (0, 1, 4) / 5.
    result = rerank.meta(similarity, neighbours=1, weights="scores")
    np.testing.assert_allclose(result, [[1, 0.75, 0.2], [0.75, 1, 0.2], [0.2, 0.2, 1]], atol=1e-4)
    assert result[2, 1] > result[2, 0]


@each_reranker
def test_a_monotone_rescaling_only_moves_the_tie_break(method):
    similarity, _ = clusters(6, 8)
    for rescaled in (similarity**9, 0.99 + similarity / 100, 1 - 1 / similarity, 500 * similarity):
        np.testing.assert_allclose(method(rescaled), method(similarity), atol=1e-4)


@each_reranker
def test_retrieval_improves_on_drawn_out_classes(method):
    rng = np.random.default_rng(0)
    labels = np.arange(12).repeat(15)
    along = np.tile(np.linspace(-3, 3, 15), 12) + rng.normal(0, 0.1, len(labels))
    similarity = nearness(np.c_[along, 1.2 * labels + rng.normal(0, 0.05, len(labels))])
    before, after = evaluate(similarity, labels), evaluate(method(similarity), labels)
    assert after.mean_average_precision > before.mean_average_precision + 0.02


def test_views_that_fail_on_different_shapes_are_fused():
    views = [clusters(10, 10, spread=1.1, seed=seed)[0] for seed in range(3)]
    labels = np.arange(10).repeat(10)
    best_alone = max(evaluate(rerank.diffusion(view), labels).bullseye for view in views)
    assert evaluate(rerank.diffusion(views), labels).bullseye > best_alone + 0.05


@each_reranker
@pytest.mark.parametrize("size", [6, 13, 30])
def test_the_default_neighbourhood_is_the_class(method, size):
    similarity, _ = clusters(8, size)
    close(method(similarity), method(similarity, neighbours=size - 1))


@each_reranker
def test_tiny_collections(method):
    assert method(np.empty((0, 0))).shape == (0, 0)
    assert method([[0.3]]).tolist() == [[1]]
    assert 0 < method([[1, 0.2], [0.2, 1]])[0, 1] <= 1
    three = method([[1, 0.9, 0.2], [0.9, 1, 0.1], [0.2, 0.1, 1]])
    assert np.argsort(-three).tolist() == [[0, 1, 2], [1, 0, 2], [2, 0, 1]]


@each_reranker
def test_nothing_passes_between_disconnected_parts(method):
    similarity = block_diag(clusters(1, 3)[0], [[1]], clusters(2, 6)[0])
    assert np.array_equal(method(similarity) > 0, similarity > 0)


@each_reranker
@pytest.mark.parametrize("copies", [1, 3, 200])
def test_copies_rank_each_other_first(method, copies):
    shapes = np.r_[np.full(copies, 0), np.arange(40)]
    result = method(clusters(5, 8)[0][np.ix_(shapes, shapes)])
    assert result[0, : copies + 1].min() > result[0, copies + 1 :].max()


@each_reranker
def test_a_sparse_result_stays_sparse_and_the_input_is_untouched(method):
    rng = np.random.default_rng(0)
    similarity = sparse.random_array((600, 600), density=0.01, rng=rng, dtype="f4", format="csr")
    before = similarity.copy()
    result = method(similarity, neighbours=5)
    assert result.nnz < 600 * 30
    assert result.dtype == np.float32
    assert (similarity != before).nnz == 0


@each_reranker
@pytest.mark.parametrize(
    ("similarity", "options", "cause"),
    [
        (np.ones((2, 3)), {}, "square"),
        ([], {}, "square"),
        ([[1, 2], [3]], {}, "not a matrix"),
        ([[1, np.inf], [0, 1]], {}, "row 0, column 1 is inf"),
        (np.eye(3), {"neighbours": 0}, "neighbours"),
        (np.eye(3), {"neighbours": 1.5}, "neighbours"),
        (np.eye(3), {"neighbours": 2**31}, "neighbours"),
        (np.eye(3), {"row": 3}, "row must be .* from -3 to 2"),
    ],
)
def test_bad_input_is_refused(method, similarity, options, cause):
    with pytest.raises(ShapeError, match=cause):
        method(similarity, **options)


def test_a_bad_view_is_named():
    with pytest.raises(ShapeError, match="view 1 must be finite"):
        rerank.diffusion([np.eye(2), np.full((2, 2), np.nan)])
    with pytest.raises(ShapeError, match=r"\[2, 3\] rows"):
        rerank.diffusion([np.eye(2), np.eye(3)])


@pytest.mark.parametrize("name", ["meta", "transduction", "diffusion"])
def test_a_shape_on_both_sides_of_pairwise_counts_once(name):
    shapes = ss.datasets.catalogue(15)
    whole = ss.pairwise(shapes, rerank=name)
    for rows, columns in np.s_[:, :], np.s_[:4, :], np.s_[:, 9:], np.s_[:10, 5:], np.s_[:7, 7:]:
        part = ss.pairwise(shapes[rows], shapes[columns], rerank=name)
        np.testing.assert_allclose(part, whole[rows, columns], atol=1e-5)
