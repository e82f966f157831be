"""The `executor=` option of the large calls."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import starmap
from typing import TYPE_CHECKING, Any, TypeVar

from ._errors import ShapeError
from ._progress import Progress, thread_count

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Result = TypeVar("Result")

# Tasks handed out ahead of the one awaited. More keeps more workers busy, and holds more memory.
IN_FLIGHT = 128


@dataclass(frozen=True)
class Work:
    """Where a long job runs, and who hears of its progress."""

    threads: int | None = None
    progress: Progress = None
    executor: Executor | None = None

    def __post_init__(self) -> None:
        thread_count(self.threads)
        if self.executor is not None and not hasattr(self.executor, "submit"):
            raise ShapeError(
                "executor must be a concurrent.futures.Executor, such as a Dask client's "
                f"get_executor(), not {self.executor!r}"
            )

    @property
    def task_threads(self) -> int | None:
        """The threads of one task. An executor fills its cores with tasks, so each gets one."""
        return 1 if self.executor is not None and self.threads is None else self.threads

    def each(
        self, task: Callable[..., Result], arguments: Iterable[tuple[Any, ...]]
    ) -> Iterator[Result]:
        """The task's result for each tuple of arguments, in order, taking few of them ahead."""
        if self.executor is None:
            yield from starmap(task, arguments)
            return
        submit = self.executor.submit
        pending: deque[tuple[Future[Result], tuple[Any, ...]]] = deque()

        def oldest() -> Result:
            future, given = pending.popleft()
            try:
                return future.result()
            except ShapeError:
                raise
            except (TypeError, ValueError):
                # Dask fails so if a worker dies just after handing a result over. A task changes
                # nothing, so it can run again, and a true error comes back.
                return submit(task, *given).result()

        try:
            for each in arguments:
                pending.append((submit(task, *each), each))
                while len(pending) >= IN_FLIGHT or (pending and pending[0][0].done()):
                    yield oldest()
            while pending:
                yield oldest()
        finally:
            for future, _ in pending:
                future.cancel()
