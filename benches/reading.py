"""How fast MPEG-7 is read, what the limits cost, and how soon Ctrl-C is heard at those sizes.

python benches/reading.py [speed] [limits]
"""

import resource
import signal
import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from _data import folder
from _speed.peers import tracing
from _timing import in_turn
from PIL import Image

import shapeseek as ss

MEMORY_CAP, SECONDS_CAP = 4 << 30, 120


def speed() -> None:
    """MPEG-7 against Pillow with OpenCV's findContours."""
    warnings.simplefilter("ignore", ss.ShapeWarning)
    images = folder("mpeg7") / "shapes"
    files = sorted(images.iterdir())
    ours, theirs, peer = {}, {}, tracing(files).call
    jobs = {
        "Pillow and OpenCV": lambda: theirs.update(zip(files, peer(), strict=True)),
        "shapeseek, 1 thread": lambda: ours.update((s.id, s) for s in ss.read(images, threads=1)),
        "shapeseek, 2 threads": lambda: ss.read(images, threads=2),
    }
    times = in_turn({name: (job, len(files)) for name, job in jobs.items()}, rounds=3)
    for name, seconds in times.items():
        ratio = times["Pillow and OpenCV"] / seconds
        print(f"{name:22} {1e3 * seconds:.3f} ms an image, {ratio:.2f} times as fast as the peer")
    # The two differ where the peer traces an inverted image's frame, or keeps a spur.
    gaps = [
        np.ptp(ours[f.name].points, axis=0) - 1 - np.ptp(xy, axis=0) for f, xy in theirs.items()
    ]
    same = np.count_nonzero(np.abs(gaps).max(axis=1) <= 3)
    print(f"{same} of {len(files)} outlines have the peer's extent within 3 pixels")
    assert same > 0.98 * len(files)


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
    parts = {"speed": speed, "limits": limits}
    for word in sys.argv[1:] or parts:
        parts.get(word, partial(read_under_cap, Path(word)))()
