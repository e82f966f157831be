"""`shapeseek index`, and `shapeseek search` on a saved index."""

import json

import pytest
from stock import contents, specimens

import shapeseek as ss
from shapeseek.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command beside shapes/ and query.csv; gives its status and all that it printed."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shapes").mkdir()
    for shape in specimens(7):
        rows = "".join(f"{x},{y}\n" for x, y in shape.points.tolist())
        (tmp_path / "shapes" / f"{shape.id}.csv").write_text(f"x,y\n{rows}")
    (tmp_path / "query.csv").write_text(f"x,y\n{rows}")
    return lambda line: (main(line.split()), "".join(capsys.readouterr()))


def test_a_catalogue_is_made_grown_searched_and_shrunk(run):
    assert run("index add cat shapes") == (0, "cat: added 7 shapes; it holds 7 shapes\n")
    assert run("search query.csv cat --format csv") == run("search query.csv shapes --format csv")
    assert run("index add cat query.csv --prefix new/")[1].endswith("it holds 8 shapes\n")
    assert run("index remove cat s6.csv") == (
        0,
        "cat: removed 1 shape; it holds 7 shapes\n",
    )
    assert json.loads(run("search query.csv cat --format json")[1])[0]["id"] == "new/query.csv"
    assert json.loads(run("index info cat --format json")[1])["removed"] == 1
    assert run("index compact cat")[0] == 0
    assert json.loads(run("index info cat --format json")[1])["removed"] == 0
    assert run("index info cat --ids")[1].split()[:3] == ["id", "s0.csv", "s1.csv"]
    assert run("index verify cat") == (0, "cat: no damage; it holds 7 shapes\n")


def test_a_search_filters_and_groups(run, tmp_path):
    ss.Index(specimens(7)).save(tmp_path / "cat")

    def found(options):
        return {
            hit["id"] for hit in json.loads(run(f"search query.csv cat --format json {options}")[1])
        }

    assert found("--where site=a --where base=0 --where base=3 --where base=4") == {"s0", "s3"}
    assert len(found("--group site") - {"s6"}) == 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("index add cat shapes", "s0.csv: two shapes in an index"),
        ("index add shapes query.csv", "is not an index"),
        ("index remove cat s0.csv other", "other: the index has no shape"),
        ("index info shapes", "not a saved index"),
        ("index verify nowhere", "no such index"),
        ("index info cat -o cat/manifest.json", "of the inputs"),
        ("search query.csv cat -o cat/manifest.json", "of the inputs"),
        ("search query.csv cat shapes", "searched alone"),
        ("search query.csv cat --where site", "KEY=VALUE"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(run, tmp_path, line, message):
    run("index add cat shapes")
    before = contents(tmp_path / "cat"), contents(tmp_path / "shapes")
    status, said = run(line)
    assert (status, said.count("\n"), message in said) == (1, 1, True), said
    assert (contents(tmp_path / "cat"), contents(tmp_path / "shapes")) == before
