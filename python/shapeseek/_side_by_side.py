"""Python jobs on several threads, of which the caller is one."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import TypeAlias, TypeVar

Check: TypeAlias = Callable[..., None]

Item = TypeVar("Item")
Result = TypeVar("Result")


class Abandoned(Exception):
    """Nobody waits for this job any more."""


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
