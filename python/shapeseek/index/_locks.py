"""Locks that a forked child finds free: it has none of the threads that held them."""

import os
import threading
from collections.abc import Callable
from typing import TypeVar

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
