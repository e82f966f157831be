"""Damage sound files at random: each must give shapes, or a `ShapeError` that names it and a cause.

    python benches/fuzz_readers.py [SECONDS] [SEED]

Inputs that give anything else, take two seconds or use up 2 GiB are kept in a temporary folder,
and the exit status is 1. It needs POSIX. The samples and the damage are those of the tests.
"""

import faulthandler
import logging
import random
import re
import resource
import sys
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path

import shapeseek as ss

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from damage import SAMPLES, damaged

SLOW, HUNG, MEMORY = 2, 20, 2 << 30
OPTIONS = [{}, {}, {"objects": "all"}, {"objects": "labels"}, {"closed": False}, {"errors": "skip"}]


def outcome(path: Path, options: dict[str, object]) -> str:
    """What came of reading a file: "read", "refused" or a fault."""
    start = time.process_time()
    try:
        ss.read(path, image_size=(9, 9), **options)
        found = "read"
    except ss.ShapeError as error:
        is_clear = re.fullmatch(rf"{re.escape(str(path))}[:,] .{{5,400}}", str(error))
        found = "refused" if is_clear and "than memory" not in str(error) else f"unclear: {error}"
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # a panic is no Exception
        found = repr(error)
    return "slow" if time.process_time() - start > SLOW else found


def main(seconds: int = 60, seed: int = 0) -> bool:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    warnings.simplefilter("ignore")
    logging.disable()
    rng, folder, counts = random.Random(seed), Path(tempfile.mkdtemp()), Counter()
    kept = {name: [data] for name, data in SAMPLES.items()}
    while time.process_time() < seconds:
        name, options = rng.choice(list(SAMPLES)), rng.choice(OPTIONS)
        path = folder / name
        path.write_bytes(data := damaged(name, rng.choice(kept[name]), rng))
        faulthandler.dump_traceback_later(HUNG, exit=True)
        found = outcome(path, options)
        if found == "read":  # damage builds up on what still reads
            kept[name] = [SAMPLES[name], *kept[name][-3:], data]
        elif found != "refused":
            print(
                path.rename(folder / f"{counts.total()}-{name}"), options, found[:300], flush=True
            )
            found = "faults"
        counts[found] += 1
    print(f"{counts.total():,} inputs: {dict(counts)}")
    return counts["faults"] > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
