"""Says which analyses some posts can support, judged by what scoring finds in them."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.analysis.survey.coverage import Coverage, CoverageTally
from riftwatch.debate.file import Debate, Sentiment
from riftwatch.method.stance.evidence import Evidence
from riftwatch.posts.days import DAY_US, to_date
from riftwatch.score.vocabulary import covered_languages
from riftwatch.support.array_types import UInt64s
from riftwatch.support.arrays import counts_of, distinct, integers
from riftwatch.support.compiled import whole

_LANGUAGES_SHOWN = 5
_FEW_MENTIONS = 100  # with fewer, each side's weekly figures are mostly noise
# Of all interactions. It is an upper bound, because only those between accounts that get a side are measured.
_SMALL_SHARE = 0.1
# Twitter's codes for a post without words.
_NO_LANGUAGE = {None, "und", "zxx", "qam", "qct", "qht", "qme", "qst"}


@dataclass(frozen=True)
class Support:
    stance: str
    affect: str
    cascades: str
    languages: str
    gaps: str
    mentions_resolved: float | None  # the share that name an account which posts or is reposted
    parents: str | None  # None if no post names only its parent's id
    parents_resolved: float | None  # the share of those that reach the parent's author


class SupportTally:
    """Counts what supports each analysis. Duplicates count only in hashtags, seeds and languages."""

    def __init__(self, debate: Debate) -> None:
        self._sides, self._sentiment = debate.sides, debate.sentiment
        self._count: Counter[str] = Counter()
        self._seeded: Counter[str] = Counter()
        self._languages: Counter[str] = Counter()
        self._days: set[int] = set()
        self._coverage = CoverageTally(bool(debate.sentiment.column))

    def update(self, scored: pa.Table, identities: UInt64s) -> None:
        self._count["posts"] += len(scored)
        self._days.update(distinct(integers(scored["created_at"]) // DAY_US).tolist())
        for language, posts in counts_of(pc.utf8_lower(scored["language"])).items():
            if language not in _NO_LANGUAGE:
                self._languages[language.split("-")[0]] += posts
        self._count["tagged"] += pc.greater(pc.list_value_length(whole(scored["hashtags"])), 0).true_count
        self._add_seeds(scored)
        self._coverage.update(scored, identities)

    def _add_seeds(self, scored: pa.Table) -> None:
        if self._sides:
            posts, sides, _ = Evidence.of(scored["evidence"]).seed_uses.T
            for number, name in enumerate(self._sides):
                self._seeded[name] += len(distinct(posts[sides == number]))

    def snapshot(self, reposts: int, reposts_with_id: int, has_copies: bool) -> Support:
        coverage = self._coverage.snapshot(has_copies)
        return Support(
            self._stance(),
            _affect(coverage, lacks_seeds=bool(self._seedless())),
            _cascades(reposts, reposts_with_id),
            _languages(self._languages, self._count["posts"], self._sentiment),
            _gaps(sorted(self._days)),
            coverage.resolved / coverage.interactions if coverage.interactions else None,
            _parents(coverage),
            coverage.parents_found / coverage.parents_sought if coverage.parents_sought else None,
        )

    def _seedless(self) -> list[str]:
        return [name for name, side in self._sides.items() if not (self._seeded[name] or side.accounts)]

    def _stance(self) -> str:
        if not self._count["tagged"] and not self._seeded.total():
            return "Only from seed accounts, phrases, domains or columns, or --labels: no post has a hashtag."
        tagged = f"{self._count['tagged'] / self._count['posts']:.1%} of posts have a hashtag"
        if not self._sides:
            return f"Yes, given seeds: {tagged}."
        seeds = ", ".join(f"{name} {self._seeded[name]:,}" for name in self._sides)
        seedless = self._seedless()
        verdict = f"Not without other seeds for {' and '.join(seedless)}" if seedless else "Yes"
        return f"{verdict}: {tagged}. Posts with a seed: {seeds}."


def _affect(coverage: Coverage, lacks_seeds: bool) -> str:
    total, resolved, scored = coverage.interactions, coverage.resolved, coverage.scored
    if not total:
        return "No: no post mentions, replies to or quotes another account."
    if not scored:
        verdict = "No"
    elif scored < max(_FEW_MENTIONS, _SMALL_SHARE * total):
        verdict = "Barely"
    else:
        verdict = "Not without other seeds" if lacks_seeds else "Yes"
    unscored = f" Of those, {scored:,} can be scored." if scored < resolved else ""
    return (
        f"{verdict}: {resolved:,} of {total:,} mentions, replies and quotes ({resolved / total:.1%}) "
        f"name an account that posts or is reposted here, and so can have a side.{unscored}"
    )


def _parents(coverage: Coverage) -> str | None:
    sought, found = coverage.parents_sought, coverage.parents_found
    if not sought:
        return None
    rest = " For the others the parent is missing or has no author, or several posts have its id."
    return (
        f"{found:,} of {sought:,} replies and quotes that name only their parent's id ({found / sought:.1%}) "
        f"reach its author.{rest if found < sought else ''}"
    )


def _cascades(reposts: int, with_id: int) -> str:
    if not reposts:
        return "No: there are no reposts."
    if with_id == reposts:
        return "Yes: every repost names its original."
    return f"Yes, by matching texts: {reposts - with_id:,} of {reposts:,} reposts do not name their original."


def _languages(counts: Counter[str], posts: int, sentiment: Sentiment) -> str:
    caveat = f"Sentiment is scored for {', '.join(sentiment.languages) or 'English'} only."
    if sentiment.column or not covered_languages(sentiment):
        caveat = "Sentiment is scored whatever the language."
    if not counts:
        return f"The files do not say. {caveat}"
    commonest = sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))[:_LANGUAGES_SHOWN]
    if rest := posts - sum(count for _, count in commonest):
        commonest.append(("other or unknown", rest))
    shares = ", ".join(f"{language} {count / posts:.1%}" for language, count in commonest)
    is_covered = counts.keys() <= set(sentiment.languages or ["en"])
    return f"{shares}." if is_covered else f"{shares}. {caveat}"


def _gaps(days: list[int]) -> str:
    """Describe the days without posts.

    >>> _gaps([0, 2, 5])
    'No posts on 3 of 6 days (UTC). The longest gap is from 1970-01-04 to 1970-01-05.'
    """
    span = days[-1] - days[0] + 1
    if span == len(days):
        return f"None: each of the {span:,} days (UTC) has posts." if span > 1 else "None: all is on one day."
    before, after = max(pairwise(days), key=lambda pair: pair[1] - pair[0])
    return (
        f"No posts on {span - len(days):,} of {span:,} days (UTC). "
        f"The longest gap is from {to_date(before + 1)} to {to_date(after - 1)}."
    )
