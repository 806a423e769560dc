"""Says in plain sentences what changed since the last night."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from riftwatch.present.findings.debate import Findings
from riftwatch.present.findings.phrases import counted, long_date, signed
from riftwatch.present.findings.readings import raised_alerts
from riftwatch.present.findings.side import SideFindings
from riftwatch.present.findings.tones import UsualTones
from riftwatch.results import Results
from riftwatch.store.nights import Night
from riftwatch_batch.nightly.request import PERIOD, STORE_VERSION
from riftwatch_batch.nightly.restatements import matters, restatements
from riftwatch_batch.report import Headline, Section


def changes(results: Results, sections: Sequence[Section], night: Night, last: Night | None) -> list[str]:
    sentences = [sentence for side in Findings(results).sides for sentence in _latest_period(side)]
    if last is None or last.settings != night.settings:
        opening = "This is the first nightly report" + (" under these settings." if last else ".")
        findings = [section.too_little or next(iter(section.sentences), None) for section in sections]
        return [opening, *sentences, *filter(None, findings)]
    before = {row["label"]: row["value"] for row in last.figures["headlines"]}
    headlines = [headline for section in sections for headline in section.headlines]
    moves = [move for h in headlines if h.label in before and (move := movement(h, before[h.label]))]
    return [
        _growth(night, last),
        *_other_methods(night, last),
        *_about_the_past(night, last),
        *_new_alerts(results, last),
        *sentences,
        *(moves or ["No main figure of the network or the cascades moved much."]),
    ]


def movement(headline: Headline, before: float | None) -> str | None:
    """Describe the change in a figure, or return None if it is too small to report.

    >>> movement(Headline("The core", 5), 3), movement(Headline("The core", 5), 5.1)
    ('The core rose from 3 to 5.', None)
    """
    label, now, spec = headline.label, headline.value, headline.number_format
    if before is None:
        return None if now is None else f"{label} is now {now:{spec}}."
    if now is None:
        return f"{label} was {before:{spec}} and is now undefined."
    if not matters(before, now) or format(now, spec) == format(before, spec):
        return None
    return f"{label} {'rose' if now > before else 'fell'} from {before:{spec}} to {now:{spec}}."


def _growth(night: Night, last: Night) -> str:
    report, added = f"the report of {long_date(last.finished_at)}", night.posts - last.posts
    if (night.since, night.until) != (last.since, last.until):
        return f"The period is not that of {report}: {counted(night.posts, 'post')} against {last.posts:,}."
    if added == 0:
        return f"The number of posts is the same as in {report}."
    return f"{counted(abs(added), 'post')} {'came in' if added > 0 else 'went'} since {report}."


def _about_the_past(night: Night, last: Night) -> list[str]:
    if night.stated is None or last.stated is None:
        return [
            "An earlier release wrote the last report, so we cannot tell which of its figures are restated."
        ]
    return list(restatements(night.stated, last.stated)) or [
        "No conclusion changed, and no earlier l or gap moved much."
    ]


def _other_methods(night: Night, last: Night) -> Iterator[str]:
    """Name the settings that changed, so that their effect is not read as a change in the debate."""
    differing = [
        name.lower()
        for name, value in night.provenance.items()
        if name not in (STORE_VERSION, PERIOD) and value != last.provenance.get(name)
    ]
    if differing:
        yield f"Figures may also move because these differ from that report’s: {', '.join(differing)}."


def _latest_period(side: SideFindings) -> Iterator[str]:
    if not side.reliable_l:
        return
    *earlier, (period, l) = side.reliable_l.items()
    sentence = f"For {side.name}, l was {signed(l)} in {side.name_of(period.day)}"
    if side.period != "all":
        sentence += f", the last complete {side.unit} with enough pairs"
    if notes := side.notes(period):
        sentence += f" ({notes})"
    if earlier:
        sentence += f", after {signed(earlier[-1][1])} in {side.name_of(earlier[-1][0].day)}"
    if tones := UsualTones.of([period.figures]):
        sentence += f". Its tone was {tones.figures}"
    yield f"{sentence}."


def _new_alerts(results: Results, last: Night) -> Iterator[str]:
    in_order = replace(results, alerts=results.alerts.sort_by("recorded_at"))
    for alert in raised_alerts(in_order)[last.alerts :]:
        yield f"New alert for {alert.side}: a {alert.title}, from {alert.days} ({alert.verdict})."
