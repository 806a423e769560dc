"""Lists the evidence for one account's side."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from riftwatch.analysis.audit.census import Census
from riftwatch.analysis.audit.posts import QUOTED, posts_of, quoted
from riftwatch.debate.file import Debate
from riftwatch.errors import RiftwatchError
from riftwatch.method.stance.reasons import Contribution, reasons
from riftwatch.method.stance.reply_view import REPEATS
from riftwatch.posts.days import Calendar, to_date
from riftwatch.posts.schema import POSTS, padded
from riftwatch.reading.labels import plain_name
from riftwatch.score.scorer import Scorer
from riftwatch.support.arrays import integers

MOST_POSTS = 5000  # the latest, which are read for spellings and seed hashtags
KINDS = ("seeds", "replies", "hashtags", "domains", "reposts", "words")
SEEDS, REPLIES, HASHTAGS, DOMAINS, REPOSTS, WORDS = KINDS

_SHOWN_POSTS = 5
_LEAST_LOG_ODDS = 0.005  # less would be shown as 0.00
# These patterns only find candidate tokens. The scorer decides which of them are evidence.
_TOKEN_PATTERNS = [re.compile(token) for token in (r"\S+", r"[#＃]?\w+(?:['’]\w+)*", r"\w+", r"[^\w\s]")]
_HOST = re.compile(r"(?:https?://)?(?:www\.)?((?:[\w-]+\.)+[\w-]+)")


class Reason(NamedTuple):
    kind: str
    name: str
    side: str
    log_odds: float


@dataclass(frozen=True)
class Case:
    """An account's side and the evidence for it. It contains names and post text."""

    name: str
    side: str | None
    confidence: float
    is_pinned: bool
    leaning: str | None  # what the evidence favours, however slightly
    posts: int
    seed_uses: dict[str, Counter[str]]  # by side
    replies_with: dict[str, int]  # written to or received from each side, if replies are evidence
    reasons: list[Reason]  # strongest first
    latest: list[tuple[date, str]]


def case_of(census: Census, debate: Debate, name: str) -> Case:
    account, sides = _find(census, name), list(debate.sides)
    posts = pd.DataFrame(columns=["created_at", *QUOTED, "hashtags", "links"])
    if census.posts[account]:
        columns = list(posts.columns[1:])
        posts = posts_of(
            census, np.array([account]), MOST_POSTS, lambda p: -integers(p["created_at"]), columns
        )
    tokens = _tokens([*posts["text"].dropna(), *posts["links"].explode().dropna()])
    scored = Scorer(debate).score(padded({"text": pa.array(tokens, pa.string())}, POSTS, len(tokens)))
    found = reasons(census.state.stance, account, scored["evidence"])
    verdict = census.state.stance.judge(np.array([account], np.int32))
    listed = [
        Reason(
            *_kind_and_name(census, account, contribution, tokens),
            sides[contribution.log_odds.argmax()],
            contribution.log_odds.max(),
        )
        for contribution in found.contributions
        if contribution.log_odds.max() >= _LEAST_LOG_ODDS
    ]
    listed += [
        Reason(kind, name, sides[log_odds.argmax()], log_odds.max())
        for kind, name, log_odds in (
            (SEEDS, "(all its uses of seeds)", found.of_seeds),
            (REPLIES, "(whom it answers, and who answers it)", found.of_replies),
        )
        if log_odds.max() >= _LEAST_LOG_ODDS
    ]
    tags, shown = Counter(posts["hashtags"].explode().dropna()), posts.head(_SHOWN_POSTS)
    days = map(Calendar(debate.timezone).day_of, shown["created_at"])
    return Case(
        name=census.names[account].as_py(),
        side=sides[verdict.sides[0]] if verdict.sides[0] >= 0 else None,
        confidence=float(verdict.confidence[0]),
        is_pinned=bool(census.pinned[account]),
        leaning=sides[found.log_odds.argmax()] if np.ptp(found.log_odds) else None,
        posts=int(census.posts[account]),
        seed_uses={
            side: +Counter({tag: tags[tag] for tag in seeds.hashtags}) for side, seeds in debate.sides.items()
        },
        replies_with=_replies_with(census, account, sides) if found.of_replies.any() else {},
        reasons=sorted(listed, key=lambda reason: -reason.log_odds),
        latest=list(zip(map(to_date, days), quoted(shown), strict=True)),
    )


def _find(census: Census, name: str) -> int:
    [accounts] = census.find([plain_name(name)])
    if not accounts:
        is_left_out = plain_name(name) in census.view.left_out.found
        why = (
            " in its figures, since it is left out" if is_left_out else "; `export accounts` lists the names"
        )
        raise RiftwatchError(f"the store has no account {name!r}{why}")
    if len(accounts) > 1:
        raise RiftwatchError(census.why_ambiguous(name, accounts))
    return accounts[0]


def _replies_with(census: Census, account: int, sides: list[str]) -> dict[str, int]:
    ties = census.state.stance.replies.ties(census.same_as)
    own = (ties.ones == account) | (ties.others == account)
    placed = census.state.stance.judge(np.where(ties.ones == account, ties.others, ties.ones)[own]).sides
    replies = np.rint(ties.weights[own] ** (1 / REPEATS))
    return {side: int(replies[placed == number].sum()) for number, side in enumerate(sides)}


def _tokens(texts: Iterable[str]) -> list[str]:
    """List the candidate tokens, shortest first. The list is never empty."""
    tokens = {token for text in set(texts) for pattern in _TOKEN_PATTERNS for token in pattern.findall(text)}
    return sorted(tokens | {""}, key=lambda token: (len(token), token))


def _kind_and_name(
    census: Census, account: int, contribution: Contribution, tokens: list[str]
) -> tuple[str, str]:
    """Name a piece of evidence. The model keeps only its hash, so it is found among the account's tokens."""
    if contribution.reposted is not None:
        is_own = census.same_as[contribution.reposted] == account
        return REPOSTS, "(those who repost it)" if is_own else f"@{census.names[contribution.reposted]}"
    if not contribution.spellings:
        return WORDS, "(words that could not be identified)"
    token = tokens[contribution.spellings[0]].lower()
    if token.startswith(("#", "＃")):
        return HASHTAGS, token
    host = _HOST.search(token)
    return (DOMAINS, host[1]) if host else (WORDS, token)
