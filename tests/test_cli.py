import csv
import inspect
import io
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
import typer
from PIL import Image

import shapeseek as ss
from shapeseek.cli import main
from shapeseek.cli._app import app
from shapeseek.cli._options import Comparing
from shapeseek.cli._reading import Reading

AWKWARD_NAME = "=1+1<img src=x>.csv"
FIELDS = {
    *("query_id", "id", "score", "p_value", "e_value", "pairs", "segments"),
    *("matrix", "angle", "scale", "mirrored", "coverage", "rms"),
}

posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX file names, signals or terminals")


class Done(NamedTuple):
    status: int
    out: str
    err: str

    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out, parse_constant=pytest.fail)

    def csv(self):
        assert self.status == 0, self.err
        return list(csv.DictReader(io.StringIO(self.out)))


@pytest.fixture
def run(examples, capsys):
    def run(line):
        return Done(main(shlex.split(line)), *capsys.readouterr())

    return run


def save(shape, path):
    Path(path).parent.mkdir(exist_ok=True)
    np.savetxt(path, shape.points, delimiter=",", header="x,y", comments="")


def save_many(shapes, path):
    rows = (f"{s.id},{s.meta['kind']},{x},{y}\n" for s in shapes for x, y in s.points[::4])
    Path(path).write_text("id,kind,x,y\n" + "".join(rows))


def program(*arguments, **options):
    return subprocess.Popen([sys.executable, "-m", "shapeseek", *arguments], **options)


def leaves(command, path=()):
    for name, child in getattr(command, "commands", {}).items():
        yield from leaves(child, (*path, name))
    if not hasattr(command, "commands"):
        yield " ".join(path), command


COMMANDS = dict(leaves(typer.main.get_command(app)))


def test_search_gives_what_python_gives(run):
    listed = run("search query.png shapes -k 3 --format json").json()
    expected = ss.Index("shapes").search("query.png", k=3)
    assert [hit["id"] for hit in listed] == [hit.id for hit in expected]
    assert listed[0]["id"] == "key-003.png"
    assert all(hit.keys() >= FIELDS for hit in listed)
    assert [hit["e_value"] for hit in listed] == [hit.e_value for hit in expected]
    assert np.array_equal(listed[0]["matrix"], expected[0].matrix)


def test_the_three_formats_agree(run):
    command = "match query.png shapes/key-003.png"
    (record,), (row,) = run(f"{command} --format json").json(), run(f"{command} --format csv").csv()
    header, line = map(str.split, run(command).out.splitlines())
    assert float(row["score"]) == record["score"]
    assert dict(zip(header, line, strict=True))["score"] == f"{record['score']:.3f}"
    assert record["angle"] == pytest.approx(40, abs=2)


def test_options_reach_the_comparison(run):
    Image.open("shapes/hand-000.png").transpose(Image.FLIP_LEFT_RIGHT).save("flipped.png")
    command = "match flipped.png shapes/hand-000.png --format json --method smith-waterman"
    (free,), (held,) = run(command).json(), run(f"{command} --no-mirror").json()
    assert (free["method"], free["mirrored"], held["mirrored"]) == ("smith-waterman", True, False)
    assert held["score"] < free["score"] - 0.1
    assert run(f"{command} --background shapes").json()[0]["background"] == "given"


def test_options_have_their_names_in_python():
    reading = {field.name for field in fields(Reading) if field.init}
    assert reading >= set(inspect.signature(ss.read).parameters) - {
        *("source", "numbered", "threads", "progress")
    }
    assert reading <= set(inspect.signature(ss.read).parameters)
    assert {field.name for field in fields(Comparing)} <= set(
        inspect.signature(ss.match).parameters
    )


def test_the_name_of_an_output_file_chooses_its_form(run):
    command = "match query.png shapes/key-003.png"
    for name, form in (("a.csv", "csv"), ("a.JSON", "json"), ("a.txt", "table")):
        assert run(f"{command} -o {name}") == (0, "", "")
        assert Path(name).read_text() == run(f"{command} -o - --format {form}").out
    run(f"{command} -o a.html --html b.html")
    assert Path("a.html").read_bytes() == Path("b.html").read_bytes()


def test_arguments_in_the_wrong_order_are_noticed(run):
    assert "the query comes first" in run("search shapes/key-00[01].png query.png").err


def test_a_file_of_several_shapes(run):
    save_many(ss.datasets.catalogue(3), "many.csv")
    rows = run("search many.csv many.csv -k 1 --format csv").csv()
    assert [(row["query_id"], row["kind"]) for row in rows] == [
        (f"{kind}-000", kind) for kind in ("hand", "tool", "fish")
    ]
    assert all(row["id"] == row["query_id"] for row in rows)
    (row,) = run("match many.csv many.csv --query-id fish-000 --id tool-000 --format csv").csv()
    assert (row["query_id"], row["id"]) == ("fish-000", "tool-000")


def test_it_says_when_it_chose_open(run):
    guessed = run("show fragment.csv --format json")
    assert guessed.json()[0]["closed"] is False
    assert re.fullmatch(r"shapeseek: read 1 outline as open.*--closed.*fragment.csv\n", guessed.err)
    for flag, closed in (("--open", False), ("--closed", True)):
        told = run(f"show fragment.csv {flag} --format json")
        assert (told.json()[0]["closed"], told.err) == (closed, "")


def test_the_query_alone_can_be_open(run):
    save(ss.datasets.key(3), "loop.csv")
    (hit,) = run("search loop.csv shapes -k 1 --query-open --format json").json()
    loop = ss.read("loop.csv", closed=False)[0]
    assert hit["score"] == ss.Index("shapes").search(loop, k=1)[0].score


def test_it_says_what_it_passed_over_and_skipped(run):
    Path("shapes/notes.md").write_text("Notes")
    Path("shapes/torn.png").write_bytes(Path("query.png").read_bytes()[:100])
    done = run("show shapes --errors skip --format json")
    assert len(done.json()) == 60
    skipped, passed = done.err.splitlines()
    assert re.match("shapeseek: warning: skipped .*torn.png", skipped)
    assert re.match("shapeseek: passed over 1 item: .*notes.md", passed)


def test_matrix(run):
    expected = ss.pairwise("shapes/key*", "shapes/fish-00[01].png")
    command = "matrix shapes/key* --others shapes/fish-00[01].png"
    record, rows = run(f"{command} --format json").json(), run(f"{command} --format csv").csv()
    assert np.allclose(record["scores"], expected, atol=1e-6)
    assert [row["query_id"] for row in rows] == record["query_ids"]
    assert np.allclose([[float(row[id]) for id in record["ids"]] for row in rows], expected)
    assert run(f"{command} -o scores.npz") == (0, "", "")
    with np.load("scores.npz") as saved:
        assert np.array_equal(saved["scores"], expected)
        assert saved["ids"].tolist() == ["fish-000.png", "fish-001.png"]
    assert run(f"{command} -o scores.npy") == (0, "", "")
    assert np.array_equal(np.load("scores.npy"), expected)


def test_rerank_reaches_each_command(run):
    expected = ss.pairwise("shapes/*[0-3].png", rerank="meta")
    scores = run("matrix shapes/*[0-3].png --rerank meta --format json").json()["scores"]
    assert np.allclose(scores, expected, atol=1e-6)
    assert "rerank_score" in run("search query.png shapes --rerank diffusion").out


def test_a_saved_index_serves_as_shapes(run):
    ss.Index("shapes/key*").save("saved")
    assert run("show saved").out == run("show shapes/key*").out


def test_evaluate_takes_classes_from_a_table_the_metadata_or_folders(run):
    shapes = ss.datasets.catalogue(15)
    save_many(shapes, "many.csv")
    for shape in shapes:
        Path("sorted").mkdir(exist_ok=True)
        save(shape, f"sorted/{shape.meta['kind']}/{shape.id}.csv")
    # As a spreadsheet saves it, in another order, without suffixes, and with a column to ignore.
    rows = "".join(f"{s.id};x{at % 2};{s.meta['kind']}\r\n" for at, s in enumerate(shapes[::-1]))
    Path("saved.csv").write_text(f"Name;Batch;Class\r\n{rows}\r\n", "utf-8-sig", newline="")
    for source in ("many.csv --label kind", "sorted", "sorted --labels saved.csv"):
        found = run(f"evaluate {source} --format json").json()
        assert (found["shapes"], found["classes"]) == (15, 5)
        assert found["hits"][0] > 10  # labels in another order would give about 2
    assert (
        run("evaluate sorted --labels saved.csv --label batch --format json").json()["classes"] == 2
    )


@pytest.mark.parametrize(
    ("name", "start"), [("a.html", b"<!doctype"), ("a.png", b"\x89PNG"), ("a.json", b"[\n")]
)
def test_show_writes_what_the_name_says(run, name, start):
    assert run(f"show shapes/key-00[01].png -o {name}") == (0, "", "")
    assert Path(name).read_bytes().startswith(start)


def test_the_demo_finds_its_shape_and_writes_a_page(run):
    best, second, *_ = run("demo --format json").json()
    assert (best["id"], round(best["angle"])) == ("hand-007", -35)
    assert best["coverage"][0] < 0.9
    assert best["e_value"] < min(0.05, second["e_value"] / 100)
    assert best["id"] in Path("shapeseek-demo.html").read_text(encoding="utf-8")


@posix
def test_a_name_stays_text(run):
    for name in (AWKWARD_NAME, "[red]\x1b[2J\n.csv"):
        save(ss.datasets.key(1), f"odd/{name}")
    command = "search odd/=* odd"
    table = run(f"{command} --html page.html").out
    assert AWKWARD_NAME in table
    assert r"[red]\x1b[2J\n.csv" in table
    assert len(table.splitlines()) == 3
    assert "<img" not in Path("page.html").read_text()
    assert run(f"{command} --format csv").csv()[0]["id"] == f"'{AWKWARD_NAME}"
    assert run(f"{command} --format json").json()[0]["id"] == AWKWARD_NAME
    assert f"'{AWKWARD_NAME}" in run("matrix odd --format csv").csv()[0]


def test_json_is_valid_whatever_the_metadata(run):
    ring = ss.datasets.key(1).points.tolist()
    geometry = {"type": "Polygon", "coordinates": [[*ring, ring[0]]]}
    feature = {"type": "Feature", "properties": {"depth": float("nan")}, "geometry": geometry}
    Path("key.geojson").write_text(json.dumps(feature))
    assert run("match query.png key.geojson --format json").json()[0]["meta"] == {"depth": None}


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("serch a b", "Did you mean 'search'"),
        ("search query.png", "TARGETS.*search --help"),
        ("search query.png shapes --top 3", "--top.*search --help"),
        ("search query.png shapes -k 0", "-k"),
        ("search query.png shapes -k many", "-k"),
        ("search query.png shapes --format xlsx", "table.*json.*csv"),
        ("search query.png shapes --method best", "one of auto"),
        ("search query.png shapes --threads 0", "threads .* 1 or more"),
        ("search query.png shapes --background query.png", "background .* 10 or more"),
        ("search query.png shapes --backdrop greenish", "backdrop"),
        ("search qeury.png shapes", "qeury.png: there is no such file.*did you mean query.png"),
        ("search fragment.csv shpaes", "shpaes: there is no such file"),
        ("search query.png empty", "empty: there are no outlines"),
        ("search query.png shapes --query-id 7", "no shape '7'.*query.png"),
        ("search query.png shapes -o nowhere/hits.csv", "folder does not exist"),
        ("search query.png shapes -o shapes", "shapes: it is not a regular file"),
        ("search query.png shapes -o a.html --html a.html", "two outputs"),
        ("search query.png shapes -o hits.xlsx", "end its name in .json, .csv"),
        ("matrix shapes -o scores.html", "end its name in .*npy"),
        ("search --html query.png covered.png shapes", "--html.*ends in .html"),
        ("match query.png shapes", "60 shapes; choose with --id"),
        ("match query.png labels.csv", "labels.csv: it has no columns x and y"),
        ("match query.png blank.png", "blank.png: "),
        ("match query.png torn.png", "torn.png: "),
        ("match query.png query.png covered.png", "extra argument"),
        ("show torn.png --errors skip", "no outline could be read: torn.png"),
        ("evaluate shapes", "give --labels"),
        ("evaluate shapes --labels lables.csv", "lables.csv: "),
        ("evaluate shapes --labels query.png", "query.png"),
        ("evaluate shapes --labels labels.csv --label genus", "no column 'genus' among class"),
        ("evaluate shapes query.png --labels labels.csv", "no class for query.png"),
        ("evaluate shapes --label genus", "metadata .* no 'genus'"),
        ("demo --examples shapes", "not empty"),
    ],
)
def test_a_mistake_gets_one_line(run, line, advice):
    Path("empty").mkdir()
    Image.new("L", (20, 20)).save("blank.png")
    Path("torn.png").write_bytes(Path("query.png").read_bytes()[:100])
    status, out, err = run(line)
    assert status in (1, 2)
    assert out == ""
    assert re.fullmatch(f"shapeseek: error: .*{advice}.*\n", err)


def test_a_missing_extra_gets_one_line_and_leaves_no_file(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    before = set(Path().iterdir())
    status, _, err = run("show query.png -o sheet.png")
    assert (status, set(Path().iterdir())) == (1, before)
    assert re.fullmatch(r"shapeseek: error: this needs matplotlib.*pip install .*plot.*\n", err)


@pytest.mark.parametrize(
    "line",
    [
        "search fragment.csv shapes -o fragment.csv",
        "search query.png shapes --format csv -o shapes/../shapes/key-000.png",
        "search query.png shapes/key* --background shapes --format csv -o shapes/hand-000.png",
        "match query.png fragment.csv -o link.csv",
        "matrix query.png --others fragment.csv -o fragment.csv",
        "evaluate shapes --labels labels.csv -o labels.csv",
        "show . -o labels.csv",
    ],
)
def test_an_input_is_never_written_over(run, line):
    os.link("fragment.csv", "link.csv")
    target = Path(line.split()[-1])
    before = target.read_bytes()
    assert "one of the inputs" in run(line).err
    assert target.read_bytes() == before


def test_a_page_among_the_shapes_can_be_written_again(run):
    assert [run("show shapes --html shapes/sheet.html").status for _ in range(2)] == [0, 0]


def test_an_interrupted_write_leaves_the_old_file(run, monkeypatch):
    def interrupt(text):
        if text == "key-001.png":
            raise KeyboardInterrupt
        return text

    Path("old.csv").write_text("old")
    before = set(Path().iterdir())
    monkeypatch.setattr("shapeseek.io._spreadsheet.guard", interrupt)
    assert run("show shapes/key* -o old.csv") == (130, "", "")
    assert (Path("old.csv").read_text(), set(Path().iterdir())) == ("old", before)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_help_has_an_example(run, name):
    status, out, _ = run(f"{name} --help")
    assert status == 0
    assert re.search(rf"Examples?:\n +shapeseek {name}", out)


@pytest.mark.parametrize("name", ["demo", "show", "match", "search", "joins", "matrix", "evaluate"])
def test_the_example_in_the_help_runs(run, name):
    for line in re.findall(r"(?m)^ +shapeseek (.*)$", COMMANDS[name].help):
        assert run(line).status == 0


def test_help_names_every_method(run):
    text = re.sub(r"-\n +", "-", run("search --help").out)
    assert [name for name in ss.methods.NAMES if name not in text] == []


def test_asking_for_help(run):
    assert run("") == run("help") == run("-h")
    assert run("help search") == run("search --help")


def test_version(run):
    assert run("--version").out == f"shapeseek {ss.__version__} ({ss.kernels.simd_level()})\n"


def test_help_loads_no_heavy_library():
    code = "import sys; from shapeseek.cli import main; main(['--help']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numpy", "PIL", "rich", "jinja2", "shapeseek._core"}.isdisjoint(loaded)


@posix
def test_a_closed_pipe_ends_quietly(examples):
    with program("show", "query.png", stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@posix
def test_a_terminal_gets_a_bar_and_ctrl_c_ends_quietly(examples):
    for copy in range(30):  # far more work than is done before the signal
        shutil.copytree("shapes", f"many/{copy}")
    screen, terminal = os.openpty()
    arguments = "matrix", "many", "--threads", "1", "-o", "scores.csv"
    # A job in the background ignores SIGINT, and so would its children.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    environment = os.environ | {"TERM": "xterm"}
    with program(*arguments, stderr=terminal, env=environment, preexec_fn=heed) as process:
        os.close(terminal)
        shown = b""
        while b"reading" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    shown += os.read(screen, 65536)
    os.close(screen)
    assert b"Traceback" not in shown
    assert not Path("scores.csv").exists()


def test_show_draws_at_a_terminal(run, monkeypatch):
    Path("square.csv").write_text("0,0\n1,0\n1,1\n0,1\n")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    top, side, *_, bottom, caption, _ = run("show square.csv").out.splitlines()
    assert (top, bottom) == (f"⡏{'⠉' * 18}⢹", f"⣇{'⣀' * 18}⣸")
    assert (side[0], side[-1], caption.strip()) == ("⡇", "⢸", "square.csv")


def test_a_hand_finds_five_hands(run, data):
    shapes = (data / "kimia99" / "shapes").as_posix()
    rows = run(f"search '{shapes}/hand2occ3.png' '{shapes}' -k 5 --format csv").csv()
    assert [row["id"][:4] for row in rows] == ["hand"] * 5


def test_a_re_ranked_matrix_can_be_an_array_file(run):
    assert run("matrix shapes/key-*.png --rerank meta -o scores.npy") == (0, "", "")
    assert np.array_equal(np.load("scores.npy"), ss.pairwise("shapes/key-*.png", rerank="meta"))
