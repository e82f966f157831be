"""The `progress=` and `threads=` options of every long call."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from ._arguments import whole_number

Report: TypeAlias = Callable[[int, int], object]
Progress: TypeAlias = Report | bool | None


def thread_count(threads: int | None) -> int:
    """How many threads to use: those asked for, up to one for each core that we may run on."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    return cores if threads is None else min(whole_number("threads", threads, 1), cores)


@contextmanager
def reporter(progress: Progress, label: str) -> Iterator[Report]:
    """A function of (done, total): the caller's own, one that draws a bar on stderr, or a no-op."""
    if callable(progress):
        yield progress
    elif not progress:
        yield lambda done, total: None
    else:
        from rich import progress as bars
        from rich.console import Console

        console = Console(stderr=True)
        with bars.Progress(console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(label, total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)
