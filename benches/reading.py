"""How fast files are read, how that grows with their size, and what the limits cost.

python benches/reading.py [speed] [growth] [limits]
"""

import resource
import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from _data import folder
from _timing import in_turn
from PIL import Image

import shapeseek as ss

MEMORY_CAP, SECONDS_CAP = 4 << 30, 120


def opencv_outline(path: Path) -> np.ndarray:
    import cv2

    mask = np.asarray(Image.open(path).convert("L")) > 127
    contours, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return max(contours, key=cv2.contourArea)[:, 0]


def speed() -> None:
    """MPEG-7 against Pillow with OpenCV's findContours."""
    import cv2

    cv2.setNumThreads(1)
    warnings.simplefilter("ignore", ss.ShapeWarning)
    images = folder("mpeg7") / "shapes"
    files = sorted(images.iterdir())
    ours, theirs = {}, {}
    jobs = {
        "Pillow and OpenCV": lambda: theirs.update((f.name, opencv_outline(f)) for f in files),
        "shapeseek, 1 thread": lambda: ours.update((s.id, s) for s in ss.read(images, threads=1)),
        "shapeseek, 2 threads": lambda: ss.read(images, threads=2),
    }
    times = in_turn({name: (job, len(files)) for name, job in jobs.items()}, rounds=2)
    for name, seconds in times.items():
        ratio = seconds / times["Pillow and OpenCV"]
        print(f"{name:22} {1e3 * seconds:.2f} ms an image, {ratio:.2f} times the peer's")
    # The two differ where the peer traces an inverted image's frame, or keeps a spur.
    gaps = [np.ptp(ours[id].points, axis=0) - 1 - np.ptp(xy, axis=0) for id, xy in theirs.items()]
    same = np.count_nonzero(np.abs(gaps).max(axis=1) <= 3)
    print(f"{same} of {len(files)} outlines have the peer's extent within 3 pixels")
    assert same > 0.98 * len(files)


def label_image(objects: int) -> np.ndarray:
    """Discs in rows of 100, each with its own label."""
    disc = np.hypot(*(np.indices((24, 24)) - 11.5)) < 10
    return np.kron(np.arange(1, objects + 1, dtype=np.int32).reshape(-1, 100), disc)


def write_table(path: Path, shapes: int, points: int) -> Path:
    angles = np.linspace(0, 2 * np.pi, points, endpoint=False)
    with path.open("w", encoding="utf-8") as file:
        file.write("id,x,y\n")
        for i in range(shapes):
            for part in np.array_split(angles, 1 + points // 100_000):
                xy = (1000 * np.column_stack([2 * np.cos(part), np.sin(part)]) + i).tolist()
                file.writelines(f"s{i},{x:.4f},{y:.4f}\n" for x, y in xy)
    return path


def growth() -> None:
    """Ten times the input should cost about ten times as much."""

    def check(source: object, count: int, **options: object) -> None:
        assert len(ss.read(source, **options)) == count

    with tempfile.TemporaryDirectory() as scratch:
        inputs = {
            "label image, {:,} objects": (1, label_image, {"objects": "labels"}),
            "table, {:,} rows": (100, lambda n: write_table(Path(scratch, f"{n}.csv"), n, 100), {}),
        }
        for name, (unit, make, options) in inputs.items():
            jobs = {n: (partial(check, make(n), n, **options), 1) for n in (1_000, 10_000)}
            small, large = in_turn(jobs, rounds=3).values()
            print(
                f"{name.format(10_000 * unit):28} {large:.2f} s, {large / small:.1f} times a tenth"
            )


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
        write_table(Path(scratch, "10-million-rows.csv"), 1, 10**7)
        for path in sorted(Path(scratch).iterdir()):
            subprocess.run([sys.executable, __file__, path], check=True, timeout=SECONDS_CAP)


def read_under_cap(path: Path) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    start = time.perf_counter()
    try:
        outcome = f"read {len(ss.read(path)[0].points):,} points"
    except ss.ShapeError as error:
        outcome = str(error).removeprefix(f"{path}: ")
    seconds = time.perf_counter() - start
    status = Path("/proc/self/status").read_text(encoding="utf-8")
    peak = int(status.partition("VmHWM:")[2].split()[0]) / 2**20
    print(f"{path.name:22} {seconds:5.2f} s, {peak:.2f} GiB: {outcome}")
    assert outcome.startswith("read") != ("more" in path.name)


if __name__ == "__main__":
    parts = {"speed": speed, "growth": growth, "limits": limits}
    for word in sys.argv[1:] or parts:
        parts.get(word, partial(read_under_cap, Path(word)))()
