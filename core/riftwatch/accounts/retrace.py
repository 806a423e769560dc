"""Goes through the log as Advance does, to learn which account each post meant on its day."""

from collections.abc import Iterator, Sequence

import pyarrow as pa

from riftwatch.accounts import interactions
from riftwatch.accounts.interactions import Addressing, Interactions
from riftwatch.accounts.registry import Registry
from riftwatch.compiled import Array
from riftwatch.store.view import EVER, PostView
from riftwatch.threads import read_ahead


def retrace(
    view: PostView, columns: Sequence[str], last_day: int = EVER
) -> Iterator[tuple[pa.Table, Addressing, Array, Interactions]]:
    """Each day's posts, with their authors and interactions under Advance's account numbers."""
    registry = Registry()
    for posts, addressing in _prepared(view, columns, last_day):
        yield posts, addressing, *addressing.resolve(registry.update(addressing.references).accounts)


def final_registry(view: PostView) -> Registry:
    """As it is after the last day, for the names."""
    registry = Registry()
    for _, addressing in _prepared(view, (), EVER):
        registry.update(addressing.references)
    return registry


def _prepared(view: PostView, columns: Sequence[str], last_day: int) -> Iterator[tuple[pa.Table, Addressing]]:
    days = view.days([*interactions.COLUMNS, *columns], last_day=last_day)
    return read_ahead((posts, Addressing(posts)) for _, posts in days)
