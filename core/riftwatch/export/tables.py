"""Each table that can be exported, as a stream of Arrow batches."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.accounts import interactions
from riftwatch.accounts.interactions import Addressing, Interactions
from riftwatch.accounts.registry import Registry
from riftwatch.affect.network import NEGATIVE, POSITIVE, Network
from riftwatch.arrays import integers
from riftwatch.compiled import Array
from riftwatch.days import WEEK_DAYS, from_date, monday_of, to_date
from riftwatch.errors import RiftwatchError
from riftwatch.posts import MILLION, REJECTS, TIME
from riftwatch.store import Store
from riftwatch.store.schema import REJECT
from riftwatch.store.view import EVER
from riftwatch.threads import read_ahead

_TEXT = pa.string()
POSTS = pa.schema(
    {"id": _TEXT, "created_at": TIME, "author": _TEXT, "kind": _TEXT, "text": _TEXT, "platform": _TEXT}
)
INTERACTIONS = pa.schema(
    {
        "post_id": _TEXT,
        "created_at": TIME,
        "source": _TEXT,
        "target": _TEXT,
        "kind": _TEXT,
        "score": pa.float64(),
    }
)


def read_table(store: Store, name: str, week: date | None = None) -> pa.RecordBatchReader:
    if (name == "network") != (week is not None):
        raise RiftwatchError("the network table, and no other, needs a week, such as --week 2021-03-01")
    if name not in ("posts", "interactions", "rejects"):
        store.warn_if_stale()
    if week is not None:
        return _network(store, monday_of(from_date(week))).to_reader()
    if name == "posts":
        return _stream(POSTS, _posts(store))
    if name == "interactions":
        return _stream(INTERACTIONS, _interactions(store))
    if name == "rejects":
        return _stream(REJECTS, map(store.log.read, store.log.snapshot().files(REJECT)))
    if name == "alerts":  # without the wall clock, equal posts give equal tables
        return store.alerts().drop_columns("recorded_at").to_reader()
    return store.derived.table(name).to_reader()


def _stream(schema: pa.Schema, tables: Iterable[pa.Table]) -> pa.RecordBatchReader:
    return pa.RecordBatchReader.from_batches(
        schema, (batch for table in tables for batch in table.to_batches())
    )


class _Retrace:
    """Goes through the log as Advance does, to learn which account each post meant on its day."""

    def __init__(self, store: Store) -> None:
        self._view = store.view()
        self.registry = Registry()  # as it is at the end, for the names
        for _, addressing in self._prepared((), EVER):
            self.registry.update(addressing.references)
        self.names = self.registry.names()

    def days(
        self, columns: Sequence[str], last_day: int = EVER
    ) -> Iterator[tuple[pa.Table, Addressing, Array, Interactions]]:
        registry = Registry()
        for posts, addressing in self._prepared(columns, last_day):
            yield posts, addressing, *addressing.resolve(registry.update(addressing.references).accounts)

    def _prepared(self, columns: Sequence[str], last_day: int) -> Iterator[tuple[pa.Table, Addressing]]:
        days = self._view.days([*interactions.COLUMNS, *columns], last_day=last_day)
        return read_ahead((posts, Addressing(posts)) for _, posts in days)


def _posts(store: Store) -> Iterator[pa.Table]:
    retrace = _Retrace(store)
    for posts, _, authors, _ in retrace.days(["id", "kind", "text"]):
        yield posts.append_column("author", retrace.names.take(authors)).select(POSTS.names)


def _interactions(store: Store) -> Iterator[pa.Table]:
    retrace = _Retrace(store)
    for posts, addressing, _, talk in retrace.days(["id"]):
        columns = [
            posts["id"].take(talk.posts),
            posts["created_at"].take(talk.posts),
            retrace.names.take(talk.sources),
            retrace.names.take(talk.targets),
            addressing.targets.field("kind").take(talk.entries),
            addressing.scores[talk.entries] / MILLION,
        ]
        yield pa.table(columns, schema=INTERACTIONS)


def _network(store: Store, monday: int) -> pa.Table:
    weeks = store.derived.table("weeks")["week"].to_pylist()
    if to_date(monday) not in weeks:
        held = f"its weeks run from {weeks[0]} to {weeks[-1]}" if weeks else "it has no posts"
        raise RiftwatchError(f"the store has no week of {to_date(monday)}; {held}")
    retrace, network, start_us = _Retrace(store), Network.empty(), store.calendar.start_us(monday)
    for posts, addressing, _, talk in retrace.days((), last_day=monday + WEEK_DAYS - 1):
        if integers(posts["created_at"])[0] >= start_us:
            network += addressing.remarks(talk).network()
    accounts = store.derived.table("accounts")
    sides = accounts["side"].take(pc.index_in(retrace.names, accounts["account"]))
    network = network.renumbered(retrace.registry.same_as).between_sides(np.where(sides.is_valid(), 0, -1))
    return pa.table(
        {
            "source": retrace.names.take(network.sources),
            "target": retrace.names.take(network.targets),
            "w_positive": network.sums[:, POSITIVE] / MILLION,
            "w_negative": network.sums[:, NEGATIVE] / MILLION,
            "source_side": sides.take(network.sources),
            "target_side": sides.take(network.targets),
        }
    )
