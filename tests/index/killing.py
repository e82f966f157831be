"""Kills a writer at random moments, and checks the index after each. Run by `test_crashes.py`.

Step n adds three shapes or, every fourth time, removes the oldest two.
"""

import os
import random
import signal
import sys
import time
from pathlib import Path

from stock import parts, specimen

import shapeseek as ss


def added(step):
    return [specimen(step % 10 + i).renamed(f"{step}-{i}") for i in range(3 * (step % 4 != 3))]


def after(step, shapes):
    return shapes + added(step) if added(step) else shapes[2:]


def write(folder, step, finished):
    index = ss.Index.open(folder)
    while True:
        if added(step):
            index.add(added(step))
        else:
            index.remove(index.ids[:2])
        os.write(finished, b".")
        step += 1


def main(folder, kills):
    os.fsync = lambda descriptor: None  # a killed process cannot tell, and it is most of the time
    started = time.monotonic()
    ss.Index.create(folder, added(0)).add(added(1))
    pause, rng = min(time.monotonic() - started, 0.02), random.Random(0)
    step, shapes, midway = 2, added(0) + added(1), 0
    for _ in range(kills):
        heard, finished = os.pipe()
        if (writer := os.fork()) == 0:
            try:
                write(folder, step, finished)
            finally:
                os._exit(1)
        os.close(finished)
        with os.fdopen(heard, "rb") as steps:
            done = len(steps.read(1))
            time.sleep(rng.uniform(0, pause))
            os.kill(writer, signal.SIGKILL)
            assert os.waitpid(writer, 0)[1] == signal.SIGKILL
            done += len(steps.read())
        for _ in range(done):
            shapes, step = after(step, shapes), step + 1
        index = ss.Index.open(folder)
        index.verify()
        if len(index) != len(shapes):  # killed between committing and saying so
            shapes, step = after(step, shapes), step + 1
        assert parts(index) == parts(shapes)
        midway += sum(path.stat().st_size for path in folder.glob("*.npy")) != index.info()["bytes"]
    print(midway)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
