"""Stress: threads and forks on one index, Ctrl-C, many searches, and damaged index files.

    python benches/stress.py [SECTION ...] [--only TEXT] [--size SHARE] [--seed N]

Each section checks its answers, and the exit status is 1 if any was wrong. It needs Linux.
"""

import argparse
import random
import sys
import tempfile
from pathlib import Path

import _sections
from _stress.fuzz import fuzz
from _stress.interrupts import interrupts
from _stress.memory import memory
from _stress.threads import threads

# Memory comes first, since it is told by the peak of the process.
SECTIONS = {section.__name__: section for section in (memory, threads, interrupts, fuzz)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", default="", help="a pattern for the calls to interrupt")
    parser.add_argument("--size", type=float, default=1, help="scales the counts and the times")
    parser.add_argument("--seed", type=int, default=0)
    given, faults = _sections.parsed(parser, SECTIONS), 0
    for name in given.sections:
        print(name, flush=True)
        random.seed(given.seed)
        with tempfile.TemporaryDirectory() as folder:
            for fault in SECTIONS[name](Path(folder), given):
                print(f"  FAULT {fault}", flush=True)
                faults += 1
    print(f"{faults} faults")
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
