"""What the largest inputs cost to read, and how soon Ctrl-C is heard at those sizes."""

import resource
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

import shapeseek as ss

MEMORY_CAP, SECONDS_CAP = 4 << 30, 120


def limits() -> None:
    """Each limit from both sides, in a process with a cap on its memory and time."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, width in (("250-megapixels.png", 20_000), ("one-column-more.png", 20_001)):
            image = Image.new("1", (width, 12_500))
            image.paste(1, (1000, 1000, 19_000, 11_000))
            image.save(Path(scratch, name))
        for name, count in (("10-million-points.npy", 10**7), ("one-point-more.npy", 10**7 + 1)):
            turn = np.exp(2j * np.pi * np.arange(count) / count)
            np.save(Path(scratch, name), np.column_stack([turn.real, turn.imag]))
        with Path(scratch, "10-million-rows.csv").open("w", encoding="utf-8") as file:
            for part in np.array_split(1000 * np.load(Path(scratch, "10-million-points.npy")), 100):
                file.write("%.4f,%.4f\n" * len(part) % tuple(part.ravel().tolist()))
        for path in sorted(Path(scratch).iterdir()):
            subprocess.run([sys.executable, __file__, path], check=True, timeout=SECONDS_CAP)


def read_under_cap(path: Path) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    heard = [time.perf_counter()]  # the moments at which a signal could stop the read
    signal.signal(signal.SIGALRM, lambda *_: heard.append(time.perf_counter()))
    signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
    try:
        outcome = f"read {len(ss.read(path)[0].points):,} points"
    except ss.ShapeError as error:
        outcome = str(error).removeprefix(f"{path}: ")
    signal.setitimer(signal.ITIMER_REAL, 0)
    gaps = np.diff([*heard, time.perf_counter()])
    status = Path("/proc/self/status").read_text(encoding="utf-8")
    peak = int(status.partition("VmHWM:")[2].split()[0]) / 2**20
    print(f"{path.name:22} {gaps.sum():5.2f} s, {peak:.2f} GiB, ", end="")
    print(f"Ctrl-C within {gaps.max():.2f} s: {outcome}")
    assert outcome.startswith("read") != ("more" in path.name)


if __name__ == "__main__":
    if sys.argv[1:]:
        read_under_cap(Path(sys.argv[1]))
    else:
        limits()
