"""Each side's gap and l over the 7 days that end with each day, and the surges that they raised."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date

from riftwatch.method.affect.measures import FEWEST_PAIRS
from riftwatch.present.charts import marks
from riftwatch.present.charts.by_side import SideSeries, chart_by_side
from riftwatch.present.charts.chart import Key
from riftwatch.present.charts.figure import Figure
from riftwatch.present.charts.markup import Markup
from riftwatch.present.charts.plot import Plot
from riftwatch.present.charts.scales import Estimate
from riftwatch.present.findings.phrases import long_date, shown
from riftwatch.present.findings.readings import Reading
from riftwatch.present.findings.side import SideFindings

_LEFT_OUT = f"Days are left out whose 7 days have fewer than {FEWEST_PAIRS} pairs across sides, or within."
_TOO_FEW = "No run of 7 days has enough pairs."


def trailing_gap_figure(sides: Sequence[SideFindings]) -> Figure:
    key = {"gap": [marks.line_sample("line")], "threshold of a surge": [marks.line_sample("line threshold")]}
    return _figure("The gap", "trailing-gap", "Gap", key, sides, _gap_series)


def trailing_l_figure(sides: Sequence[SideFindings]) -> Figure:
    key = {
        "l": [marks.line_sample("line")],
        "not all 7 days are in the data": [marks.shade_sample("partial")],
    }
    return _figure("l", "trailing-l", "Polarization l", key, sides, _l_series)


def _figure(
    subject: str,
    name: str,
    y_title: str,
    key: Key,
    sides: Sequence[SideFindings],
    series_of: Callable[[SideFindings, Sequence[Reading]], SideSeries],
) -> Figure:
    """The axis begins with the first day that has something to show, however long the quiet time before."""
    first = min(
        (w.day for side in sides for w in side.windows if w.figures.has_enough_pairs), default=date.max
    )
    series = [series_of(side, [w for w in side.windows if w.day >= first]) for side in sides]
    title = f"{subject} over the trailing 7 days"
    key = {**key, "7 days that raised a surge": [marks.shade_sample("surge")]}
    return Figure(title, _LEFT_OUT, chart_by_side(title, series, "day", y_title, key, 120), name=name)


def _gap_series(side: SideFindings, windows: Sequence[Reading]) -> SideSeries:
    gaps = {w.day: w.figures.gap if w.figures.has_enough_pairs else None for w in windows}
    thresholds = {w.day: None if gaps[w.day] is None else w.surge_threshold for w in windows}

    def draw(plot: Plot) -> list[Markup]:
        lines = marks.line(plot, thresholds, "line threshold"), marks.line(plot, gaps)
        return [*_surge_columns(plot, side), *lines]

    rows = [
        {"day": day, "gap": gap, "surge_threshold": thresholds[day], "in_surge": _in_surge(side, day)}
        for day, gap in gaps.items()
        if gap is not None
    ]
    in_frame = [Estimate(value) for value in (*gaps.values(), *thresholds.values()) if value is not None]
    texts = {w.day: _text(w, _gap_and_threshold(gaps[w.day], thresholds[w.day])) for w in windows}
    return SideSeries(side.name, windows, rows, in_frame, draw, texts, _TOO_FEW)


def _gap_and_threshold(gap: float | None, threshold: float | None) -> str:
    return f"gap {shown(gap)}" if threshold is None else f"gap {shown(gap)}, threshold {shown(threshold)}"


def _l_series(side: SideFindings, windows: Sequence[Reading]) -> SideSeries:
    values = {w.day: w.l if w.figures.has_enough_pairs else None for w in windows}

    def draw(plot: Plot) -> list[Markup]:
        return [*marks.partial_columns(plot, windows), *_surge_columns(plot, side), marks.line(plot, values)]

    rows = [
        {"day": w.day, "l": w.l, "partial": not w.complete, "in_surge": _in_surge(side, w.day)}
        for w in windows
        if values[w.day] is not None
    ]
    in_frame = [Estimate(l) for l in values.values() if l is not None]
    texts = {w.day: _text(w, f"l {shown(w.l)}{'' if w.complete else ', partial'}") for w in windows}
    return SideSeries(side.name, windows, rows, in_frame, draw, texts, _TOO_FEW)


def _text(window: Reading, values: str) -> str:
    return (
        f"7 days to {long_date(window.day)}: {values if window.figures.has_enough_pairs else 'too few pairs'}"
    )


def _in_surge(side: SideFindings, day: date) -> bool:
    return any(surge.first_day <= day <= surge.day for surge in side.surges)


def _surge_columns(plot: Plot, side: SideFindings) -> Iterator[Markup]:
    for surge in side.surges:
        first, last = max(surge.first_day, plot.x_axis.first), min(surge.day, plot.x_axis.last)
        if first <= last:
            yield plot.column(first, last, "surge")
