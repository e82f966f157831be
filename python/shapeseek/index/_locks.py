"""Locks that a forked child finds free: it has none of the threads that held them."""

import functools
import os
import threading
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar

from .._errors import ShapeError

Result = TypeVar("Result")


class Turns:
    """Lets the threads of a process run one at a time."""

    def __init__(self) -> None:
        self._by_process: dict[int, tuple[threading.RLock, list[bool]]] = {}

    def take(self, job: Callable[[], Result]) -> Result:
        lock, busy = self._by_process.setdefault(os.getpid(), (threading.RLock(), []))
        with lock:
            if busy:  # waiting for itself, the thread would hang
                raise ShapeError(
                    "the index is busy with the call that this generator or progress function "
                    "serves; use it once that call has returned"
                )
            try:
                busy.append(True)
                return job()
            finally:
                busy.clear()


class cached_property(functools.cached_property[Result]):
    """As in Python 3.12. In 3.11, all instances of a class share a lock. A race repeats work."""

    def __init__(self, function: Callable[[Any], Result]) -> None:
        super().__init__(function)
        self.lock = nullcontext()
