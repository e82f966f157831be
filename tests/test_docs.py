"""Every example in the README and under docs/ runs.

A page's blocks run in order, share one namespace, and start in a fresh copy of the folder that
`shapeseek demo --examples` writes: shapes/ (hand-000.png to key-011.png), labels.csv, query.png,
covered.png, fragment.csv and pieces/. A page makes any other file that it needs.

python    is executed; if it has ">>>" prompts, it is a doctest.
sh        has a command a line.
console   has "$ " before each command, then what it prints. Figures that are not whole numbers
          may differ a little, since the last digit depends on the processor; "..." is anything.
"""

import contextlib
import doctest
import io
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import shapeseek as ss
from shapeseek.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
NOT_CODE = {"text", "json", "csv", "toml", "rust", "math", "mermaid"}
FIGURE = re.compile(r"(-?\d+\.\d+(?:e[-+]\d+)?|\d+(?=%))")
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE

# These install, build or measure, which takes minutes. What they name must exist.
SET_UP = re.compile(
    r"(\w+=\S+ +)*(pip|git|cd|make|cargo|maturin|pytest|export|source|\.|actionlint|dask"
    r"|python3? -m (venv|pip|pytest)|python3? benches/\S+|python3? docs/\S+)( |$)"
)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_examples_run(page, examples, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    text, namespace = page.read_text(encoding="utf-8"), {"__name__": "__main__"}
    for block in FENCE.finditer(text):
        indent, language, code = block.groups()
        code = re.sub(f"(?m)^{indent}", "", code)
        line = text.count("\n", 0, block.start(3))
        if language in ("python", "pycon"):
            run_python(code, namespace, page, line)
        elif language in ("sh", "bash", "console"):
            for command, shown in commands(code, prompted=language == "console"):
                run_command(command, shown)
        else:
            assert language in NOT_CODE, f"line {line}: give the block a language, such as text"
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    prose = FENCE.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_api_page_has_every_public_name():
    named = set(re.findall(r"`[.\w]*?(\w+)[`(]", (ROOT / "docs" / "api.md").read_text("utf-8")))
    modules = [ss, *(getattr(ss, name) for name in ss._SUBMODULES if name != "reference")]
    assert {name for module in modules for name in module.__all__} - named == {"__version__"}


def test_a_wrong_example_fails():
    with pytest.raises(AssertionError, match="no such file"):
        run_command("shapeseek match nowhere.png nowhere.png", "")
    with pytest.raises(AssertionError, match="prints"):
        run_command("shapeseek --version", "another program")
    assert agrees("a 0.766 91% ...", "a  0.767\n92% 5.0")
    assert not agrees("a 0.766 91% ...", "a 0.691 91% 5.0")
    with pytest.raises(AssertionError, match="Expected"):
        run_python(">>> 1 + 1\n3\n", {}, PAGES[0], 0)


def run_python(code, namespace, page, line):
    if not code.startswith(">>>"):
        exec(compile("\n" * line + code, page, "exec"), namespace)
        return
    test = doctest.DocTestParser().get_doctest(code, namespace, page.name, str(page), line)
    report = io.StringIO()
    result = doctest.DocTestRunner(verbose=False, optionflags=LOOSELY).run(
        test, out=report.write, clear_globs=False
    )
    assert not result.failed, report.getvalue()
    namespace.update(test.globs)


def commands(code, prompted):
    """Each command, with the output that is shown for it."""
    code = code.replace("\\\n", " ")
    if prompted:
        return [entry.partition("\n")[::2] for entry in re.split(r"(?m)^\$ ", code)[1:]]
    return [(line, "") for line in code.splitlines() if line.strip() and not line.startswith("#")]


def run_command(command, shown):
    words = shlex.split(command, comments=True)
    if SET_UP.match(command):
        check_names(words)
        return
    if words[0] == "shapeseek" and not re.search(r"[|<>;&$]", command):
        words = [name for word in words for name in expanded(word)]
        printed = io.StringIO()
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            status, output = main(words[1:]), printed.getvalue()
    else:
        status, output = run_in_shell(command)
    assert (status != 0) == ("shapeseek: error:" in shown), f"{command}\n{output}"
    if shown.strip():
        assert agrees(shown, output), f"{command} prints\n{output}"


def agrees(shown, output):
    pieces = FIGURE.split(" ".join(shown.split()))
    texts = (re.escape(text).replace(r"\.\.\.", ".*?") for text in pieces[::2])
    found = re.fullmatch(r"(-?[\d.]+(?:e[-+]\d+)?)".join(texts), " ".join(output.split()))
    return found and all(map(is_near, pieces[1::2], map(float, found.groups())))


def is_near(shown, value):
    if "e" in shown:
        return 0.5 < value / float(shown) < 2
    return abs(value - float(shown)) <= 2.5 * 10 ** -len(shown.partition(".")[2])


def expanded(word):
    return sorted(map(str, Path().glob(word))) if "*" in word else [word]


def run_in_shell(command):
    if os.name == "nt":
        pytest.skip("this example needs a POSIX shell")
    python = shlex.quote(sys.executable)
    programs = f'python() {{ {python} "$@"; }}; shapeseek() {{ python -m shapeseek "$@"; }}'
    done = subprocess.run(
        ["bash", "-ec", f"{programs}; {command}"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    return done.returncode, done.stdout


def check_names(words):
    for word in words:
        if word.startswith(("benches/", "docs/", "tests/")):
            assert (ROOT / word).exists(), f"there is no {word}"
    if words[0] == "make" and len(words) > 1:
        rules = (ROOT / "Makefile").read_text(encoding="utf-8")
        assert re.search(rf"(?m)^{re.escape(words[1])}:", rules), f"there is no make {words[1]}"
