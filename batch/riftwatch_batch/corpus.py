"""The input of every nightly analysis: the posts and interactions of a period, as flat arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import methodcaller
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.debate.file import Debate
from riftwatch.method.accounts.interactions import NOBODY, ResolvedDay
from riftwatch.method.accounts.registry import Registry
from riftwatch.posts.identity import has_author
from riftwatch.posts.schema import TARGET_KINDS
from riftwatch.store.view import EVER, PostView
from riftwatch.support.array_types import Array, Column
from riftwatch.support.arrays import grown, integers
from riftwatch.support.threads import map_ahead, read_ahead

# A post and an interaction of the same kind have the same number.
MENTION, REPLY, QUOTE, REPOST = range(4)
ORIGINAL = MENTION
_POST_KINDS = ("post", *TARGET_KINDS[1:])


class Accounts(NamedTuple):
    """Every account of the snapshot. An account that was merged into another keeps an unused row."""

    names: pa.Array
    sides: Array  # int8: a place in `debate.sides`, or -1
    posts: Array  # in the period


class Posts(NamedTuple):
    """The posts of the period that have an author, in time order."""

    times_us: Array
    authors: Array  # int32
    kinds: Array  # int8: ORIGINAL, REPLY, QUOTE or REPOST


class CorpusInteractions(NamedTuple):
    """One interaction for each post and target, in the order of the posts."""

    posts: Array  # int32 rows of `Posts`
    sources: Array  # int32
    targets: Array  # int32
    kinds: Array  # int8: MENTION, REPLY, QUOTE or REPOST
    scores: Array  # float32 millionths, which it holds exactly; 0 in a repost, NaN if unscored

    def reposted(self, post_count: int) -> Array:
        """For each post, the author of the post that it reposts, or NOBODY."""
        reposts = np.flatnonzero(self.kinds == REPOST)
        reposted = np.full(post_count, NOBODY, np.int32)
        reposted[self.posts[reposts]] = self.targets[reposts]
        return reposted


class Piece(NamedTuple):
    """Some posts of one day, which follow each other in `Corpus.posts`. Each array has an entry for each."""

    day: int
    table: pa.Table  # with the columns that the readers asked for
    authors: Array
    sides: Array  # of the authors
    kinds: Array
    reposted: Array  # the author of the post that it reposts, or NOBODY


class TextReader(Protocol):
    """An analysis that needs columns that are too large to keep, such as text."""

    @property
    def columns(self) -> Sequence[str]:
        """The columns that it needs, from `riftwatch.posts.schema.SCORED`."""

    def update(self, piece: Piece) -> None:
        """Take the next posts of the period."""


class DayRange(NamedTuple):
    """A range of days that includes both ends."""

    first_day: int = -EVER
    last_day: int = EVER

    def posts_in(self, view: PostView) -> int:
        return view.posts_before(self.last_day + 1) - view.posts_before(self.first_day)


@dataclass(frozen=True)
class Corpus:
    debate: Debate
    accounts: Accounts
    posts: Posts
    interactions: CorpusInteractions
    view: PostView
    period: DayRange
    authorless_posts: int = 0  # of the period; no analysis reads them

    def days(self, columns: Sequence[str]) -> Iterator[tuple[int, pa.Table]]:
        """Read more columns from the log. Each day's table comes with its first row number in `posts`."""
        first_row = 0
        if self.authorless_posts:
            columns = [*columns, "author_id", "author_handle"]
        for _, posts in read_ahead(self.view.days(columns, *self.period)):
            if self.authorless_posts:
                posts = posts.filter(has_author(posts))
            if len(posts):
                yield first_row, posts
            first_row += len(posts)


class KnownAccounts(NamedTuple):
    """The small part of the pipeline's state that a corpus needs."""

    names: pa.Array
    sides: Array
    same_as: Array

    @staticmethod
    def of(registry: Registry, sides: Array) -> "KnownAccounts":
        return KnownAccounts(registry.names(), sides, registry.same_as[: registry.count])


class CorpusReader:
    """Collects a period's corpus from a replay of the log, and passes its posts on to some text readers.

    The replay must begin with the log's first day, because earlier days decide whom a handle means.
    """

    def __init__(
        self,
        debate: Debate,
        view: PostView,
        known: KnownAccounts,
        period: DayRange,
        readers: Sequence[TextReader],
    ) -> None:
        self._debate, self._view, self._known, self._period = debate, view, known, period
        self._readers = readers
        self.columns = ["kind", *(column for reader in readers for column in reader.columns)]
        self._posts = GrowingColumns(period.posts_in(view), np.int64, np.int32, np.int8)
        self._interactions = GrowingColumns(
            period.posts_in(view), np.int32, np.int32, np.int32, np.int8, np.float32
        )

    def update(self, day: int, posts: pa.Table, resolved: ResolvedDay) -> None:
        has_author, same_as = resolved.addressing.has_author, self._known.same_as
        if not (self._period.first_day <= day <= self._period.last_day and has_author.any()):
            return
        posts = posts if has_author.all() else posts.filter(has_author)
        authors, kinds = same_as[resolved.known_authors], _numbered(posts["kind"], _POST_KINDS)
        interactions = _interactions_of(resolved.without_repeats(same_as), same_as)
        self._interactions.append(*interactions._replace(posts=interactions.posts + self._posts.rows))
        self._posts.append(integers(posts["created_at"]), authors, kinds)
        piece = Piece(
            day, posts, authors, self._known.sides[authors], kinds, interactions.reposted(len(posts))
        )
        list(map_ahead(methodcaller("update", piece), self._readers))

    def corpus(self) -> Corpus:
        posts, (names, sides, _) = Posts(*self._posts.filled()), self._known
        return Corpus(
            self._debate,
            Accounts(names, sides, np.bincount(posts.authors, minlength=len(names))),
            posts,
            CorpusInteractions(*self._interactions.filled()),
            self._view,
            self._period,
            authorless_posts=self._period.posts_in(self._view) - self._posts.rows,
        )


def _interactions_of(resolved: ResolvedDay, same_as: Array) -> CorpusInteractions:
    """List the interactions of some posts, of which only those with an author are numbered."""
    targets, talk = resolved.addressing.targets, resolved.talk
    return CorpusInteractions(
        np.cumsum(resolved.addressing.has_author)[talk.posts] - 1,
        same_as[talk.sources],
        same_as[talk.targets],
        _numbered(targets.field("kind"), TARGET_KINDS)[talk.entries],
        targets.field("score").cast(pa.float32()).to_numpy(zero_copy_only=False)[talk.entries],
    )


def _numbered(kinds: Column, names: Sequence[str]) -> Array:
    return integers(pc.index_in(kinds, pa.array(names))).astype(np.int8)


class GrowingColumns:
    """Columns that are filled in place, because joining small pieces would waste memory."""

    def __init__(self, expected_rows: int, *kinds: type[np.generic]) -> None:
        self._columns, self.rows = [np.zeros(expected_rows, kind) for kind in kinds], 0

    def append(self, *pieces: Array) -> None:
        start, self.rows = self.rows, self.rows + len(pieces[0])
        for number, piece in enumerate(pieces):
            self._columns[number] = grown(self._columns[number], self.rows)
            self._columns[number][start : self.rows] = piece

    def filled(self) -> list[Array]:
        return [column[: self.rows] for column in self._columns]
