"""Reads from a store's log, in one pass, all that `compare` and `robustness` need."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from riftwatch.analysis.comparison.copied_texts import are_copies, text_hashes
from riftwatch.analysis.comparison.interactions import ScoredInteractions
from riftwatch.method.accounts.interactions import ResolvedDay
from riftwatch.method.accounts.registry import Registry
from riftwatch.method.advance import State
from riftwatch.method.stance.seeds import UNPINNED
from riftwatch.pipeline.account_history import replay
from riftwatch.pipeline.catch_up import state_of
from riftwatch.pipeline.strays import view_without_strays
from riftwatch.posts.days import from_date
from riftwatch.results import Results
from riftwatch.store import Store
from riftwatch.store.view import EVER
from riftwatch.support.array_types import Array, Bools, Float64s
from riftwatch.support.arrays import integers


class Study(NamedTuple):
    results: Results
    interactions: ScoredInteractions
    confidence: Float64s  # in the side of each account of the interactions
    is_inferred: Bools  # of each of those accounts; otherwise the user gave its side
    is_in_half: Bools  # of each interaction, by a hash of its post
    is_copied: Bools  # of each interaction; none is, unless the texts were read

    @staticmethod
    def of(store: Store, with_texts: bool) -> "Study":
        """Read the closed days of a store. It needs no lock."""
        results, view = store.results(), view_without_strays(store)
        end = from_date(results.overview.open_day) if results.overview.open_day else EVER
        state = state_of(store, view, before_day=end)
        reader = StudyReader(results, state, with_texts)
        # Until a handle is seen with an id, every name means one account on all days.
        registry = Registry() if state.registry.links_names else state.registry
        for posts, resolved in replay(view, registry, reader.columns, last_day=end - 1):
            reader.update(store.calendar.day_of(resolved.addressing.times_us[0]), posts, resolved)
        return reader.study()


class StudyReader:
    """Collects a study from a replay of the days that a state has seen. Accounts get their final sides."""

    def __init__(self, results: Results, state: State, with_texts: bool) -> None:
        self.columns = ["text"] if with_texts else []
        self._results, self._with_texts = results, with_texts
        count = state.registry.count
        self._same_as, self._keys = state.registry.same_as[:count], state.registry.keys[:count]
        self._sides, self._confidence, _ = state.stance.judge_all(count)
        self._is_inferred = state.stance.seeds.pinned[:count] == UNPINNED
        self._parts: list[tuple[Array, ...]] = [(np.zeros(0, np.int32),) * 4 + (np.zeros(0, np.int64),) * 2]

    def update(self, day: int, posts: pa.Table, resolved: ResolvedDay) -> None:
        resolved = resolved.without_repeats(self._same_as)
        scored = resolved.timed_scores().renumbered(self._same_as)
        kept = np.flatnonzero((self._sides[scored.sources] >= 0) & (self._sides[scored.targets] >= 0))
        rows, scored = resolved.talk.posts[resolved.is_scored()][kept], scored.where(kept)
        days, ranks = np.full(len(rows), day, np.int32), integers(posts["rank"])[rows]
        texts = text_hashes(posts["text"], rows) if self._with_texts else np.zeros(len(rows), np.int64)
        self._parts.append((scored.sources, scored.targets, days, scored.scores, ranks, texts))

    def study(self) -> Study:
        """Call it once, after the last day."""
        sources, targets, days, scores, ranks, texts = map(np.concatenate, zip(*self._parts, strict=True))
        del self._parts
        side_count, keys = len(self._results.debate.sides), self._keys[:, 0] ^ self._keys[:, 1]
        interactions, rows, accounts = ScoredInteractions.of(
            sources, targets, days, scores, self._sides, side_count, keys
        )
        return Study(
            self._results,
            interactions,
            self._confidence[accounts],
            self._is_inferred[accounts],
            is_in_half=ranks[rows] % 2 == 0,
            is_copied=are_copies(texts, ranks)[rows],
        )
