"""Names the hashtags and words that stand out in some days of a side."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from riftwatch.analysis.explain.explanation import require_side
from riftwatch.analysis.explain.ranking import FigureName
from riftwatch.analysis.stop_words import STOP_WORDS
from riftwatch.analysis.subjects import uses
from riftwatch.analysis.subjects.account_names import AccountNames
from riftwatch.analysis.subjects.distinctive import FEWEST_ACCOUNTS, distinctive_terms
from riftwatch.analysis.subjects.samples import Days, Sample, Sampler
from riftwatch.errors import RiftwatchError
from riftwatch.posts.days import WEEK_DAYS
from riftwatch.store import Store
from riftwatch.store.log import Snapshot
from riftwatch.support.arrays import distinct, flags, integers

MOST_LISTED = 8  # hashtags, and as many words
_MOST_CANDIDATES = 150  # the strongest terms, before names and stop words are left out


class Term(NamedTuple):
    text: str  # in lower case; a hashtag has its #
    accounts: int  # that used it in the days
    ratio: float  # how many times as common it was as around them


@dataclass(frozen=True)
class Subjects:
    """What some days were about, as `subjects.html` shows it. It has no account names or text of posts."""

    days: Days
    hashtags: list[Term]  # strongest first
    words: list[Term]
    accounts: int  # of the side, that wrote a post of their own in the days
    accounts_around: int
    is_sampled: bool  # then every count is that of the sample
    command: str
    fewest_accounts: int = FEWEST_ACCOUNTS


def subjects_of(store: Store, side: str, first_day: date, last_day: date, by: FigureName = "gap") -> Subjects:
    """Say what a side's days were about. Only the log's files that hold those or nearby days are read."""
    require_side(store.settings.debate, side)
    if first_day > last_day:
        raise RiftwatchError(f"the first day, {first_day}, is after the last, {last_day}")
    days = Days(side, first_day, last_day, by)
    return subjects_of_each(store, [days])[days]


def subjects_of_each(store: Store, wanted: Sequence[Days]) -> dict[Days, Subjects]:
    """Answer several questions in one pass, with the sides of the published `accounts`."""
    if not wanted:
        return {}
    snapshot = store.log.snapshot()
    finder = SubjectFinder(store, snapshot, store.derived.table("accounts"), wanted)
    finder.sampler.read(store.view(snapshot))
    return {days: finder.found[days] for days in wanted}


class SubjectFinder:
    """Fills `found` as its `sampler` is given posts."""

    def __init__(self, store: Store, snapshot: Snapshot, accounts: pa.Table, wanted: Sequence[Days]) -> None:
        self._folder = store.folder
        self._names = AccountNames(accounts["account"], store.settings, snapshot.tombstones)
        self.sampler = Sampler(accounts, wanted, self._find)
        self.found: dict[Days, Subjects] = {}

    def _find(self, sample: Sample) -> None:
        terms = _terms(sample.posts)
        private = self._names.among([term.text for term in terms])
        terms = [term for term in terms if term.text not in private]
        inside, writers = flags(sample.posts["inside"]), integers(sample.posts["account"])
        self.found[sample.days] = Subjects(
            sample.days,
            hashtags=[term for term in terms if term.text.startswith("#")][:MOST_LISTED],
            words=[term for term in terms if not term.text.startswith("#")][:MOST_LISTED],
            accounts=len(distinct(writers[inside])),
            accounts_around=len(distinct(writers[~inside])),
            is_sampled=sample.is_cut,
            command=explain_command(self._folder, sample.days),
        )


def explain_command(store: Path, days: Days) -> str:
    """Write the command for a POSIX shell. A page may be published, so it does not name the home folder.

    >>> print(explain_command(Path("my store"), Days("a;b", date(2021, 3, 1), date(2021, 3, 7))))
    riftwatch explain --store 'my store' --side 'a;b' --until 2021-03-07
    """
    folder, home = shlex.quote(str(store)), Path(os.environ.get("HOME", "/"))
    if home.name and store.is_relative_to(home):
        folder = f"~/{shlex.quote(str(store.relative_to(home)))}"
    options = ["--side", days.side]
    if len(days.own) != WEEK_DAYS:
        options += ["--since", str(days.first_day)]
    options += ["--until", str(days.last_day), *(["--by", days.by] if days.by != "gap" else [])]
    return f"riftwatch explain --store {folder} {shlex.join(options)}"


def _terms(posts: pa.Table) -> list[Term]:
    used = uses.Uses(posts)
    writers, inside = integers(posts["account"])[used.posts], flags(posts["inside"])[used.posts]
    found = distinctive_terms(used.terms, writers, inside)[:_MOST_CANDIDATES]
    terms = [Term(used.spelling(term), accounts, ratio) for term, accounts, ratio in found]
    return [term for term in terms if _is_content_word(term.text)]


def _is_content_word(term: str) -> bool:
    """Refuse stop words, single letters, and numbers, which may be ids or telephone numbers."""
    is_letter = len(term) == 1 and term.isascii()
    return not (is_letter or term.isdigit() or term.replace("’", "'") in STOP_WORDS)
