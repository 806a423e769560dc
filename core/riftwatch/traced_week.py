"""One published week, gone through again, for those who need more than the derived tables hold."""

from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.accounts.interactions import Addressing, Interactions
from riftwatch.accounts.retrace import final_registry, retrace
from riftwatch.arrays import integers
from riftwatch.days import WEEK_DAYS, from_date, to_date
from riftwatch.errors import RiftwatchError
from riftwatch.store import Store


class TracedWeek:
    def __init__(self, store: Store, monday: int) -> None:
        days = store.derived.table("windows")["day"].to_pylist()
        if not days or not from_date(days[0]) - WEEK_DAYS < monday <= from_date(days[-1]):
            held = f"its days run from {days[0]} to {days[-1]}" if days else "it has no posts"
            raise RiftwatchError(f"the store has no week of {to_date(monday)}; {held}")
        self._start_us = store.calendar.start_us(monday)
        self._last_day = min(monday + WEEK_DAYS - 1, from_date(days[-1]))  # an open day is in no table
        self._view, accounts = store.view(), store.derived.table("accounts")
        registry = final_registry(self._view)
        # These three are by account number.
        self.same_as, self.names = registry.same_as, registry.names()
        self.sides = accounts["side"].take(pc.index_in(self.names, accounts["account"]))

    def days(self, columns: Sequence[str] = ()) -> Iterator[tuple[pa.Table, Addressing, Interactions]]:
        for posts, addressing, _, talk in retrace(self._view, columns, last_day=self._last_day):
            if integers(posts["created_at"])[0] >= self._start_us:
                yield posts, addressing, talk
