"""The `progress=` and `threads=` options of every long call."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import TypeAlias, TypeVar

from ._arguments import whole_number

Report: TypeAlias = Callable[[int, int], object]
Progress: TypeAlias = Report | bool | None
Check: TypeAlias = Callable[..., None]

Item = TypeVar("Item")
Result = TypeVar("Result")


class Abandoned(Exception):
    """Nobody waits for this job any more."""


def thread_count(threads: int | None) -> int:
    """How many threads to use: those asked for, up to one for each core that we may run on."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    return cores if threads is None else min(whole_number("threads", threads, 1), cores)


def side_by_side(
    job: Callable[[Item, Check], Result], items: Sequence[Item], threads: int
) -> Iterator[Result]:
    """The results, in order, of a job that mostly runs without the interpreter lock.

    It must often call the check that it is given, which raises once nobody waits for it any more,
    as after Ctrl-C. The check takes any arguments, so it can stand in for a `Report`.
    """
    # Not a `ThreadPoolExecutor`, which takes no work once the main thread has ended.
    waiting, stopped = enumerate(items), threading.Event()
    arrivals: SimpleQueue[tuple[int, Result] | BaseException] = SimpleQueue()

    def check(*_: object) -> None:
        if stopped.is_set():
            raise Abandoned

    def help_out() -> None:
        try:
            for place, item in waiting:
                check()
                arrivals.put((place, job(item, check)))
        except BaseException as error:
            arrivals.put(error)

    try:
        with suppress(RuntimeError):  # if the system starts no more, the caller does the rest
            for _ in range(min(threads, len(items)) - 1):
                threading.Thread(target=help_out).start()
        ready: dict[int, Result] = {}
        for place in range(len(items)):
            while place not in ready:
                if arrivals.empty() and (task := next(waiting, None)):
                    ready[task[0]] = job(task[1], check)
                elif isinstance(arrival := arrivals.get(), BaseException):
                    raise arrival
                else:
                    ready[arrival[0]] = arrival[1]
            yield ready.pop(place)
    finally:
        stopped.set()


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
