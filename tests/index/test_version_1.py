"""An index that the first release saved. Every later release must open it, so it never changes.

It has two segments, a removed shape, an open curve, each direction of y, and each kind of metadata.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest
from stock import ODD_META, parts

import shapeseek as ss
from shapeseek._executor import Work
from shapeseek.index._derived import KINDS, derive

SAVED = Path(__file__).with_name("version-1")


def star(number):
    """Whole-number coordinates, so that every machine makes the same ones."""
    directions = [(2, 0), (2, 1), (1, 2), (0, 2), (-1, 2), (-2, 1)]
    directions += [(-x, -y) for x, y in directions]
    radii = [3 + (number + 2) ** (corner + 3) % 101 % 9 for corner in range(12)]
    y_down = (None, True, False)[number % 3]
    points = np.array(directions) * np.array(radii)[:, None]
    return ss.Shape(points, id=f"star-{number}", meta={"odd": number % 2}, y_down=y_down)


HELD = [
    *(star(number) for number in range(20) if number != 4),
    ss.Shape([(0, 0), (1, 0.1), (1.5, 2), (0.3, 3)], closed=False, id="0"),
    ss.Shape([(0, 0), (4, 0), (0, 3)], id="é\n\udcff", meta=ODD_META),
]


@pytest.fixture
def index(folder):
    return ss.Index.open(shutil.copytree(SAVED, folder))


def test_it_opens_whole(index):
    index.verify()
    assert parts(index) == parts(index[shape.id] for shape in HELD) == parts(HELD)
    assert "star-4" not in index


def test_it_is_searched_by_signature(index, two_stages, monkeypatch):
    monkeypatch.setattr("shapeseek.index._shortlists.SHORTEST", 2)
    monkeypatch.setattr("shapeseek.index._shortlists.SHORTLIST_A_HIT", 2)
    for number in range(1, 20, 2):
        query = ss.datasets.pose(star(number), seed=number)
        assert index.search(query, 1, where={"odd": 1})[0].id == f"star-{number}"


def test_it_can_be_changed(index):
    assert index.add(star(20).points) == ["1"]
    index.compact()
    assert parts(ss.Index.open(index.path))[:-1] == parts(HELD)


@pytest.mark.parametrize("kind", KINDS)
def test_a_derived_table_has_not_changed_unless_its_version_has(index, kind):
    held = index._view.parts[0].segment.derived(kind, Work())
    (fresh,) = derive([kind], [star(number) for number in range(20)], 1)
    advice = f"raise the version of {kind}, or saved indexes will be searched with stale ones"
    np.testing.assert_allclose(held, fresh, atol=0.01 * abs(fresh).max(), err_msg=advice)
