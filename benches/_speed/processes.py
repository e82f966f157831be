"""Fresh processes: a program's first call, and the command line."""

import compileall
import os
import re
import subprocess
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np

import shapeseek as ss

from . import files, growth, inputs, jobs
from .bench import Bench, duration, figure, megabytes
from .timing import WrongAnswer

# Its output is the first call's answer, and then the seconds of a second call.
PROGRAM = """
import time, numpy as np, shapeseek as ss
shapes = list(np.load("shapes.npy"))
call = lambda: {}
print(call())
start = time.perf_counter()
call()
print(time.perf_counter() - start)
"""

PACKAGE = Path(ss.__file__).parent
HEADS = ["Fresh process", "Times `import numpy`", "Peak MB"]


def _launch(words: list[str], folder: Path) -> tuple[str, float, float]:
    """What Python prints with these arguments, its seconds, and its peak memory."""
    launcher = [sys.executable, "-S", Path(__file__).with_name("launch.py")]
    # The same shapeseek as ours, although the folder is another.
    settings = os.environ | {"PYTHONPATH": str(PACKAGE.parent)}
    done = subprocess.run(
        [*launcher, sys.executable, *words],
        cwd=folder,
        env=settings,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise WrongAnswer(done.stderr)
    output, _, last = done.stdout.rstrip().rpartition("\n")
    return done.stderr + output, *map(float, last.split())


def _numpy(bench: Bench) -> float:
    return _launch(["-c", "import numpy"], bench.scratch)[1]


_numpy_once = cache(_numpy)


def _timed(
    bench: Bench, words: Callable[[], list[str]], expected: str
) -> tuple[str, float, float, float]:
    """The output, seconds and peak of the best run, and the best of NumPy's imports between."""
    runs, peer = [], []
    for _ in range(1 if bench.quick else 3):
        peer.append((_numpy_once if bench.quick else _numpy)(bench))
        runs.append(_launch(words(), _playground(bench)))
        if not re.search(expected, runs[-1][0]):
            raise WrongAnswer(f"{expected!r} is not in {runs[-1][0]!r:.500}")
    return *min(runs, key=lambda run: run[1]), min(peer)


def _cells(seconds: float, peak: float, peer: float) -> list[str]:
    return [duration(seconds), figure(seconds / peer), megabytes(peak)]


@cache
def _playground(bench: Bench) -> Path:
    """A folder with 100 shapes as pictures and as arrays, their labels, queries and pieces."""
    folder, shapes = bench.new_path(), inputs.silhouettes(100)
    folder.mkdir()
    compileall.compile_dir(PACKAGE, quiet=2)  # as an install does
    (folder / "shapes").symlink_to(files.written(bench, files.png, shapes))
    (folder / "pieces").symlink_to(files.written(bench, files.pieces, inputs.torn(10).pieces))
    np.save(folder / "shapes.npy", [shape.points for shape in shapes])
    labels = "".join(f"{shape.id}.png,{shape.meta['class']}\n" for shape in shapes)
    (folder / "labels.csv").write_text(f"file,class\n{labels}")
    files.png([jobs.queries(shapes[:1], 1)[0].renamed("query")], folder)
    return folder


def _large(bench: Bench) -> tuple[int, Callable[[], str]]:
    """The size of the large index, and a function that gives its path."""
    count = 1_000 if bench.quick else 100_000
    return count, lambda: str(growth.stored(bench, count))


def cold(bench: Bench) -> None:
    def statement(code: str, expected: str):
        return lambda: [*_cells(*_timed(bench, lambda: ["-c", code], expected)[1:]), ""]

    def call(code: str | Callable[[], str], expected: str):
        def cells() -> list[str]:
            words = ["-c", PROGRAM.format(code() if callable(code) else code)]
            output, seconds, *rest = _timed(bench, lambda: words, rf"^{expected}\n")
            again = float(output.split()[-1])
            return [*_cells(seconds - again, *rest), duration(again)]

        return cells

    count, large = _large(bench)
    related = "ss.match(shapes[0], shapes[1], {!r}, threads=1).p_value < 0.05"
    rows = {
        "`import shapeseek`": statement("import shapeseek as ss; print(ss.__name__)", "shapeseek"),
        "With `match` and `Index`": statement(
            "from shapeseek import Index, match; print(match.__name__)", "match"
        ),
        "`read`, a picture": call("ss.read('query.png')[0].id", "query.png"),
        **{
            f"`match`, `{name}`": call(related.format(name), "True")
            for name in ("whole", "partial", "smith-waterman", "dp-idsc", "spectral-sc")
        },
        "`embed` of 100": call("len(np.unique(ss.embed(shapes, threads=1), axis=0))", "100"),
        "`pairwise` of 100": call("ss.pairwise(shapes, threads=1).trace().round()", "100.0"),
        "`pairwise` of 100 with diffusion": call(
            "ss.pairwise(shapes, rerank='diffusion', threads=1)[0, 1:].argmax() < 4", "True"
        ),
        "`Index` of 100 and a search": call(
            "ss.Index(shapes).search(shapes[7], threads=1)[0].id", "7"
        ),
        f"`Index.open` of {count:,} and a search": call(
            lambda: f"ss.Index.open({large()!r}).search(shapes[7], threads=1)[0].id", "s7"
        ),
        "`ShapeClassifier` on 100": call(
            "ss.sklearn.ShapeClassifier(threads=1).fit(shapes, np.arange(100) // 5)"
            ".predict(shapes[7:8])[0]",
            "1",
        ),
    }
    bench.table(
        "A program that makes one call, on one thread, and the same call again in it.",
        ["Call", *HEADS, "Again"],
        rows,
    )


def commands(bench: Bench) -> None:
    count, large = _large(bench)

    def copy() -> str:
        ss.Index.open(growth.stored(bench, 100)).save(path := bench.new_path())
        return str(path)

    places = {"LARGE": large, "NEW": lambda: str(bench.new_path()), "INDEX": copy}

    def cells(line: str, expected: str) -> list[str]:
        def words() -> list[str]:
            return [
                "-m",
                "shapeseek",
                *(places.get(word, lambda w=word: w)() for word in line.split()),
            ]

        return _cells(*_timed(bench, words, expected)[1:])

    lines = {
        "--help": "Commands:",
        "demo": r"\nhand-007 ",
        "show shapes": r"s99\.png +yes",
        "match query.png shapes/s0.png": "strong|significant",
        "search query.png shapes": r"mirrored\ns[0-4]\.png",
        "search query.png shapes --html hits.html": r"mirrored\ns[0-4]\.png",
        "search query.png LARGE": r"mirrored\ns[0-4] ",
        "joins pieces": "strong|significant",
        "matrix shapes --format csv": r'"s0\.png",(1\.0|0\.9999)',
        "evaluate shapes --labels labels.csv": r"100 +20 +(0\.9|1\.0)",
        "convert shapes -o shapes.csv --overwrite": "wrote 100 shapes",
        "convert shapes -o aligned.csv --overwrite --align-to s0.png": "wrote 100 shapes",
        "index add NEW shapes": "holds 100 shapes",
        "index remove INDEX s0": "holds 99 shapes",
        "index compact INDEX": "holds 100 shapes",
        "index info LARGE": f" {count} ",
        "index verify LARGE": "no damage",
    }
    bench.table(
        "The command line, on all cores. `shapes` is 100 pictures and `pieces` 10; `INDEX` holds"
        f" 100 shapes and `LARGE` {count:,}.",
        ["`shapeseek`", *HEADS],
        {f"`{line}`": partial(cells, line, expected) for line, expected in lines.items()},
    )
