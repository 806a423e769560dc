"""A side's usual tones, and whether their gap is warmth toward allies or coldness toward opponents."""

from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from riftwatch.method.affect.measures import Figures
from riftwatch.present.findings.phrases import signed, with_interval

LEGEND = (
    "Tone is the mean sentiment of what a side writes, from -1 to +1. The gap is its tone toward allies "
    "minus its tone toward opponents. l also compares the two, but it grows with the number of interactions. "
    "A gap or an l above 0 can be warmth toward allies as well as coldness toward opponents."
)
ACCOUNTS_ALONE = (
    "These intervals allow for which accounts took part, but not for the changes from week to week. Those of "
    "`riftwatch compare` and the top of the report allow for both, and are often wider. Quote those for the "
    "whole study."
)
MARK_AND_NOTICE = (
    "A marked {unit} has an l more than 1 standard deviation (SD) above the mean of the whole study. A "
    "hostile-week notice is an alert by the same rule, but against earlier weeks only, so the two can "
    "differ. Chance alone gives either about one time in six."
)


class Bounded(NamedTuple):
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float


class UsualTones(NamedTuple):
    """Means over the periods that have enough pairs. A tone needs no complete period.

    The same accounts speak in many periods, so their errors need not cancel. The ends of the intervals are
    therefore averaged too: the standard error of a mean is never more than the mean of the standard errors.
    """

    periods: int
    tone_in: Bounded
    tone_out: Bounded
    gap: Bounded

    @staticmethod
    def of(periods: Iterable[Figures]) -> "UsualTones | None":
        """Return None if no period has enough evidence."""
        columns = [f"{name}{end}" for name in UsualTones._fields[1:] for end in ("", "_low", "_high")]
        every = ([getattr(each, name) for name in columns] for each in periods if each.has_enough_pairs)
        if not (rows := [row for row in every if None not in row]):
            return None
        means = list(map(fmean, zip(*rows, strict=True)))
        return UsualTones(len(rows), Bounded(*means[:3]), Bounded(*means[3:6]), Bounded(*means[6:]))

    @property
    def is_gap_clear(self) -> bool:
        return not self.gap.low <= 0 <= self.gap.high

    @property
    def figures(self) -> str:
        return (
            f"{signed(self.tone_in.value, 3)} toward allies and {signed(self.tone_out.value, 3)} toward "
            f"opponents, a gap of {with_interval(*self.gap)}"
        )

    @property
    def meaning(self) -> str:
        """Say what the gap consists of, as far as the intervals allow."""
        _, allies, opponents, gap = self
        if gap.high < 0:
            return "The tone is warmer toward opponents than toward allies."
        if not self.is_gap_clear and self.periods > 1:
            return (
                "This cautious interval includes 0, so it does not show that the side treats the two "
                "differently. `riftwatch compare` pools all the data, and is more precise."
            )
        if not self.is_gap_clear:
            return "The interval includes 0, so we cannot tell whether it treats the two differently."
        if opponents.low > 0:
            return "The gap is warmth toward allies: the tone is friendly to opponents too, only less so."
        if allies.high < 0:
            return "The gap is coldness toward opponents: the tone is negative to allies too, only less so."
        if allies.low + opponents.low > 0:
            rest = (
                "is below neutral, which adds less"
                if opponents.high < 0
                else "cannot be distinguished from neutral"
            )
            return f"The gap is mostly warmth toward allies. The tone toward opponents {rest}."
        if allies.high + opponents.high < 0:
            return "The gap is mostly coldness toward opponents."
        if allies.low > 0 > opponents.high:
            return "The gap is both warmth toward allies and coldness toward opponents."
        return "We cannot tell how much of the gap is warmth toward allies, or coldness toward opponents."
