"""How long a new process takes to start, against one that imports NumPy."""

import subprocess
import sys
from functools import partial

from _timing import in_turn

RUNS = {
    "import numpy": ["-c", "import numpy"],
    "import shapeseek": ["-c", "import shapeseek"],
    # Names load on first use, so this is what a program that compares shapes really waits for.
    "  with match and Index": ["-c", "from shapeseek import Index, match"],
    "shapeseek --help": ["-m", "shapeseek", "--help"],
    "shapeseek search --help": ["-m", "shapeseek", "search", "--help"],
}


def main() -> None:
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
    jobs = {name: (partial(run, [sys.executable, *words]), 1) for name, words in RUNS.items()}
    seconds = in_turn(jobs, rounds=7)
    for name, taken in seconds.items():
        print(f"{name:24} {1000 * taken:5.0f} ms {taken / seconds['import numpy']:5.2f} x")


if __name__ == "__main__":
    main()
