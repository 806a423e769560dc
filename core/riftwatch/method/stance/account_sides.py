"""The verdict on each account's side (`Stance.judge`), and the daily learning behind it (`Stance.update`).

The method is co-training: a text view and a graph view start from the seed accounts, and the accounts on
which both agree become further training examples. A third view looks at who replies to whom. From time to
time the model checks itself (`Stance.review`), and weighs the views by the result.
docs/method.md explains each step.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from riftwatch.method.stance import reply_blocks, self_check
from riftwatch.method.stance.evidence import FIRST_ACCOUNT_LINK, Evidence
from riftwatch.method.stance.example_pool import ExamplePool
from riftwatch.method.stance.graph_view import GraphView
from riftwatch.method.stance.memory import LINKS, WORDS, Memory
from riftwatch.method.stance.reply_view import Replies, ReplyView
from riftwatch.method.stance.seeds import UNPINNED, Seeds
from riftwatch.method.stance.self_check import Sample, Trust
from riftwatch.method.stance.text_view import TextView
from riftwatch.settings import NO_SIDE
from riftwatch.support.array_types import Float32s, Float64s, Int8s, Integers, Records
from riftwatch.support.arrays import distinct, grown
from riftwatch.support.threads import WORTH_THREADS, Behind, in_parts

KNOWN_FROM = 0.65  # the confidence below which a side stays unknown
CORRELATED = 0.85  # the sum of the text and graph views is scaled by this, and by n / (n + 1) after n posts
AGREEMENT = 0.65  # the confidence that each view needs for an account to become a training example
POSTS_TO_TEACH = 3  # one post shows a topic more than a side; lowered if the mean account has fewer

# An account has changed side if its newest features alone contradict its side or seeds this strongly.
NEWEST_FEATURES, CHANGE_CONFIDENCE = 96, 0.98

# Examples for the text view each day.
FEWEST_EXAMPLES, MOST_EXAMPLES, POSTS_PER_EXAMPLE = 200, 5_000, 10
FIRST_EXAMPLES = 5_000  # extra ones on the first day of training, so that a single day of posts is enough
AGREED_SHARE = 0.4  # the rest are seeds

# A review is due when the posts, or the seeds of the side with fewest, have grown by a factor. So all reviews
# together cost a fixed multiple of the last. A large debate changes more slowly, and its reviews cost more.
GROWTH, LARGE_GROWTH, LARGE_POSTS = 1.1, 1.5, 500_000

# An account that serves as a training example has the role 2 * side + AGREED or SEED; any other has -1.
AGREED, SEED = range(2)


class Reposts(NamedTuple):
    reposters: Integers
    reposted: Integers


class Logits(NamedTuple):
    """Each array is indexed by side and account."""

    text: Float32s
    graph: Float32s
    together: Float32s  # with the replies and the seed hashtags, weighed and calibrated


class Verdicts(NamedTuple):
    sides: Int8s  # -1 for unknown
    confidence: Float64s
    roles: Int8s


@dataclass
class Stance:
    seeds: Seeds
    text: TextView
    graph: GraphView
    replies: ReplyView
    pools: list[ExamplePool]  # by role
    memory: Memory = field(default_factory=Memory.start)
    sides: Int8s = field(default_factory=lambda: np.zeros(0, np.int8))  # as of each account's last day
    roles: Int8s = field(default_factory=lambda: np.zeros(0, np.int8))
    taught: bool = False
    trust: Trust = field(default_factory=Trust)
    reviewed_at: tuple[int, int] = (0, 0)  # see `_review_if_due`

    @staticmethod
    def start(side_count: int, pins: dict[str, int]) -> "Stance":
        return Stance(
            Seeds.start(side_count, pins),
            TextView(np.zeros((0, side_count), np.float32)),
            GraphView(np.zeros((0, side_count), np.int32), np.zeros(side_count, np.int64)),
            ReplyView.start(side_count),
            [ExamplePool(role) for role in range(2 * side_count)],
        )

    @property
    def side_count(self) -> int:
        return len(self.pools) // 2

    def meet(self, accounts: int, newly_named: Iterable[tuple[Integers, pa.Array]]) -> None:
        """Make room for this many accounts in all, and pin those whose side is given."""
        self.seeds.make_room(accounts)
        self.memory.make_room(accounts)
        self.text.make_room(FIRST_ACCOUNT_LINK + accounts)
        self.graph.make_room(FIRST_ACCOUNT_LINK + accounts)
        self.replies.make_room(accounts)
        self.sides, self.roles = grown(self.sides, accounts, fill=-1), grown(self.roles, accounts, fill=-1)
        for named, names in newly_named:
            pinned = self.seeds.pin(named, names)
            self.sides[pinned] = self.seeds.sides(pinned)
            if len(neutral := distinct(pinned[self.seeds.pinned[pinned] == NO_SIDE])):
                self._drop_roles(neutral)  # it may have been an example under another name

    def merge(self, absorbed: Integers, survivors: Integers) -> None:
        """Move the evidence of each absorbed account to the account that it turned out to be."""
        kept = distinct(survivors)
        self._drop_roles(np.concatenate([absorbed, kept]))
        self.seeds.merge(absorbed, survivors)
        self.memory.merge(absorbed, survivors)
        self.replies.merge(absorbed, survivors)
        self._store_verdicts(kept)

    def update(
        self,
        day: int,
        authors: Sequence[Integers],
        evidence: Iterable[Evidence],
        reposts: Sequence[Reposts],
        replies: Replies,
    ) -> None:
        """Learn from one day. Only that day's accounts are judged again, unless a view's weight changes.

        `authors`, `evidence` and `reposts` have an item for each piece of the day. `evidence` is read twice.
        """
        reposted = distinct(np.concatenate([piece.reposted for piece in reposts]))
        active = distinct(np.concatenate([*authors, reposted]))

        def remember_words() -> None:
            for of_piece, (features, _) in zip(authors, evidence, strict=True):
                self.memory.add(WORDS, of_piece, features)

        with self.memory.counting(active), Behind() as behind:
            behind.run(remember_words, is_small=sum(map(len, authors)) < WORTH_THREADS)
            self._remember_reposts(reposts, reposted)
            for of_piece, (features, seed_uses) in zip(authors, evidence, strict=True):
                self._move_votes(self.memory.add(LINKS, of_piece, features))
                self.memory.count_posts(of_piece)
                self.seeds.update(of_piece, seed_uses)

        seed_sides = self.seeds.sides(active)
        self._give_roles(active, np.where(seed_sides >= 0, 2 * seed_sides + SEED, self.roles[active]))

        self._teach(sum(map(len, authors)), np.random.default_rng(abs(day)))
        if self.trust.content:
            self._follow_side_changes(active)
        self.replies.update(replies)
        before = self.trust
        self._review_if_due(replies.same_as)
        self._store_verdicts(active)
        if self.trust != before:
            self.sides[: len(replies.same_as)] = self.judge_all(len(replies.same_as)).sides
        elif self.trust.replies:
            answered = np.setdiff1d(distinct(replies.targets), active, assume_unique=True)
            self.sides[answered] = self._judge_on_threads(answered).sides

    def review(self, same_as: Integers) -> None:
        """Fit the reply view afresh, and weigh each view by how well it places seeds that are left out."""
        accounts = np.arange(len(same_as))
        seed_sides, loyalty = self.seeds.sides(accounts), self.seeds.loyalty(accounts)
        ties = self.replies.ties(same_as)
        blocks = reply_blocks.split(ties, seed_sides, self.side_count)
        if blocks:
            self.replies.fit(ties, blocks, seed_sides)
        self.trust = self_check.weigh(self.memory, seed_sides, loyalty, blocks, self._sample)

    def logits(self, accounts: Integers) -> Logits:
        text, graph = self._views(self.memory, accounts, accounts)
        posts = self.memory.posts[accounts].astype(np.float32)
        together = self.trust.content * CORRELATED * posts / (posts + 1) * (text + graph)
        together += self.trust.seed_uses * self.seeds.judge(accounts)
        if self.trust.replies:  # people also reply to outsiders who never answer, such as politicians
            together += self.trust.replies * (posts > 0).astype(np.float32) * self.replies.judge(accounts)
        return Logits(text, graph, together)

    def judge(self, accounts: Integers) -> Verdicts:
        """Decide the side of some accounts, with its confidence. This does not change the model."""
        text, graph, together = map(_softmax, self.logits(accounts))
        confidence = together.max(axis=0)
        sides, roles = np.full((2, len(accounts)), -1, np.int8)
        enough_posts = min(POSTS_TO_TEACH, round(self.memory.total_posts / max(1, self.memory.population)))
        agreed = (np.minimum(text, graph) > AGREEMENT) & (self.memory.posts[accounts] >= enough_posts)
        for side in range(self.side_count):
            sides[together[side] >= KNOWN_FROM] = side
            roles[agreed[side]] = 2 * side + AGREED
        pinned, seed_sides = self.seeds.pinned[accounts], self.seeds.sides(accounts)
        roles[pinned == NO_SIDE] = -1
        return Verdicts(
            np.where(pinned == UNPINNED, sides, seed_sides),
            np.where(pinned == UNPINNED, confidence, 1.0),
            np.where(seed_sides >= 0, 2 * seed_sides + SEED, roles),
        )

    def judge_all(self, count: int) -> Verdicts:
        return self._judge_on_threads(np.arange(count, dtype=np.int32))

    def _judge_on_threads(self, accounts: Integers) -> Verdicts:
        return Verdicts(*map(np.concatenate, zip(*in_parts(self.judge, accounts), strict=True)))

    def _review_if_due(self, same_as: Integers) -> None:
        sizes = self.memory.total_posts, min(pool.members for pool in self.pools[SEED::2])
        growth = GROWTH if self.memory.total_posts < LARGE_POSTS else LARGE_GROWTH
        if self.taught and any(
            now > growth * then for now, then in zip(sizes, self.reviewed_at, strict=True)
        ):
            self.review(same_as)
            self.reviewed_at = sizes

    def _sample(self, accounts: Integers) -> Sample:
        words = self.text.judge(self.memory.without_links(accounts), np.arange(len(accounts), dtype=np.int32))
        graph = self.graph.judge(self.memory, accounts, self._example_sides(accounts))
        return Sample(words, graph, self.replies.judge(accounts))

    def _remember_reposts(self, reposts: Sequence[Reposts], reposted: Integers) -> None:
        for piece in reposts:
            self._move_votes(self.memory.add_reposts(*piece))
            self.memory.count_posts(piece.reposted)
        # The reposted account holds its own link too, and so takes its side from its reposters.
        self._move_votes(self.memory.add_reposts(reposted, reposted))

    def _teach(self, posts: int, random: np.random.Generator) -> None:
        """Train the text view on equally many examples of each side."""
        seeds, agreed = self.pools[SEED::2], self.pools[AGREED::2]
        if not all(pool.members for pool in seeds):
            return
        wanted = min(MOST_EXAMPLES, FEWEST_EXAMPLES + posts // POSTS_PER_EXAMPLE)
        each = (wanted + (0 if self.taught else FIRST_EXAMPLES)) // self.side_count
        from_agreed = int(each * AGREED_SHARE) if all(pool.members for pool in agreed) else 0
        draws = [pool.draw(each - from_agreed, self.roles, random) for pool in seeds]
        draws += [pool.draw(from_agreed, self.roles, random) for pool in agreed]
        examples = random.permutation(np.concatenate(draws))
        self.text.learn(self.memory, examples, self._example_sides(examples))
        self.taught = True

    def _follow_side_changes(self, accounts: Integers) -> None:
        """Find the accounts that have changed side, and drop their older evidence."""
        accounts = accounts[
            (self.memory.sizes(accounts) > NEWEST_FEATURES) & (self.seeds.pinned[accounts] == UNPINNED)
        ]
        chances = np.concatenate(in_parts(self._chances_by_newest, accounts), axis=1)
        sides, seed_sides = chances.argmax(axis=0), self.seeds.sides(accounts)
        differs = (sides != self.sides[accounts]) | (seed_sides >= 0) & (sides != seed_sides)
        turned = differs & (chances.max(axis=0) > CHANGE_CONFIDENCE)
        accounts, sides = accounts[turned], sides[turned]
        self._drop_roles(accounts)
        self.memory.keep_newest(accounts, NEWEST_FEATURES)
        self.seeds.keep_only(accounts, sides)

    def _chances_by_newest(self, accounts: Integers) -> Float32s:
        newest = self.memory.newest(accounts, NEWEST_FEATURES)
        return _softmax(np.add(*self._views(newest, np.arange(len(accounts), dtype=np.int32), accounts)))

    def _views(self, memory: Memory, places: Integers, accounts: Integers) -> tuple[Float32s, Float32s]:
        """Return the logits of both views. `places` are the numbers of the accounts in that memory."""
        # Until every side has seeds, the graph knows only the sides that spoke first.
        graph = self.graph.judge(memory, places, self._example_sides(accounts)) * self.taught
        return self.text.judge(memory, places), graph

    def _store_verdicts(self, accounts: Integers) -> None:
        self.sides[accounts], _, roles = self._judge_on_threads(accounts)
        self._give_roles(accounts, roles)

    def _give_roles(self, accounts: Integers, roles: Int8s) -> None:
        changing = self.roles[accounts] != roles
        accounts, old_roles = accounts[changing], self.roles[accounts[changing]]
        self._vote(accounts, -1)
        self.roles[accounts] = roles[changing]
        self._vote(accounts, +1)
        for pool in self.pools:
            pool.update(accounts, old_roles, self.roles)

    def _drop_roles(self, accounts: Integers) -> None:
        self._give_roles(accounts, np.full(len(accounts), -1, np.int8))

    def _example_sides(self, accounts: Integers) -> Int8s:
        """Return the side of which each account is a training example, or -1."""
        return self.roles[accounts] >> 1

    def _move_votes(self, changes: Records) -> None:
        self.graph.follow(changes, self._example_sides(changes["account"]))

    def _vote(self, accounts: Integers, sign: int) -> None:
        self.graph.count(self.memory, accounts, self._example_sides(accounts), sign)


def _softmax(logits: Float32s) -> Float32s:
    odds = np.exp(logits - logits.max(axis=0))
    shares: Float32s = odds / odds.sum(axis=0)
    return shares
