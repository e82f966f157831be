"""One run: its settings, its scratch folder, and its tables."""

import math
import os
import platform
import re
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import shapeseek as ss

_numbers = count()


@dataclass(eq=False)
class Bench:
    scratch: Path
    quick: bool = False
    rows: str = ""
    failed: list[str] = field(default_factory=list)

    @property
    def rounds(self) -> int:
        """For a figure that is held against a target."""
        return 2 if self.quick else 5

    def new_path(self, suffix: str = "") -> Path:
        return self.scratch / f"{next(_numbers)}{suffix}"

    def table(
        self, caption: str, heads: Sequence[str], rows: Mapping[str, Callable[[], Iterable[str]]]
    ) -> None:
        """Print each title with the cells that its function gives. A failure costs one row."""
        chosen = [title for title in rows if re.search(self.rows, title)]
        if chosen:
            print(f"\n{caption}\n\n| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
        for title in chosen:
            try:
                cells = list(rows[title]())
            except Exception:
                traceback.print_exc()
                self.failed.append(title)
                cells = ["FAILED"]
            print(f"| {' | '.join([title, *cells])} |", flush=True)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


def machine() -> str:
    about = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", about.read_text() if about.exists() else "")
    return (
        f"shapeseek {ss.__version__} and Python {platform.python_version()} under"
        f" {platform.system()}, on {cores()} cores of {model[1] if model else platform.machine()}"
        f" ({ss.kernels.simd_level()})."
    )


def figure(value: float) -> str:
    """Three digits, or a whole number.

    >>> figure(1056.4), figure(2), figure(0.843)
    ('1,056', '2.00', '0.84')
    """
    return f"{value:,.{0 if value >= 99.95 else 1 if value >= 9.995 else 2}f}"


def duration(seconds: float) -> str:
    unit, size = ("s", 1) if seconds >= 1 else ("ms", 1e-3) if seconds >= 1e-3 else ("µs", 1e-6)
    return f"{figure(seconds / size)} {unit}"


def megabytes(size: float) -> str:
    return "" if math.isnan(size) else f"{size / 1e6:,.{int(size < 9.95e6)}f}"
