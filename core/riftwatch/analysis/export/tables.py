"""Each table that can be exported, as a stream of Arrow batches."""

from collections.abc import Iterable, Iterator
from datetime import date

import numpy as np
import pyarrow as pa

from riftwatch.analysis.export.periods import periods
from riftwatch.errors import RiftwatchError
from riftwatch.method.affect.network import NEGATIVE, POSITIVE, Network
from riftwatch.pipeline.account_history import AccountHistory
from riftwatch.pipeline.published_week import PublishedWeek
from riftwatch.pipeline.strays import view_without_strays
from riftwatch.posts.days import from_date, monday_of
from riftwatch.posts.periods import Period
from riftwatch.posts.schema import MILLION, REJECTS, TIME
from riftwatch.store import Store, nights
from riftwatch.store.schema import REJECT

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


def read_table(
    store: Store, name: str, week: date | None = None, period: Period | None = None
) -> pa.RecordBatchReader:
    if (name == "network") != (week is not None):
        raise RiftwatchError("the network table, and no other, needs a week, such as --week 2021-03-01")
    if period and name != "periods":
        raise RiftwatchError("only the periods table takes a period")
    if name in nights.TABLES:
        store.warn_if_night_is_stale()
        return store.nights.table(name).to_reader()
    if name not in ("posts", "interactions", "rejects"):
        store.warn_if_stale()
    if week is not None:
        return _network(store, monday_of(from_date(week))).to_reader()
    if name == "periods":
        return periods(store, period).to_reader()
    if name == "posts":
        return _stream(POSTS, _posts(store))
    if name == "interactions":
        return _stream(INTERACTIONS, _interactions(store))
    if name == "rejects":
        snapshot = store.log.snapshot()
        return _stream(REJECTS, map(snapshot.tombstones.redact, map(store.log.read, snapshot.files(REJECT))))
    if name == "alerts":  # without the time of recording, so that equal posts give equal tables
        return store.alerts().drop_columns("recorded_at").to_reader()
    return store.derived.table(name).to_reader()


def _stream(schema: pa.Schema, tables: Iterable[pa.Table]) -> pa.RecordBatchReader:
    return pa.RecordBatchReader.from_batches(
        schema, (batch for table in tables for batch in table.to_batches())
    )


def _posts(store: Store) -> Iterator[pa.Table]:
    history = AccountHistory(store, store.view())
    names = history.registry.names()
    for posts, day in history.days(["id", "kind", "text"]):
        authors = names.take(pa.array(day.authors, mask=~day.addressing.has_author))
        yield posts.append_column("author", authors).select(POSTS.names)


def _interactions(store: Store) -> Iterator[pa.Table]:
    history = AccountHistory(store, view_without_strays(store))
    names = history.registry.names()
    for posts, (addressing, _, _, links) in history.days(["id"]):
        columns = [
            posts["id"].take(links.posts),
            posts["created_at"].take(links.posts),
            names.take(links.sources),
            names.take(links.targets),
            addressing.targets.field("kind").take(links.entries),
            pa.array(addressing.scores[links.entries] / MILLION, mask=addressing.is_unscored[links.entries]),
        ]
        yield pa.table(columns, schema=INTERACTIONS)


def _network(store: Store, monday: int) -> pa.Table:
    week = PublishedWeek(store, monday)
    network = sum((day.timed_scores().network() for _, day in week.days()), Network.empty())
    names, sides = week.names, week.sides
    network = (
        network.renumbered(week.same_as).with_sentiment().between_sides(np.where(sides.is_valid(), 0, -1))
    )
    return pa.table(
        {
            "source": names.take(network.sources),
            "target": names.take(network.targets),
            "w_positive": network.sums[:, POSITIVE] / MILLION,
            "w_negative": network.sums[:, NEGATIVE] / MILLION,
            "source_side": sides.take(network.sources),
            "target_side": sides.take(network.targets),
        }
    )
