"""Reads from a store's log, in one pass, all that `compare` and `robustness` need."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from riftwatch.analysis.comparison.copied_texts import are_copies, text_hashes
from riftwatch.analysis.comparison.interactions import ScoredInteractions
from riftwatch.method.accounts.registry import Registry
from riftwatch.method.advance import State
from riftwatch.method.stance.seeds import UNPINNED
from riftwatch.pipeline.account_history import replay
from riftwatch.pipeline.catch_up import state_of
from riftwatch.pipeline.strays import view_without_strays
from riftwatch.posts.days import from_date
from riftwatch.results import Results
from riftwatch.store import Store
from riftwatch.store.view import EVER, PostView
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
        return Study.read(store, results, view, state_of(store, view, before_day=end), with_texts)

    @staticmethod
    def read(store: Store, results: Results, view: PostView, state: State, with_texts: bool) -> "Study":
        """Read the days that a state has seen, and give each account its final side."""
        count = state.registry.count
        same_as, keys = state.registry.same_as[:count], state.registry.keys[:count]
        sides, confidence, _ = state.stance.judge_all(count)
        # Until a handle is seen with an id, every name means one account on all days.
        registry = Registry() if state.registry.links_names else state.registry
        last_day = max(state.days, default=-EVER)
        parts: list[tuple[Array, ...]] = [(np.zeros(0, np.int32),) * 4 + (np.zeros(0, np.int64),) * 2]
        for posts, resolved in replay(view, registry, ["text"] if with_texts else [], last_day=last_day):
            day = resolved.without_repeats(same_as)
            scored = day.timed_scores().renumbered(same_as)
            kept = np.flatnonzero((sides[scored.sources] >= 0) & (sides[scored.targets] >= 0))
            rows, scored = day.talk.posts[day.is_scored()][kept], scored.where(kept)
            days = np.full(len(rows), store.calendar.day_of(_first_time_us(posts)), np.int32)
            texts = text_hashes(posts["text"], rows) if with_texts else np.zeros(len(rows), np.int64)
            ranks = integers(posts["rank"])[rows]
            parts.append((scored.sources, scored.targets, days, scored.scores, ranks, texts))
        sources, targets, days, scores, ranks, texts = map(np.concatenate, zip(*parts, strict=True))
        interactions, rows, accounts = ScoredInteractions.of(
            sources, targets, days, scores, sides, state.stance.side_count, keys[:, 0] ^ keys[:, 1]
        )
        return Study(
            results,
            interactions,
            confidence[accounts],
            is_inferred=state.stance.seeds.pinned[accounts] == UNPINNED,
            is_in_half=ranks[rows] % 2 == 0,
            is_copied=are_copies(texts, ranks)[rows],
        )


def _first_time_us(posts: pa.Table) -> int:
    return int(integers(posts["created_at"])[0])
