import pickle
import re
import shutil
import subprocess
from html.parser import HTMLParser
from types import SimpleNamespace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image

import shapeseek as ss
from shapeseek.report import _scene, _sentences

AWKWARD = r"=1+1<img src=x>$\frac$&amp;.csv"
F = [(0, 0), (10, 0), (10, 40), (35, 40), (35, 50), (10, 50), (10, 70), (50, 70), (50, 80), (0, 80)]


@pytest.fixture(scope="module")
def hits():
    shapes = ss.datasets.catalogue(60)
    shapes[19] = shapes[19].renamed(AWKWARD, {AWKWARD: AWKWARD, "score": "high"})
    query = ss.datasets.pose(ss.datasets.occlude(ss.datasets.key(3), 0.15), mirror=True)
    return ss.Index(shapes).search(query.renamed(f"query {AWKWARD}"), k=4, method="smith-waterman")


@pytest.fixture
def ax():
    return Figure(figsize=(4, 3), dpi=50).subplots()


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


def matched(scene):
    return [stroke for stroke in scene.strokes if stroke.deviation is not None]


def length(strokes):
    return sum(np.abs(np.diff(stroke.lines)).sum() for stroke in strokes)


@pytest.mark.parametrize("y_down", [None, False, True])
def test_a_copy_is_overlaid_on_its_original(method, y_down):
    original = ss.Shape(np.add(F, 5e6), y_down=True)
    copy = ss.datasets.pose(ss.Shape(F, y_down=y_down), mirror=True, seed=1)
    scene = _scene.overlay(ss.match(copy, original, method))
    assert scene.y_down
    assert max(stroke.deviation.max() for stroke in matched(scene)) < 1
    assert length(matched(scene)) > 0.9 * 310


def test_the_overlay_draws_all_of_the_query_once(hits):
    for hit in hits:
        scene = _scene.overlay(hit)
        rest = [stroke for stroke in scene.strokes if stroke.dashed]
        whole = length(_scene.traced(hit.query).strokes) * hit.scale
        assert length(matched(scene) + rest) == pytest.approx(whole, rel=0.02)
        assert length(matched(scene)) / whole == pytest.approx(hit.coverage[0], abs=0.08)


def test_the_deviation_is_the_distance_to_the_other_outline():
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    found = ss.match(10 * corners, 11 * corners, "smith-waterman", scale=False)
    for stroke in matched(_scene.overlay(found)):
        assert stroke.deviation == pytest.approx(1, abs=0.15)


def test_shapes_are_shown_as_drawn(ax):
    # F's longest bar is at its greatest y: the top of a graph, and the foot of an image.
    for y_down in (False, True):
        shape = ss.Shape(F, y_down=y_down)
        assert shape.plot(ax=ax).yaxis_inverted() == y_down
        line = _scene.side_by_side(ss.match(shape, F)).strokes[1].lines[0]
        assert (line[line.real.argmax()].imag < 0) == y_down
        start = re.search(r'd="M\S+ (-?\d+)', shape._repr_svg_())
        assert (int(start[1]) < 0) == y_down


@pytest.mark.parametrize("kind", ["pair", "overlay", "scores", "alignment"])
def test_a_match_draws_on_the_axes_given(hits, ax, kind):
    assert hits[0].id == AWKWARD
    assert hits[0].plot(kind, ax=ax) is ax
    assert ax.has_data()
    ax.figure.draw_without_rendering()  # which fails if the id is taken for a formula


def test_grids_name_each_picture(hits, ax):
    assert hits.plot(ax=ax) is ax
    assert [text.get_text().split("\n")[0] for text in ax.texts][2:] == [h.id for h in hits[1:]]
    ax.figure.draw_without_rendering()
    ax.clear()
    ss.read([F, ss.Shape(F, closed=False, id="arc")]).plot(ax=ax)
    assert [text.get_text() for text in ax.texts] == [
        "0\nclosed, 10 points",
        "arc\nopen, 10 points",
    ]


def test_without_axes_a_figure_is_made(hits):
    matplotlib.use("agg")
    from matplotlib import pyplot

    figures = {thing.plot().figure for thing in (hits, hits[:0], hits[0], hits[0].shape)}
    pyplot.close("all")
    assert len(figures) == 4


def test_the_traceback_lies_on_the_table(ax):
    found = ss.kernels.smith_waterman(
        np.roll(2 * np.eye(5) - 1, 3, 1), gap=1, growth=0, circular=True
    )
    ss.report.plot_alignment(found, ax=ax)
    assert np.array_equal(ax.images[0].get_array(), found.H[1:, 1:])
    across, down = ax.lines[0].get_data()
    assert sorted(down) == [0, 1, 2, 3, 4]
    assert ((across - down) % 5 == 3).all()


def test_the_fitted_density_is_the_one_behind_the_p_value(hits, ax):
    score, density = ss.report.plot_scores(hits, ax=ax).lines[0].get_data()
    beyond = score >= hits[-1].score
    assert np.trapezoid(density[beyond], score[beyond]) == pytest.approx(hits[-1].p_value, rel=0.1)
    assert np.trapezoid(density, score) == pytest.approx(1, abs=0.05)


def test_a_fragment_and_a_line_can_be_drawn(ax):
    fish = ss.datasets.fish(1)
    piece, line = ss.datasets.fragment(fish), ss.Shape([(0, 0), (1, 0)], closed=False)
    for pair in ((piece, fish), (fish, piece), (line, fish), (line, line)):
        found = ss.match(*pair)
        assert not re.search(r"\b(nan|inf)\b", ss.report.page(found))
        assert found.plot("overlay", ax=ax).has_data()


def test_wrong_requests_say_what_to_do(hits, ax):
    with pytest.raises(ss.ShapeError, match="pair, overlay"):
        hits[0].plot("heat", ax=ax)
    with pytest.raises(ss.ShapeError, match="one query"):
        ss.report.plot_scores([hits[0], ss.match(F, F)], ax=ax)
    with pytest.raises(ss.ShapeError, match="through read"):
        ss.report.page(["a.png"])
    with pytest.raises(ss.ShapeError, match="HTML page"):
        ss.report.contact_sheet([ss.Shape(F)] * 2001, ax=ax)


@pytest.mark.parametrize(
    ("p", "e", "verdict", "words"),
    [
        (1e-9, 1e-7, "Very unlikely to be chance", "less than once in a million.$"),
        (1e-4, 0.01, "Unlikely to be chance", "1 time in 10,000.* 100 shapes .*1 time in 100.$"),
        (0.002, 0.2, "Could be chance", "1 time in 500.*1 time in 5.$"),
        (0.07, 7, "No better than chance", "1 time in 14.*turns up about 7.$"),
        (0.8, 0.8, "No better than chance", "most of the time.$"),
    ],
)
def test_significance_in_words(hits, p, e, verdict, words):
    match = SimpleNamespace(p_value=p, e_value=e, background="index", method=hits[0].method)
    assert _sentences.verdict(match) == verdict
    assert re.search(words, _sentences.chance(match))


def test_a_notebook_shows_pictures_and_text(hits):
    assert ElementTree.fromstring(hits[0].shape._repr_svg_()).tag.endswith("svg")
    shapes = ss.read([hit.shape for hit in hits])
    for thing, pictures in ((hits[0], 2), (hits, 5), (shapes, 4)):
        shown = Page(thing._repr_html_())
        assert (shown.tags.count("svg"), "img" in shown.tags) == (pictures, False)
        assert AWKWARD in shown.text
    assert "and 88 more" in ss.Matches([hits[0]] * 100)._repr_html_()


def test_a_page_needs_nothing_else(hits):
    html = ss.report.page(hits, AWKWARD)
    page = Page(html)
    assert {"img", "script", "link"}.isdisjoint(page.tags)
    assert {"src", "href"}.isdisjoint(page.attributes)
    assert "url(" not in html
    assert f"{AWKWARD}: {AWKWARD}" in page.text


def test_a_page_takes_several_searches(hits):
    page = Page(ss.report.page([hits, ss.Matches([ss.match(F, F)])]))
    assert (page.tags.count("section"), page.tags.count("article")) == (2, 5)


def test_a_join_shows_two_pieces_and_their_seam(ax):
    found = ss.joins(ss.datasets.tear(4).pieces, k=1)
    mate, piece, seam = _scene.overlay(found[0]).strokes[:3]
    assert mate.fill != piece.fill
    for body in (mate, piece):
        apart = np.abs(seam.lines[0] - _scene._nearest(seam.lines[0], body.lines[0]))
        assert np.median(apart) < 0.02 * length([seam])
    text = Page(ss.report.page(found)).text
    assert (text.count("The seam is"), "query" in text.replace(".query", "")) == (4, False)
    assert len(found.plot(ax=ax).texts) == 4
    assert pickle.loads(pickle.dumps(found))[0].to_dict() == found[0].to_dict()


def test_a_browser_shows_the_page(hits, tmp_path):
    browser = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    if browser is None:
        pytest.skip("Chromium is not installed")
    page, picture = tmp_path / "page.html", tmp_path / "page.png"
    ss.report.save_page(hits, page)
    command = [
        *(browser, "--headless", "--no-sandbox", "--disable-gpu", "--window-size=1200,1000"),
        *("--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"),
        *(f"--user-data-dir={tmp_path / 'profile'}", f"--screenshot={picture}", "--dump-dom"),
    ]
    done = subprocess.run([*command, page.as_uri()], capture_output=True, timeout=120, check=True)
    shown = Page(done.stdout.decode())
    assert (shown.tags.count("article"), "img" in shown.tags) == (4, False)
    assert f"Matches for query {AWKWARD}" in shown.text
    with Image.open(picture) as image:
        below_the_key = np.asarray(image.convert("RGB"))[100:] / 255
    for colour, least in ((_scene.BLUE, 3000), (_scene.PALE, 10_000)):
        assert (np.abs(below_the_key - to_rgb(colour)).max(axis=2) < 0.02).sum() > least


def test_to_pandas_has_metadata_as_columns(hits):
    frame = hits.to_pandas()
    assert frame["id"].tolist() == [hit.id for hit in hits]
    assert frame["score"].tolist() == [hit.score for hit in hits]
    assert (frame["meta_score"][0], frame[AWKWARD][0], frame["kind"][1]) == ("high", AWKWARD, "key")
    assert list(hits[:0].to_pandas()) == list(hits[1:].to_pandas())[:-1]


def test_results_pickle(method):
    index = ss.Index(ss.datasets.catalogue(5))
    found = index.search(ss.datasets.key(1), 2, method)
    expected = [hit.to_dict() for hit in pickle.loads(pickle.dumps(found))]
    assert expected == [hit.to_dict() for hit in found]
    assert expected == [hit.to_dict() for hit in pickle.loads(pickle.dumps(found))]
    again = pickle.loads(pickle.dumps(index)).search(ss.datasets.key(1), 2, method)
    assert expected == [hit.to_dict() for hit in again]


def test_other_public_objects_pickle(examples):
    shapes = pickle.loads(pickle.dumps(ss.read("*.*")))
    assert (len(shapes), len(shapes.passed_over), len(shapes.guessed_open)) == (3, 1, 1)
    for value in (ss.evaluate(np.eye(2), "aa"), ss.stats.Gumbel(0.1, 0.2)):
        assert pickle.loads(pickle.dumps(value)) == value
