"""Running work on threads, with the results in order and a limit on how many wait in memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self, TypeVar

import numpy as np

from riftwatch.support.array_types import Array

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each thread holds a batch, so memory sets the limit on large machines.
THREADS = min(8, os.cpu_count() or 1)
WORTH_THREADS = 1 << 12  # rows of an array
_ROWS_AT_ONCE = 1 << 16


def map_ahead(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, but on a pool of threads that stays a few items ahead of the caller."""
    with ThreadPoolExecutor(THREADS) as pool:
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > THREADS:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def in_parts(work: Callable[[Array], Result], rows: Array) -> list[Result]:
    """Work on a long array in parts, on threads. The result for one row must not depend on the others."""
    if len(rows) < WORTH_THREADS:
        return [work(rows)]
    return list(map_ahead(work, np.array_split(rows, max(THREADS, len(rows) // _ROWS_AT_ONCE))))


def in_groups(items: Iterable[Item], size_of: Callable[[Item], int], most: float) -> Iterator[list[Item]]:
    """Gather items in order, so that small ones share the fixed cost of a thread or a call.

    A group is larger than `most` only if one item is. An item of size 0 never begins a new group.

    >>> list(in_groups(["a", "bc", "defg", "", "h"], len, most=3))
    [['a', 'bc'], ['defg', ''], ['h']]
    """
    group: list[Item] = []
    total = 0
    for item in items:
        if (size := size_of(item)) and group and total + size > most:
            yield group
            group, total = [], 0
        group.append(item)
        total += size
    if group:
        yield group


class Behind:
    """Runs jobs in order on one other thread, which may fall a few jobs behind. Leaving it waits for all."""

    _MOST_WAITING = 4

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(1)
        self._waiting: deque[Future[None]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._pool.shutdown(cancel_futures=failure is not None)
        if failure is None:
            self.wait()

    def run(self, job: Callable[[], None], is_small: bool = False) -> None:
        """Add a job. A small one is run by the caller, since handing it over costs more than it saves."""
        if is_small:
            self.wait()
            job()
            return
        self._waiting.append(self._pool.submit(job))
        if len(self._waiting) > self._MOST_WAITING:
            self._waiting.popleft().result()

    def wait(self) -> None:
        """Wait for all jobs so far, and raise the error of the first that failed."""
        while self._waiting:
            self._waiting.popleft().result()


def read_ahead(items: Iterator[Item]) -> Iterator[Item]:
    """Yield the same items, each made on another thread while the caller works on the one before."""
    with ThreadPoolExecutor(1) as pool:
        following = pool.submit(next, items, None)
        while (item := following.result()) is not None:
            following = pool.submit(next, items, None)
            yield item
