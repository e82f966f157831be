"""`pairwise` into a file, and the graph of neighbours."""

from types import SimpleNamespace

import numpy as np
import pytest
from stock import QUICK, specimens

import shapeseek as ss


class StoppedError(Exception):
    pass


def stop_at_third(done, total):
    if done == 3:
        raise StoppedError


@pytest.mark.parametrize("method", [QUICK, "auto"])
@pytest.mark.parametrize("others", [None, 40, 0])
def test_the_file_holds_the_matrix(make, tmp_path, method, others):
    shapes, others = specimens(70), None if others is None else specimens(100, 100 + others)
    out = tmp_path / "scores.npy"
    written = ss.pairwise(make(shapes), others, method, out=out)
    np.testing.assert_array_equal(written, ss.pairwise(shapes, others, method))
    assert isinstance(written, np.memmap)
    assert (out.stat().st_size, list(tmp_path.glob("scores*"))) == (128 + written.nbytes, [out])


def test_a_stopped_run_goes_on_where_it_was(tmp_path):
    out, tiles = tmp_path / "scores.npy", []
    with pytest.raises(StoppedError):
        ss.pairwise(specimens(70), method=QUICK, out=out, progress=stop_at_third)
    assert not out.exists()
    for shapes, options in [(specimens(1, 71), {}), (specimens(70), {"mirror": False})]:
        with pytest.raises(ss.ShapeError, match="other shapes or options"):
            ss.pairwise(shapes, method=QUICK, out=out, **options)
    ss.pairwise(specimens(70), method=QUICK, out=out, progress=lambda done, _: tiles.append(done))
    assert tiles == [4, 5, 6, 7, 8, 9]
    np.testing.assert_array_equal(np.load(out), ss.pairwise(specimens(70), method=QUICK))


def test_a_file_is_replaced_only_when_told(tmp_path):
    out = tmp_path / "scores.npy"
    out.write_text("mine")
    with pytest.raises(ss.ShapeError, match="overwrite=True"):
        ss.pairwise(specimens(3), out=out)
    with pytest.raises(StoppedError):
        ss.pairwise(specimens(70), method=QUICK, out=out, overwrite=True, progress=stop_at_third)
    assert out.read_text() == "mine"
    assert ss.pairwise(specimens(3), out=out, overwrite=True).shape == (3, 3)


def test_the_graph_holds_the_best_of_each_row(make):
    index = make(specimens(61))
    index.remove("s4")
    graph, matrix = ss.neighbours(index, 5, QUICK).toarray(), ss.pairwise(index, method=QUICK)
    np.fill_diagonal(matrix, 0)
    np.testing.assert_array_equal(graph, matrix * (matrix >= np.sort(matrix)[:, [-5]]))


def test_a_graph_from_half_of_the_pairs_is_that_of_the_searches(monkeypatch):
    shapes = [shape.renamed(None) for shape in specimens(20) * 2]
    halved = ss.neighbours(shapes, 4, "whole").toarray()
    monkeypatch.setattr("shapeseek.index._search.SCORES_A_PASS", 1000)
    np.testing.assert_array_equal(ss.neighbours(shapes, 4, "whole").toarray(), halved)


def test_a_graph_too_large_for_the_cache_is_the_same(two_stages, monkeypatch):
    method = ss.methods.SmithWaterman(points=16)
    expected = ss.neighbours(specimens(260), 2, method).toarray()
    monkeypatch.setattr("shapeseek.index._descriptions.BUDGET", 250 * method._description_bytes)
    np.testing.assert_array_equal(ss.neighbours(specimens(260), 2, method).toarray(), expected)


@pytest.mark.parametrize("count", [0, 1, 3, 9])
def test_no_shape_is_its_own_neighbour_even_among_copies(count):
    graph = ss.neighbours(specimens(1) * count, 4, QUICK)
    assert (graph.nnz, graph.diagonal().any()) == (count * min(count - 1, 4), False)


def test_two_runs_never_mix_their_tiles(tmp_path):
    options = {"method": QUICK, "out": tmp_path / "scores.npy", "overwrite": True}

    def begin_another(done, total):
        if done == 1:
            with pytest.raises(StoppedError):
                ss.pairwise(specimens(1, 71), progress=stop_at_third, **options)

    with pytest.raises(ss.ShapeError, match="another run"):
        ss.pairwise(specimens(70), progress=begin_another, **options)
    resumed = ss.pairwise(specimens(1, 71), **options)
    np.testing.assert_array_equal(resumed, ss.pairwise(specimens(1, 71), method=QUICK))


def test_a_matrix_larger_than_the_disk_is_refused_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=1000))
    with pytest.raises(ss.ShapeError, match="the disk has"):
        ss.pairwise(specimens(20), out=tmp_path / "scores.npy")
    assert not any(tmp_path.iterdir())
