"""What a set of results says, in figures and plain sentences. The report and the summary both show these."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from statistics import median
from typing import NamedTuple
from zoneinfo import ZoneInfo

import pyarrow as pa

from riftwatch.affect.band import Band
from riftwatch.alerts.rules import BASELINE_WEEKS_NEEDED, FEWEST_PAIRS, SURGE
from riftwatch.days import WEEK_DAYS
from riftwatch.debate import Sentiment
from riftwatch.results import Results, Tally

FEW_PAIRS = 100  # with fewer, across sides or within, chance alone moves l a good deal
MANY_REJECTS = 0.05  # of the rows read
SIMULATED = "This debate is simulated: every account and post is invented."


class Reading(NamedTuple):
    """One side's figures for a week, or for the 7 days that end with `day`."""

    day: date
    l: float | None
    p: float | None
    ei_positive: float | None
    ei_negative: float | None
    emd: float | None
    out_pairs: int
    in_pairs: int
    complete: bool
    l_low: float | None
    l_high: float | None
    cross_share: float | None

    @property
    def has_few_pairs(self) -> bool:
        return self.l is not None and min(self.out_pairs, self.in_pairs) < FEW_PAIRS

    @property
    def is_reliable(self) -> bool:
        return self.l is not None and self.complete and not self.has_few_pairs


class Raised(NamedTuple):
    """A row of the ledger."""

    day: date  # at whose close
    kind: str
    l: float
    threshold: float

    @property
    def title(self) -> str:
        return "surge" if self.kind == SURGE else "hostile week"


class Coverage(NamedTuple):
    """Mentions, replies and quotes. Each of the first three counts is a part of the one before."""

    interactions: int
    with_sentiment: int
    measured: int
    unscored: int


@dataclass(frozen=True)
class SideFindings:
    name: str
    authors: int
    seed_accounts: int
    weeks: Sequence[Reading]
    windows: Sequence[Reading]
    alerts: Sequence[Raised]
    baseline_weeks: int

    @property
    def is_measured(self) -> bool:
        return any(week.l is not None for week in self.weeks)

    @cached_property
    def complete_l(self) -> dict[Reading, float]:
        """l sums over a week, so only complete weeks are compared with each other."""
        return {week: week.l for week in self.weeks if week.complete and week.l is not None}

    @cached_property
    def band(self) -> Band | None:
        return Band.of(self.complete_l.values())

    @property
    def mostly_has_few_pairs(self) -> bool:
        return 2 * sum(week.has_few_pairs for week in self.complete_l) > len(self.complete_l)

    def is_above_band(self, week: Reading) -> bool:
        return self.band is not None and week in self.complete_l and self.complete_l[week] > self.band.high

    @property
    def surges(self) -> list[Raised]:
        return [alert for alert in self.alerts if alert.kind == SURGE]

    @property
    def alerts_sentence(self) -> str:
        if not self.alerts and (waiting := short_baseline(self.baseline_weeks)):
            return waiting
        notices = counted(len(self.alerts) - len(self.surges), "hostile-week notice")
        latest = f" The latest surge began on {long_date(self.surges[-1].day)}." if self.surges else ""
        return f"Alerts: {counted(len(self.surges), 'surge')} and {notices}.{latest}"

    @property
    def crossing_sentences(self) -> list[str]:
        """l cannot see two sides that stop talking to each other, so the latest week stands by the rest."""
        shares = [week.cross_share for week in self.weeks if week.complete and week.cross_share is not None]
        if len(shares) < 2:
            return []
        usual = f"In the median week {median(shares):.0%} of its talk crossed sides"
        return [f"{usual}; in the latest complete one, {shares[-1]:.0%}."]

    def notes(self, week: Reading) -> str:
        """What a table says beside the week's figures."""
        notes = {
            "above mean + 1 SD": self.is_above_band(week),
            "surge": any(0 <= (surge.day - week.day).days < WEEK_DAYS for surge in self.surges),
            "partial": not week.complete,
            "few pairs": week.has_few_pairs,
        }
        return ", ".join(note for note, applies in notes.items() if applies)

    @property
    def sentences(self) -> list[str]:
        """They follow the side's name, and do not repeat it."""
        if not self.is_measured:
            return [f"No week could be measured. {self.why_unmeasured}"]
        return [*self._level(), *self._cautions(), *self.crossing_sentences]

    def _level(self) -> list[str]:
        l = self.complete_l
        if not l:
            return ["Only partial weeks could be measured, so there is no mean."]
        peak = max(l, key=l.__getitem__)
        at_peak = f"{signed(l[peak])} in the week of {long_date(peak.day)}"
        if ends := span(peak.l_low, peak.l_high):
            at_peak += f" (95% interval {ends})"
        if self.band is None:
            return [f"One complete week could be measured: l was {at_peak}."]
        above = sum(map(self.is_above_band, self.weeks))
        return [
            f"Over {len(l):,} complete weeks, l averaged {signed(self.band.mean)} (SD {self.band.sd:.2f}) "
            f"and was above 0 in {sum(value > 0 for value in l.values()):,}.",
            f"It peaked at {at_peak}{', on few pairs' if peak.has_few_pairs else ''}, and "
            + (
                f"passed the mean + 1 SD in {counted(above, 'week')}."
                if above
                else "never passed the mean + 1 SD."
            ),
        ]

    def _cautions(self) -> Iterator[str]:
        kind, weeks = ("complete", self.complete_l) if self.complete_l else ("partial", self.weeks)
        if weak := sum(week.has_few_pairs for week in weeks):
            how_many = counted(weak, f"{kind} week")
            yield f"In {how_many} l rests on fewer than {FEW_PAIRS} pairs and may be chance."
        if undefined := sum(week.l is None for week in self.weeks):
            yield f"In {counted(undefined, 'week')} l is undefined."

    @property
    def why_unmeasured(self) -> str:
        if not self.seed_accounts:
            return "Its seeds match no account."
        if not self.authors:
            return "No account that posted was placed on this side."
        if not any(week.out_pairs for week in self.weeks):
            return "It said nothing with sentiment to an account on another side."
        if not any(week.in_pairs for week in self.weeks):
            return "Its accounts said nothing with sentiment to each other."
        if not any(week.out_pairs and week.in_pairs for week in self.weeks):
            return "It never spoke to its own side and to another in the same week."
        return "Each week its talk was all positive or all negative, and the sign of l needs both."


class Findings:
    def __init__(self, results: Results) -> None:
        self._results = results
        self.tally = results.overview.tally
        self.coverage = Coverage(*(sum(results.coverage[name].to_pylist()) for name in Coverage._fields))
        weeks, windows = _readings(results.weeks, "week"), _readings(results.windows, "day")
        self.sides = [
            SideFindings(
                name,
                results.overview.authors.get(name, 0),
                results.overview.seed_accounts.get(name, 0),
                weeks.get(name, []),
                windows.get(name, []),
                _raised(results, name),
                results.overview.baseline_weeks.get(name, 0),
            )
            for name in results.debate.sides
        ]
        self.authors = sum(side.authors for side in self.sides) + results.overview.unknown_authors

    @property
    def is_measured(self) -> bool:
        return any(side.is_measured for side in self.sides)

    @property
    def corpus_sentence(self) -> str:
        overview, zone = self._results.overview, ZoneInfo(self._results.debate.timezone)
        if overview.first is None or overview.last is None:
            return "No posts."
        first, last = (long_date(time.astimezone(zone)) for time in (overview.first, overview.last))
        span = f"on {first}" if first == last else f"from {first} to {last}"
        return f"{counted(self.tally.stored, 'post')} by {counted(self.authors, 'account')}, {span}."

    @property
    def coverage_sentence(self) -> str:
        interactions, with_sentiment, measured, unscored = self.coverage
        if not interactions:
            return "There were no mentions, replies or quotes to measure."
        left_out = f" {percent(unscored, interactions)} of the talk ({unscored:,}) is unscored, not neutral."
        return (
            f"{percent(measured, interactions)} of the talk could be measured: of {interactions:,} mentions, "
            f"replies and quotes, {with_sentiment:,} carried sentiment, and {measured:,} of those were "
            f"between accounts that both have a side.{left_out if unscored else ''}"
        )

    @property
    def unscored_warning(self) -> str | None:
        """Why most of the talk has no score, if so, and what to do."""
        interactions, unscored = self.coverage.interactions, self.coverage.unscored
        if 2 * unscored <= interactions:
            return None
        share = f"{percent(unscored, interactions)} of the talk is unscored, and so is no part of l"
        return f"{share}: {_why_unscored(self._results.debate.sentiment)}"

    @property
    def rejects_warning(self) -> str | None:
        rejected, read = self.tally.rejected, self.tally.read
        if not rejected or rejected < MANY_REJECTS * read:
            return None
        return f"{percent(rejected, read)} of the rows were rejected, and are in none of these figures."

    @property
    def why_unmeasured(self) -> list[str]:
        """Why no week of any side has an l, or nothing if some week has."""
        if self.is_measured:
            return []
        if not self.tally.stored:
            return ["No posts were stored."]
        reasons = [
            f"The seeds of {side.name} match no account." for side in self.sides if not side.seed_accounts
        ]
        if not self.coverage.interactions:
            return [*reasons, "No post mentions, replies to or quotes another account. Reposts do not count."]
        if self.unscored_warning:
            reasons.append(self.unscored_warning)
        if self.coverage.unscored == self.coverage.interactions:
            return reasons
        if not self.coverage.with_sentiment:
            hint = " The built-in lexicon is English." * (self._results.debate.sentiment == Sentiment())
            return [*reasons, f"No mention, reply or quote carries sentiment.{hint}"]
        if not self.coverage.measured:
            return [
                *reasons,
                "No talk with sentiment was between two accounts that both have a side. An account that is "
                "only addressed, and neither posts nor is reposted, has none.",
            ]
        return reasons + [f"{side.name}: {side.why_unmeasured}" for side in self.sides if side.seed_accounts]


def _why_unscored(sentiment: Sentiment) -> str:
    if sentiment.column:
        return f"its posts have nothing in the column {sentiment.column}. Fill that in, and run again."
    covered = ", ".join(sentiment.languages) or "English"
    return (
        f"it is in a language that the scorer does not cover (it covers {covered}). "
        "Under [sentiment] in the debate file, give a lexicon or a model and list its languages, or name a "
        "column of your own scores; then `riftwatch run --rebuild`."
    )


def outcomes(tally: Tally) -> dict[str, int]:
    """What became of the rows read, in words. The counts add up to `tally.read`."""
    return {
        "stored": tally.stored,
        "duplicates": tally.duplicate,
        "notices": tally.notice,
        "filtered out": tally.filtered,
        "rejected": tally.rejected,
    }


def _readings(table: pa.Table, date_column: str) -> dict[str, list[Reading]]:
    readings: dict[str, list[Reading]] = {}
    columns = (table[name].to_pylist() for name in ("side", date_column, *Reading._fields[1:]))
    for side, *figures in zip(*columns, strict=True):
        readings.setdefault(side, []).append(Reading(*figures))
    return readings


def _raised(results: Results, side: str) -> list[Raised]:
    zone, moment = ZoneInfo(results.debate.timezone), timedelta(seconds=1)
    return [
        Raised((row["raised_at"] - moment).astimezone(zone).date(), row["kind"], row["l"], row["threshold"])
        for row in results.alerts.to_pylist()
        if row["side"] == side
    ]


def short_baseline(weeks: int) -> str | None:
    """Why a side with so many weeks in its baseline cannot alert yet, if it cannot."""
    if weeks > BASELINE_WEEKS_NEEDED:
        return None
    needed = f"{BASELINE_WEEKS_NEEDED} complete weeks with {FEWEST_PAIRS} pairs each across sides and within"
    if weeks == BASELINE_WEEKS_NEEDED:
        return f"No alerts yet: the baseline has its {needed}, and judges the 7 days that follow them."
    return f"No alerts yet: the baseline is too short. It needs {needed}, and has {weeks}."


def shown(l: float | None) -> str:
    return "undefined" if l is None else signed(l, 3)


def span(low: float | None, high: float | None) -> str:
    return "" if low is None or high is None else f"{shown(low)} to {shown(high)}"


def with_interval(l: float | None, low: float | None, high: float | None) -> str:
    """
    >>> with_interval(0.25, 0.1, 0.3), with_interval(0.25, None, None)
    ('+0.250 (95% interval +0.100 to +0.300)', '+0.250')
    """
    return f"{shown(l)} (95% interval {span(low, high)})" if span(low, high) else shown(l)


def signed(value: float, digits: int = 2) -> str:
    return f"{value:+.{digits}f}"


def long_date(day: date) -> str:
    return f"{day.day} {day:%b} {day.year}"


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "week"), counted(1200, "week")
    ('1 week', '1,200 weeks')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(part: int, whole: int) -> str:
    """Never rounded to none or all.

    >>> [percent(part, 1000) for part in (0, 1, 500, 999, 1000)]
    ['0%', '<1%', '50%', '>99%', '100%']
    """
    if not whole:
        return "n/a"
    if 0 < 100 * part < whole:
        return "<1%"
    return ">99%" if 0 < 100 * (whole - part) < whole else f"{part / whole:.0%}"
