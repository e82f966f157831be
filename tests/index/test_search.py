"""Shortlists, filters, groups, re-ranking and many queries."""

import numpy as np
import pytest
from stock import QUICK, hits, specimen, specimens

import shapeseek as ss
from shapeseek._comparison import Comparison
from shapeseek.datasets import bend, fragment, pose
from shapeseek.index import _descriptions, _search

FLAG = ss.Shape([(0, 0), (1, 0), (1, 4), (5, 5), (1, 7), (0, 7)])


@pytest.fixture
def described(monkeypatch):
    """The number of shapes in each call that describes some."""
    counts, describe = [], Comparison.describe

    def counting(self, shapes):
        counts.append(len(shapes))
        return describe(self, shapes)

    monkeypatch.setattr(Comparison, "describe", counting)
    return counts


def test_two_stages_describe_few_and_report_what_one_stage_does(make, two_stages, described):
    index, query = make(specimens(900)), pose(specimen(77), mirror=True, seed=1)
    found = index.search(query, 3, QUICK)
    assert sum(described) < 500
    described.clear()
    assert hits(index.search(query, 3, QUICK)) == hits(found)
    assert set(described) == {1}  # the query alone
    everything = hits(index.search(query, 900, QUICK, exhaustive=True))
    assert hits(found)[0] == everything[0]
    assert set(hits(found)) <= set(everything)
    assert (found[0].id, found[0].e_value) == ("s77", found[0].p_value * 900)


def test_sketches_find_the_source_of_a_fragment(make, two_stages, described, simd_level):
    index = make([*specimens(800), fragment(FLAG, 0.5).renamed("curve")])
    for number in range(4):
        arc = pose(fragment(specimen(number), 0.35, seed=number), mirror=number > 1, seed=number)
        described.clear()
        found = index.search(ss.Shape(arc.points[:: (-1) ** number], closed=False), 3)
        assert (found[0].id, found[0].method.name) == (f"s{number}", "partial")
        assert sum(described) < 500
    assert index.search(index["curve"], 1)[0].id == "curve"


def test_a_curve_that_lies_whole_on_nothing_is_held_against_every_shape(two_stages, described):
    walk = np.random.default_rng(0).normal(size=(40, 2)).cumsum(axis=0)
    ss.Index(specimens(400)).search(ss.Shape(walk, closed=False))
    assert sum(described) > 400


@pytest.mark.parametrize("points", [[(0, 0), (1, 0)], [(0, 0), (1, 0), (0, 1e-9), (1, 2e-9)]])
def test_a_curve_with_no_shape_to_it_matches_nothing(two_stages, points):
    found = ss.Index(specimens(400)).search(ss.Shape(points, closed=False))
    assert (len(found), found[0].e_value > 1) == (10, True)


@pytest.mark.parametrize("rerank", [None, "meta"])
def test_any_k_beyond_the_index_gives_all_of_it(rerank):
    index, query = ss.Index(specimens(8)), specimen(100)
    found = index.search(query, 10**20, QUICK, rerank=rerank)
    assert hits(found) == hits(index.search(query, 8, QUICK, rerank=rerank))


def test_a_small_index_makes_no_signatures(monkeypatch):
    monkeypatch.delattr("shapeseek.index._derived.derive")
    assert ss.Index(specimens(300)).search(specimen(5), 1)[0].id == "s5"


def test_a_cache_too_small_for_the_index_changes_no_result(make, monkeypatch, described):
    expected = hits(ss.Index(specimens(200)).search(specimen(300), 20, QUICK))
    monkeypatch.setattr(_descriptions, "BUDGET", 70 * QUICK._description_bytes)
    index = make(specimens(200))
    for most in (202, 140):
        described.clear()
        assert hits(index.search(specimen(300), 20, QUICK)) == expected
        assert 130 < sum(described) < most
    for base in range(20):
        assert index.search(specimen(base), 1, QUICK, where={"base": base})[0].id == f"s{base}"


CROWDS = {
    "rotation": lambda shape, i: pose(shape, angle=40 + i * 0.7, scale=1),
    "scale": lambda shape, i: pose(shape, angle=0, scale=1.5 + i / 100),
    "mirror": lambda shape, i: pose(shape, angle=0, scale=1, mirror=True),
}


@pytest.mark.parametrize("freedom", CROWDS)
@pytest.mark.parametrize("y_down", [False, True])
def test_copies_in_a_forbidden_pose_do_not_crowd_out_the_match(two_stages, freedom, y_down):
    def drawn(shape, id):
        return ss.Shape(shape.points * (1, -1 if y_down else 1), id=id, y_down=y_down)

    crowd = [drawn(CROWDS[freedom](FLAG, i), f"copy{i}") for i in range(400)]
    index = ss.Index([*crowd, *specimens(600), drawn(bend(FLAG, 0.01), "wanted")])
    query = ss.Shape(FLAG.points, y_down=False)
    assert index.search(query, 1, QUICK)[0].id != "wanted"
    assert index.search(query, 1, QUICK, **{freedom: False})[0].id == "wanted"


def test_ties_go_by_id_however_many_there_are(make, two_stages):
    index = make([FLAG.renamed(f"{number:03}") for number in reversed(range(700))])
    assert [found.id for found in index.search(FLAG, 3, QUICK)] == ["000", "001", "002"]


def test_open_curves_have_no_signature_and_are_still_found(make, two_stages):
    curve = fragment(specimen(3), 0.6).renamed("curve")
    index = make([*specimens(400), curve])
    for query in (curve, ss.Shape(curve.points)):
        assert hits(index.search(query, 1, QUICK)) == hits(
            index.search(query, 1, QUICK, exhaustive=True)
        )
    with pytest.raises(ss.ShapeError, match=r"^curve: an open curve"):
        index.search(FLAG, method=ss.methods.SmithWaterman(turning=False))


@pytest.mark.parametrize(
    ("where", "passes"),
    [
        ({"site": "a"}, lambda meta: meta["site"] == "a"),
        ({"site": {"a", "c"}}, lambda meta: meta["site"] != "b"),
        ({"site": ["b"], "base": lambda n: n < 9}, lambda m: m["site"] == "b" and m["base"] < 9),
        ({"site": "nowhere"}, lambda meta: False),
    ],
)
def test_a_filter_is_an_index_of_the_shapes_that_pass(make, two_stages, where, passes):
    index = make(specimens(500))
    index.remove("s0")
    alone = ss.Index([shape for shape in index if passes(shape.meta)])
    expected = hits(alone.search(specimen(0), 5, QUICK))
    assert hits(index.search(specimen(0), 5, QUICK, where=where)) == expected
    assert hits(index.search(specimen(0), 5, QUICK, where=passes)) == expected


@pytest.mark.parametrize(("key", "k"), [("base", 7), ("site", 10)])
def test_groups_give_their_best_hit(make, two_stages, key, k):
    index = make(specimens(400))
    leaders = {}
    for found in index.search(specimen(5), 400, QUICK, exhaustive=True):
        leaders.setdefault(found.meta[key], found)
    expected = hits(leaders.values())[:k]
    assert hits(index.search(specimen(5), k, QUICK, group=key, exhaustive=True)) == expected
    found = index.search(specimen(5), k, QUICK, group=key)
    assert (hits(found)[0], len({one.meta[key] for one in found})) == (expected[0], len(expected))


def test_a_shape_with_no_group_stands_alone(make):
    metas = [{"pod": [1]}, {"pod": [1]}, {}, {}, {"pod": None}, {"pod": None}, {"pod": np.nan}]
    index = make([FLAG.renamed(str(number), meta) for number, meta in enumerate(metas)])
    assert [found.id for found in index.search(FLAG, 9, QUICK, group="pod")] == list("023456")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": {"cite": "a"}}, "no shape in the index has 'cite'"),
        ({"group": "cite"}, "no shape in the index has 'cite'"),
        ({"where": "site == 'a'"}, "where must be"),
        ({"rerank": "best"}, "rerank must be"),
        ({"executor": 4}, "executor must be"),
        ({"k": 0}, "k must be"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ss.ShapeError, match=message):
        ss.Index(specimens(3)).search(FLAG, **options)


@pytest.mark.parametrize("count", [20, 300])
def test_many_queries_find_what_each_does(make, two_stages, count):
    index, queries = make(specimens(count)), [specimen(1), fragment(specimen(2), 0.7), FLAG]
    found = index.search_many(queries, 4, QUICK)
    assert list(map(hits, found)) == [hits(index.search(query, 4, QUICK)) for query in queries]


@pytest.mark.parametrize("name", ["meta", "transduction", "diffusion"])
def test_reranking_sets_the_order_and_leaves_the_scores(name):
    index, query = ss.Index(specimens(90)), specimen(100)
    found = index.search(query, 10, QUICK, rerank=name)
    assert {hit[:4] for hit in hits(found)} <= {h[:4] for h in hits(index.search(query, 90, QUICK))}
    new = ss.pairwise([query], specimens(90), QUICK, rerank=name)[0]
    assert [one.rerank_score for one in found] == pytest.approx(np.sort(new)[::-1][:10], abs=1e-5)
    grouped = index.search(query, 10, QUICK, rerank=name, group="site")
    assert (grouped[0].id, len(grouped)) == (found[0].id, 3)
    np.testing.assert_array_equal(
        ss.pairwise(index, method=QUICK, rerank=name),
        getattr(ss.rerank, name)(ss.pairwise(index, method=QUICK)),
    )


@pytest.mark.parametrize("options", [{}, {"exhaustive": True}, {"group": "third"}])
def test_a_pass_in_short_runs_finds_what_one_run_does(monkeypatch, options):
    shapes = [one.renamed(one.id, {"third": i // 3}) for i, one in enumerate(specimens(500))]
    index, method = ss.Index(shapes), ss.methods.SmithWaterman(points=80)

    def search():
        return [
            (one.id, one.score, one.p_value) for one in index.search(FLAG, 4, method, **options)
        ]

    expected = search()
    monkeypatch.setattr(_search, "ROWS_A_RUN", 70)
    assert search() == expected


@pytest.mark.parametrize("method", ["whole", QUICK])
@pytest.mark.parametrize("rerank", ["meta", "diffusion"])
def test_queries_that_share_their_scores_are_reranked_as_each_alone(method, rerank):
    index = ss.Index(ss.datasets.catalogue(30))
    queries = [ss.datasets.hand(seed) for seed in range(90, 93)]
    for query, together in zip(
        queries, index.search_many(queries, 5, method, rerank=rerank), strict=True
    ):
        alone = index.search(query, 5, method, rerank=rerank)
        assert [(one.id, one.rerank_score) for one in together] == [
            (one.id, one.rerank_score) for one in alone
        ]
