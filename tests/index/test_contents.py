"""What goes into an index comes out of it, in memory and on disk alike."""

import enum
import pickle
import threading
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stock import ODD_META, QUICK, contents, hits, parts, specimen, specimens

import shapeseek as ss

TRIANGLE = [(0, 0), (4, 0), (0, 3)]


def test_it_is_a_collection_by_id(make):
    shapes = [
        *specimens(5),
        ss.Shape(TRIANGLE, closed=False, id="open", y_down=True),
        ss.Shape(np.array(TRIANGLE) / 3 + 1e6, id="", y_down=False),
    ]
    index = make(shapes)
    assert (len(index), index.ids) == (7, [shape.id for shape in shapes])
    assert parts(index) == parts(index[shape.id] for shape in shapes) == parts(shapes)
    assert ("s4" in index, "s5" in index, 4 in index) == (True, False, False)
    assert not index["s0"].points.flags.writeable
    with pytest.raises(KeyError):
        index["s5"]
    assert parts(pickle.loads(pickle.dumps(index))) == parts(shapes)


def test_an_empty_index_finds_nothing(make):
    index = make()
    assert (index.add([]), list(index), list(index.search(TRIANGLE, rerank="meta"))) == ([], [], [])
    index.add(specimens(2))
    index.remove(["s0", "s1"])
    index.compact()
    assert (len(index), list(index.search(TRIANGLE, group="base"))) == (0, [])


@pytest.mark.parametrize("source", [list, iter])
@pytest.mark.parametrize("again", [0, 5], ids=["held", "in the batch"])
def test_a_repeated_id_adds_nothing(make, source, again):
    index = make(specimens(3))
    with pytest.raises(ss.ShapeError, match=f"^s{again}: two shapes"):
        index.add(source([*specimens(3, 8), specimen(again)]))
    assert parts(index) == parts(specimens(3))


def test_an_unknown_id_removes_nothing(make):
    index = make(specimens(3))
    with pytest.raises(ss.ShapeError, match=r"^s9: the index has no"):
        index.remove(["s0", "s9"])
    with pytest.raises(ss.ShapeError, match=r"^0: an id is text"):
        index.remove(0)
    assert len(index) == 3


def test_a_number_is_never_given_twice(make, folder):
    index = make([TRIANGLE, ss.Shape(TRIANGLE, id="1"), TRIANGLE, ss.Shape(TRIANGLE, id="3")])
    index.remove("2")
    index.save(folder)
    for each in (pickle.loads(pickle.dumps(index)), ss.Index.open(folder)):
        assert each.add(iter([TRIANGLE, TRIANGLE])) == ["4", "5"]


def test_ids_whose_hashes_collide_stay_apart(make, monkeypatch):
    monkeypatch.setattr("shapeseek.index._segment.sample_key", len)
    index = make(specimens(4))
    index.remove("s1")
    assert (index["s2"].id, "s1" in index, index.add(specimen(5))) == ("s2", False, ["s5"])


def test_a_stream_of_paths_is_named_as_a_list_is(make, tmp_path):
    paths = [tmp_path / "ab"[number // 130] / f"{number % 130}.csv" for number in range(140)]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        np.savetxt(path, TRIANGLE, delimiter=",", header="x,y", comments="")
    assert make(iter(paths)).ids == [shape.id for shape in ss.read(paths)]


def test_any_history_equals_an_index_made_at_once(make, two_stages):
    rng, index, held = np.random.default_rng(0), make(specimens(300)), specimens(300)
    for _ in range(30):
        present = {shape.id for shape in held}
        new = [s for s in map(specimen, set(rng.integers(500, size=9))) if s.id not in present]
        gone = set(rng.choice(sorted(present), 5).tolist())
        index.add(new)
        index.remove(gone)
        held = [shape for shape in held + new if shape.id not in gone]
        index.search(specimen(600), 1, QUICK)
    assert parts(index) == parts(held)
    fresh = ss.Index(held[::-1])
    for options in ({}, {"exhaustive": True}, {"where": {"site": "a"}}, {"group": "base"}):
        found = [each.search(specimen(601), 5, QUICK, **options) for each in (index, fresh)]
        assert hits(found[0]) == hits(found[1])


def test_a_shape_added_under_a_removed_id_is_described_anew(make):
    index = make(specimens(8))
    index.search(specimen(0), method=QUICK)
    index.remove("s0")
    index.add(specimen(9).renamed("s0"))
    best = index.search(specimen(9), 1, QUICK)[0]
    assert (best.id, best.score) == ("s0", pytest.approx(1, abs=1e-4))


def test_many_small_adds_leave_few_segments(make):
    index = make()
    for shape in specimens(70):
        index.add(shape)
        assert index.info()["segments"] <= 4
    index.remove([f"s{number}" for number in range(30)])
    assert index.info()["removed"] == 0


def test_threads_share_one_index(make):
    index, found = make(specimens(20)), []

    def work(first):
        for shape in specimens(first, first + 5):
            index.add(shape)
            found.append((index.search(shape, 1, QUICK)[0].id, shape.id))

    threads = [threading.Thread(target=work, args=(first,)) for first in range(20, 40, 5)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(parts(index)) == sorted(parts(specimens(40)))
    assert [best for best, _ in found] == [id for _, id in found]
    assert len(found) == 20


def test_odd_ids_and_metadata_come_back_exactly(folder):
    ids = ["a\nb", "\udcff.png", "=1+1", "\0", "é", "e\u0301", "$"]
    shapes = [ss.Shape(TRIANGLE, id=id, meta=ODD_META) for id in ids]
    ss.Index(shapes).save(folder)
    index = ss.Index.open(folder)
    assert parts(index) == parts(index[id] for id in ids) == parts(shapes)
    assert len(index.search(TRIANGLE, method=QUICK, where=lambda meta: 4 in meta["nested"])) == 7


def test_the_times_of_a_data_frame_come_back_exactly(folder):
    pd = pytest.importorskip("pandas")
    twice = pd.Timestamp("2021-10-31 01:30", tz="UTC").tz_convert(ZoneInfo("Europe/Paris"))
    times = [twice, twice.to_pydatetime(), pd.Timestamp(1), pd.Timedelta(3, "s")]
    shape = ss.Shape(TRIANGLE, id="dated", meta={"times": times})
    assert parts(ss.Index.create(folder, shape)) == parts([shape])


TEXT = st.text(st.characters(), max_size=4) | st.just("$")
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(TEXT | st.integers(), inner),
    max_leaves=6,
)


@settings(max_examples=15)
@given(id=TEXT, meta=st.dictionaries(TEXT, VALUES, max_size=3))
def test_any_id_and_metadata_come_back_exactly(folder, id, meta):
    shape = ss.Shape(TRIANGLE, id=id, meta=meta)
    ss.Index([shape]).save(folder, overwrite=True)
    assert parts(ss.Index.open(folder)) == parts([shape])


LOOP = []
LOOP.append(LOOP)


@pytest.mark.parametrize(
    "value", [object(), enum.IntEnum("Side", "left").left, np.array([None]), LOOP], ids=type
)
def test_metadata_that_would_change_is_refused_and_nothing_is_left(folder, value):
    shapes = [specimen(1), ss.Shape(TRIANGLE, id="odd", meta={"key": value})]
    with pytest.raises(ss.ShapeError, match=r"^odd: its metadata cannot be saved"):
        ss.Index(shapes).save(folder)
    assert not folder.exists()
    index = ss.Index.create(folder, specimen(0))
    before = contents(folder)
    with pytest.raises(ss.ShapeError, match=r"^odd: its metadata cannot be saved"):
        index.add(shapes)
    assert contents(folder) == before
