"""The periods that the report marks, and what each was about."""

from collections import defaultdict
from typing import NamedTuple

from riftwatch.analysis.subjects import Days, Subjects, subjects_of_each
from riftwatch.posts.days import from_date, to_date
from riftwatch.posts.periods import periods_between
from riftwatch.present.findings.debate import Findings
from riftwatch.results import Results
from riftwatch.store import Store


class MarkedPeriod(NamedTuple):
    reasons: list[str]  # why it is marked
    subjects: Subjects


def marked_periods(store: Store, results: Results) -> list[MarkedPeriod]:
    reasons = marked_days(results)
    found = subjects_of_each(store, list(reasons))
    return [MarkedPeriod(why, found[days]) for days, why in reasons.items()]


def marked_days(results: Results) -> dict[Days, list[str]]:
    """List each side's surges and periods of high l, oldest first, with the reasons why each is marked."""
    reasons: dict[Days, list[str]] = defaultdict(list)
    for side in Findings(results).sides:
        for surge in side.surges:
            reasons[Days(side.name, surge.first_day, surge.day)].append(f"Surge: {surge.verdict}.")
        for period in side.hostile_periods:
            [span] = periods_between(from_date(period.day), from_date(period.day), side.period)
            days = Days(side.name, period.day, to_date(span[-1]))
            reasons[days if days in reasons else days._replace(by="l")].append(
                f"Marked for its high l. Compared with the other {side.unit}s: {period.change}."
            )
    return {days: reasons[days] for days in sorted(reasons, key=lambda days: days.first_day)}
