"""What `propose` returns: a verdict, and the sides with their seeds."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from riftwatch.analysis.proposal.splits import Opposition

CLEAR_FROM = 0.15  # the least strength of a clear split
EXAMPLES = 3  # posts for each side


class Verdict(Enum):
    CLEAR = auto()
    WEAK = auto()
    NO_OPPOSITION = auto()
    TOO_LITTLE = auto()


class Term(NamedTuple):
    name: str
    users: int  # sampled accounts that use the hashtag or phrase, or repost or answer the account


@dataclass(frozen=True)
class ProposedSide:
    hashtags: list[Term]  # the seeds are these, or else `accounts`
    accounts: list[Term]
    other_hashtags: list[Term]
    other_accounts: list[Term]
    users: int  # of any seed
    examples: list[str]
    phrases: Sequence[Term] = ()  # candidates, which are never seeds as they stand

    @property
    def seeds(self) -> list[str]:
        return [f"#{tag.name}" for tag in self.hashtags] + [f"@{account.name}" for account in self.accounts]


@dataclass(frozen=True)
class Proposal:
    verdict: Verdict
    posts: int
    accounts: int
    is_whole: bool
    frequent_hashtags: list[Term]
    most_reposted: list[Term]
    across_posts: bool = True  # whether accounts post often enough to be seen keeping to a side
    sides: Sequence[ProposedSide] = ()
    opposition: Opposition | None = None
    keywords: Sequence[Term] = ()
    rivals: Sequence[list[ProposedSide]] = ()  # other splits that are nearly as good
    reply_strength: float | None = None  # if the sides come from who replies to whom

    def is_ready(self, accept_weak: bool) -> bool:
        """Say whether its seeds may be used as they stand."""
        return self.verdict is Verdict.CLEAR or (self.verdict is Verdict.WEAK and accept_weak)
