"""Reads from the store what the monitor's state lacks, on its own thread so that no request is held up."""

import math
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from time import monotonic

from riftwatch.errors import RiftwatchError
from riftwatch.store import Store
from riftwatch_stream.service import logger

MOST_WAITING = 3  # questions; further ones are dropped, and the page asks them again
MOST_KEPT = 64  # answers
REST_S = 30  # between two readings for one question
_BRIEFLY_S = 1.5


@dataclass
class Answer:
    """The latest answer to a question. It stays while a newer one is read, so that no page flickers."""

    value: object = None  # None until it has been read
    has_failed: bool = False
    version: Hashable = None  # of the store, when the last reading was begun
    due_s: float = -math.inf  # the earliest time for the next reading
    reading: Future[None] | None = None


class StoreReader:
    """Answers one question at a time, so that readers cannot take much memory or time from the monitor."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._thread = folder, ThreadPoolExecutor(1, "store-reader")
        self._answers: OrderedDict[Hashable, Answer] = OrderedDict()
        self._places = threading.Semaphore(MOST_WAITING)

    def ask(self, question: Hashable, version: Hashable, read: Callable[[Store], object]) -> Answer:
        """Return at once what is known. `read` is run later, unless this `version` has been read."""
        answer = self._answers[question] = self._answers.pop(question, Answer())
        if len(self._answers) > MOST_KEPT:
            self._answers.popitem(last=False)
        is_due = (answer.version != version or answer.has_failed) and monotonic() >= answer.due_s
        if is_due and self._places.acquire(blocking=False):
            answer.version, answer.due_s = version, monotonic() + REST_S
            answer.reading = self._thread.submit(self._read, answer, read)
        return answer

    def nightly_report(self) -> str | None:
        """Read the report on the caller's thread, since it is one small file."""
        try:
            return Store.open(self._folder).nights.report()
        except (RiftwatchError, OSError) as error:
            logger.warning("The live page could not read the nightly report: %s", error)
            raise RiftwatchError("the report could not be read; the monitor’s log says why") from error

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _read(self, answer: Answer, read: Callable[[Store], object]) -> None:
        try:
            answer.value, answer.has_failed = read(Store.open(self._folder)), False
        except Exception as error:  # nobody else would see it, and the page would wait for ever
            reason = error if isinstance(error, RiftwatchError | OSError) else type(error).__name__
            logger.warning("The live page could not read the store: %s", reason)
            answer.value, answer.has_failed = None, True
        finally:
            self._places.release()


def wait_briefly(answers: Iterable[Answer]) -> None:
    """Wait a moment for first answers. Most are quick, so the page is usually complete when it opens."""
    wait([answer.reading for answer in answers if answer.reading and answer.value is None], _BRIEFLY_S)
