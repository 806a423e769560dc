"""Every account as an audit sees it: its side, and the stratum from which it may be drawn."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.method.accounts.registry import References
from riftwatch.method.advance import State
from riftwatch.method.affect.network import SCORED, Network
from riftwatch.method.stance.seeds import UNPINNED
from riftwatch.pipeline.catch_up import state_of
from riftwatch.pipeline.strays import view_without_strays
from riftwatch.posts.days import WEEK_DAYS, monday_of
from riftwatch.store import Store
from riftwatch.store.view import PostView
from riftwatch.support.array_types import Array
from riftwatch.support.progress import Progress, unwatched

QUIET, BUSY = TIERS = range(2)
FEWEST_BUSY = 50  # accounts of a side, so that their error rate can be measured


class Census:
    """The sampling frame of an audit. Its arrays are indexed by account number."""

    def __init__(self, state: State, view: PostView) -> None:
        self.state, self.view, self.registry = state, view, state.registry
        count = self.registry.count
        self.side_count, self.same_as = state.stance.side_count, self.registry.same_as[:count]
        self.pinned = state.stance.seeds.pinned[:count] != UNPINNED

    @staticmethod
    def of(store: Store, progress: Progress = unwatched) -> "Census":
        """Build the census from the posts now in the log, as `run` would. It needs no lock."""
        view = view_without_strays(store)
        return Census(state_of(store, view, progress), view)

    @cached_property
    def sides(self) -> Array:
        return self.state.stance.judge_all(self.registry.count).sides

    @cached_property
    def names(self) -> pa.Array:
        return self.registry.names()

    @cached_property
    def posts(self) -> Array:
        posts = np.zeros(self.registry.count, np.int64)
        for record in self.state.days.values():
            np.add.at(posts, self.same_as[record.known_authors()], 1)
        return posts

    @cached_property
    def weeks(self) -> dict[int, Network]:
        """The pairs that l and the tones are made of, by Monday."""
        mondays = dict.fromkeys(map(monday_of, self.state.days))
        return {
            monday: self.state.network(range(monday, monday + WEEK_DAYS)).between_sides(self.sides)
            for monday in mondays
        }

    @cached_property
    def pairs(self) -> Array:
        """The number of weekly pairs that each account is in, as sender or target."""
        pairs = np.zeros(self.registry.count, np.int64)
        for network in self.weeks.values():
            np.add.at(pairs, np.concatenate([network.sources, network.targets]), 1)
        return pairs

    @cached_property
    def received(self) -> Array:
        """The number of measured interactions that are aimed at each account."""
        received = np.zeros(self.registry.count, np.int64)
        for network in self.weeks.values():
            np.add.at(received, network.targets, network.sums[:, SCORED].astype(np.int64))
        return received

    @cached_property
    def silent(self) -> Array:
        """Which accounts never post, but have an inferred side and receive measured interactions."""
        return np.asarray((self.received > 0) & (self.posts == 0) & ~self.pinned)

    @property
    def silent_share(self) -> float:
        """The share of all measured interactions that silent accounts receive."""
        return float(self.received[self.silent].sum() / max(self.received.sum(), 1))

    @cached_property
    def auditable(self) -> Array:
        """Which accounts have posts to read and a side that was inferred."""
        return np.asarray((self.sides >= 0) & (self.posts > 0) & ~self.pinned)

    @cached_property
    def tiers(self) -> Array:
        """Each account's activity tier. The busy tier is the top accounts with half of a side's pairs."""
        tiers = np.full(self.registry.count, QUIET, np.int8)
        for side in range(self.side_count):
            pairs = -np.sort(-self.pairs[self.auditable & (self.sides == side)])
            if len(pairs):
                half = int(np.searchsorted(np.cumsum(pairs), pairs.sum() / 2))
                least = pairs[min(max(half, FEWEST_BUSY - 1), len(pairs) // 2)]
                tiers[(self.sides == side) & (self.pairs >= max(least, 1))] = BUSY
        return tiers

    def stratum(self, side: int, tier: int) -> Array:
        return np.flatnonzero(self.auditable & (self.sides == side) & (self.tiers == tier))

    def find(self, names: Sequence[str]) -> list[list[int]]:
        """List the accounts that each name may mean: by its name in the tables, an id, or an old handle."""
        by_name = pc.index_in(pa.array(names, pa.string()), pc.utf8_lower(self.names)).to_pylist()
        others = [name for name, account in zip(names, by_name, strict=True) if account is None]
        found: dict[str, set[int]] = {name: set() for name in others}
        platforms = self.registry.platforms.snapshot(self.registry.count).unique() if others else []
        for platform in map(str, platforms):
            ids = pa.array([name.removeprefix(f"{platform}:id:") for name in others])
            handles = pa.array([name.removeprefix(f"{platform}:") for name in others])
            nothing = pa.nulls(len(others), pa.string())
            for way in ((ids, nothing), (nothing, handles)):
                keys = References.of(pa.repeat(platform, len(others)), *way).keys
                for name, account in zip(others, self.registry.find(keys).tolist(), strict=True):
                    found[name] |= {int(self.same_as[account])} if account >= 0 else set()
        return [
            sorted(found[name]) if account is None else [int(self.same_as[account])]
            for name, account in zip(names, by_name, strict=True)
        ]

    def why_ambiguous(self, name: str, accounts: list[int]) -> str:
        choices = ", ".join(map(repr, self.names.take(accounts).to_pylist()))
        return f"{name!r} may mean more than one account; give one of {choices}"
