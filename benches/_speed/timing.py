"""Timing in turn. Machines are noisy, so what counts is a ratio within one run."""

import ctypes
import gc
import math
import platform
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# A round that takes this many seconds is steady enough, and too dear, to be run again.
LONG = 1.0


class WrongAnswer(Exception):
    """A wrong answer is not worth timing."""


@dataclass(frozen=True)
class Job:
    """A call, a test of its answer, and how many units of work (pairs, shapes) it does."""

    call: Callable[[], Any]
    check: Callable[[Any], object]
    units: int = 1
    name: str = ""


@dataclass
class Timing:
    """The least seconds that a job took for a unit, and the most bytes that it added."""

    seconds: float = math.inf
    peak: float = math.nan


def in_turn(jobs: Sequence[Job], rounds: int = 0, seconds: float = 0.0) -> list[Timing]:
    """Run each job once a round: `rounds` times, or else for about `seconds`.

    The first round also checks the answers and measures memory.
    """
    timings = [Timing() for _ in jobs]

    def run(job: Job, timing: Timing) -> Any:
        start = time.perf_counter()
        answer = job.call()
        timing.seconds = min(timing.seconds, (time.perf_counter() - start) / job.units)
        return answer

    for job, timing in zip(jobs, timings, strict=True):
        growth = _watch_memory()
        answer = run(job, timing)
        timing.peak = growth()
        if not job.check(answer):
            raise WrongAnswer(f"{job.name or 'shapeseek'} gave {answer!r:.500}")
        del answer
    first = sum(timing.seconds * job.units for job, timing in zip(jobs, timings, strict=True))
    rounds = rounds or (1 if first > LONG else min(2 + int(seconds / first), 100))
    for _ in range(rounds - 1):
        for job, timing in zip(jobs, timings, strict=True):
            run(job, timing)
    return timings


def _watch_memory() -> Callable[[], float]:
    """A function that tells how far resident memory has risen since now, at its peak (glibc)."""
    if platform.libc_ver()[0] != "glibc":
        return lambda: math.nan

    def status(field: str) -> int:
        return 1024 * int(Path("/proc/self/status").read_text().partition(field)[2].split()[0])

    gc.collect(1)
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = status("VmRSS:")
    return lambda: max(status("VmHWM:") - before, 0)
