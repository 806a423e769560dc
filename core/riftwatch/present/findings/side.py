"""What the results say of one side."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from statistics import median

from riftwatch.method.affect.band import Band
from riftwatch.method.affect.measures import FEWEST_PAIRS
from riftwatch.method.alerts.rules import BASELINE_WEEKS_NEEDED, SURGE
from riftwatch.posts.periods import Period
from riftwatch.present.findings.phrases import counted, period_name, signed, span, unit_of
from riftwatch.present.findings.readings import RaisedAlert, Reading
from riftwatch.present.findings.tones import UsualTones

ENOUGH_PAIRS = f"{FEWEST_PAIRS} pairs across sides and {FEWEST_PAIRS} within"


@dataclass(frozen=True)
class SideFindings:
    name: str
    authors: int
    seed_accounts: int
    period: Period
    periods: Sequence[Reading]
    windows: Sequence[Reading]
    alerts: Sequence[RaisedAlert]
    baseline_weeks: int
    whole_band: Band | None = None  # the band of the whole debate, if these are only some periods

    @property
    def unit(self) -> str:
        return unit_of(self.period)

    def name_of(self, first_day: date) -> str:
        return period_name(first_day, self.period)

    @property
    def is_measured(self) -> bool:
        return any(period.l is not None for period in self.periods)

    @cached_property
    def reliable_l(self) -> dict[Reading, float]:
        """Give l in the complete periods with enough pairs. No other l makes a headline."""
        return {period: period.l for period in self.periods if period.is_reliable and period.l is not None}

    @cached_property
    def band(self) -> Band | None:
        return self.whole_band or Band.of(self.reliable_l.values())

    @cached_property
    def tones(self) -> UsualTones | None:
        return UsualTones.of(period.figures for period in self.periods)

    @property
    def hostile_periods(self) -> list[Reading]:
        return [period for period in self.periods if period.hostile]

    @property
    def surges(self) -> list[RaisedAlert]:
        return [alert for alert in self.alerts if alert.kind == SURGE]

    @property
    def alerts_sentence(self) -> str:
        if not self.alerts and (waiting := short_baseline(self.baseline_weeks)):
            return waiting
        surges, notices = self.surges, [alert for alert in self.alerts if alert.kind != SURGE]
        sentence = (
            f"Alerts: {counted(len(surges), 'surge')} and {counted(len(notices), 'hostile-week notice')}."
        )
        if tested := [notice for notice in notices if notice.change]:
            confirmed = sum(notice.is_confirmed for notice in tested)
            which = "" if len(tested) == len(notices) else " whose tone was tested"
            sentence += f" Tone confirms {confirmed:,} of {counted(len(tested), 'notice')}{which}."
        if surges:
            sentence += f" The latest surge was in the 7 days from {max(surges, key=lambda s: s.day).days}."
        return sentence

    @property
    def crossing_sentences(self) -> list[str]:
        """Compare the latest share of interactions across sides with the median. l does not show it.

        A period needs only enough pairs in total, because few pairs across sides is itself a finding.
        """
        complete = [period.figures for period in self.periods if period.complete]
        enough = [figures for figures in complete if figures.out_pairs + figures.in_pairs >= 2 * FEWEST_PAIRS]
        shares = [figures.cross_share for figures in enough if figures.cross_share is not None]
        if len(shares) < 2:
            return []
        usual = f"In the median {self.unit} {median(shares):.0%} of its interactions crossed sides"
        latest = f"; in the latest complete one, {shares[-1]:.0%}" if enough[-1] is complete[-1] else ""
        return [f"{usual}{latest}."]

    def notes(self, period: Reading) -> str:
        """What a table says beside the period's figures."""
        notes = {
            f"marked: {period.change}": period.hostile,
            "surge": self.period == "week" and any(surge.week == period.day for surge in self.surges),
            "partial": not period.complete,
            "few pairs": period.has_few_pairs,
        }
        return ", ".join(note for note, applies in notes.items() if applies)

    @property
    def sentences(self) -> list[str]:
        return [sentence for paragraph in self.paragraphs for sentence in paragraph]

    @property
    def paragraphs(self) -> list[list[str]]:
        """The findings on this side. They are shown after its name, and do not repeat it."""
        if not self.is_measured:
            return [[f"No week could be measured. {self.why_unmeasured}"]]
        if not any(period.figures.has_enough_pairs for period in self.periods):
            lacking = "All the data together does not have" if self.period == "all" else f"No {self.unit} has"
            return [[f"{lacking} {ENOUGH_PAIRS}, so we cannot tell how this side treats its opponents."]]
        on_l = [*self.l_sentences, *self._cautions(), *self.crossing_sentences]
        return [self.tone_sentences, on_l] if self.tones else [on_l]

    @property
    def tone_sentences(self) -> list[str]:
        if not (tones := self.tones):
            return []
        opening = "Its tone was"
        if len(self.periods) > 1:
            verb = "averaged" if tones.periods > 1 else "was"
            opening = f"Over {counted(tones.periods, self.unit)} with enough pairs, its tone {verb}"
        return [f"{opening} {tones.figures}.", tones.meaning]

    @property
    def l_sentences(self) -> list[str]:
        l, unit = self.reliable_l, self.unit
        if not l:
            return [f"No complete {unit} has an l that rests on enough pairs, so there is no mean l."]
        peak = max(l, key=l.__getitem__)
        at_peak = f"{signed(l[peak])} in {self.name_of(peak.day)}"
        low, high = peak.figures.l_low, peak.figures.l_high
        if low is not None and high is not None:
            doubt = ", which cannot be distinguished from 0" if low <= 0 <= high else ""
            at_peak += f" (95% interval {span(low, high)}){doubt}"
        if (band := Band.of(l.values())) is None:
            opening = f"One complete {unit} has enough pairs: " if len(self.periods) > 1 else ""
            return [f"{opening}l was {at_peak}."]
        return [
            f"Over {len(l):,} complete {unit}s, l averaged {signed(band.mean)} (SD {band.sd:.2f}) "
            f"and peaked at {at_peak}.",
            self._hostile_sentence(),
        ]

    def _hostile_sentence(self) -> str:
        changes = Counter(period.change for period in self.hostile_periods)
        if not changes:
            return f"No {self.unit} is marked: l never passed the mean + 1 SD."
        kinds = (
            f"{change} in {n:,}" if len(changes) > 1 else str(change) for change, n in changes.most_common()
        )
        passed = f"It passed the mean + 1 SD in {counted(changes.total(), f'marked {self.unit}')}"
        return f"{passed}. Compared with the other {self.unit}s: {', '.join(kinds)}."

    def _cautions(self) -> Iterator[str]:
        if thin := sum(period.has_few_pairs for period in self.periods):
            how_many = counted(thin, self.unit)
            yield f"This leaves out {how_many} with fewer than {FEWEST_PAIRS} pairs across sides or within."
        if undefined := sum(period.l is None for period in self.periods):
            yield f"In {counted(undefined, self.unit)} l is undefined."

    @property
    def why_unmeasured(self) -> str:
        if not self.seed_accounts:
            return "Its seeds match no account."
        if not self.authors:
            return "No account that posted was placed on this side."
        periods = [period.figures for period in self.periods]
        if not any(each.out_pairs for each in periods):
            return "It said nothing with sentiment to an account on another side."
        if not any(each.in_pairs for each in periods):
            return "Its accounts said nothing with sentiment to each other."
        if not any(each.out_pairs and each.in_pairs for each in periods):
            return f"It never spoke to its own side and to another in the same {self.unit}."
        return f"In each {self.unit} it wrote only positively or only negatively. The sign of l needs both."


def short_baseline(weeks: int) -> str | None:
    """Say why a baseline of this many weeks is too short for alerts, or return None."""
    if weeks > BASELINE_WEEKS_NEEDED:
        return None
    needed = f"{BASELINE_WEEKS_NEEDED} complete weeks with {FEWEST_PAIRS} pairs each across sides and within"
    if weeks == BASELINE_WEEKS_NEEDED:
        return f"No alerts yet: the baseline has its {needed}, and judges the 7 days that follow them."
    return f"No alerts yet: the baseline is too short. It needs {needed}, and has {weeks}."
