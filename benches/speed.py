"""Time every feature through every interface, beside its peer, and print Markdown tables.

Every answer is checked: a wrong one is marked in its table, and the exit status is 1.
"""

import argparse
import sys
import tempfile
import time
import warnings
from pathlib import Path

import _sections
from _speed import growth, processes, targets
from _speed.bench import Bench, machine

import shapeseek as ss

SECTIONS = {
    section.__name__: section
    for section in (
        targets.targets,
        targets.simd,
        growth.calls,
        growth.methods,
        growth.index,
        growth.reranking,
        growth.starts,
        growth.kernels,
        growth.formats,
        growth.points,
        processes.cold,
        processes.commands,
    )
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="small inputs and few rounds")
    parser.add_argument("--rows", default="", metavar="REGEX", help="only rows with such a title")
    given = _sections.parsed(parser, SECTIONS)
    warnings.simplefilter("ignore", ss.ShapeWarning)
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), given.quick, given.rows)
        for name in given.sections:
            start = time.perf_counter()
            SECTIONS[name](bench)
            print(f"[{name} took {time.perf_counter() - start:.0f} s]", file=sys.stderr)
    if bench.failed:
        print(f"failed: {'; '.join(bench.failed)}", file=sys.stderr)
    return bool(bench.failed)


if __name__ == "__main__":
    sys.exit(main())
