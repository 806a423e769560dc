"""The lines, dots and shading of the charts over time. Where a value is undefined, the line breaks."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import groupby

from riftwatch.posts.days import WEEK_DAYS
from riftwatch.posts.periods import Period
from riftwatch.present.charts.axes import TimeAxis, ValueAxis
from riftwatch.present.charts.chart import Key, Panel
from riftwatch.present.charts.markup import Markup, element
from riftwatch.present.charts.plot import Plot, in_path
from riftwatch.present.findings.readings import Reading

_SLOT_DAYS = {"day": 1, "week": WEEK_DAYS, "month": 30, "quarter": 91, "all": 1}
_CROWDED = 150  # values along the x axis

DOT = element("circle", class_="dot", cx=11, cy=8, r=3.5)
RING = element("circle", class_="above", cx=11, cy=8, r=7)
_ARROWHEAD = element("path", class_="beyond", d="M7,10l4,-5l4,5")
WHISKER = element("line", class_="whisker", x1=11, x2=11, y1=1, y2=15)


def line_sample(kind: str) -> Markup:
    return element("line", class_=kind, x1=0, x2=22, y1=8, y2=8)


def shade_sample(kind: str) -> Markup:
    return element("rect", class_=kind, x=3, width=16, height=16)


def key_in_use(key: Key, panels: Sequence[Panel]) -> Key:
    """Add the arrowhead to a key, and keep the entries whose kinds of mark are drawn."""

    def kinds(marks: Iterable[Markup]) -> set[str]:
        return set(re.findall('class="(.*?)"', "".join(marks)))

    drawn = kinds(mark for panel in panels for mark in panel.marks)
    entries = {**key, "goes on beyond the frame": [_ARROWHEAD]}
    return {meaning: marks for meaning, marks in entries.items() if kinds(marks) <= drawn}


def plot_of(days: Sequence[date], period: Period, axis: ValueAxis, height: int) -> Plot:
    return Plot(TimeAxis(days[0], days[-1], _SLOT_DAYS[period]), axis, height)


def partial_columns(plot: Plot, readings: Sequence[Reading]) -> Iterator[Markup]:
    for complete, run in groupby(readings, key=lambda reading: reading.complete):
        if not complete:
            days = [reading.day for reading in run]
            yield plot.column(days[0], days[-1], "partial")


def whisker(plot: Plot, day: date, low: float | None, high: float | None) -> Iterator[Markup]:
    if low is not None and high is not None:
        x = f"{plot.x(day)}%"
        yield element("line", class_="whisker", x1=x, x2=x, y1=plot.y(low), y2=plot.y(high))


def arrowheads(plot: Plot, day: date, values: Iterable[float | None]) -> Iterator[Markup]:
    """Mark each edge of the frame that one of the values lies beyond."""
    for edge in sorted({plot.y(value) for value in values if value is not None and not plot.holds(value)}):
        head = element("path", class_="beyond", d="M-4,-1l4,5l4,-5" if edge else "M-4,1l4,-5l4,5")
        yield element("svg", head, x=f"{plot.x(day)}%", y=edge, overflow="visible")


def line(plot: Plot, by_day: Mapping[date, float | None], kind: str = "line") -> Markup:
    """The line also breaks at a value beyond the frame."""
    points = (
        f"{in_path(plot.x(day))},{plot.y(value)}" if value is not None and plot.holds(value) else None
        for day, value in by_day.items()
    )
    runs = (" ".join(filter(None, run)) for defined, run in groupby(points, key=bool) if defined)
    path = "".join(f"M{run}h0" for run in runs)  # h0 makes a lone point show as a dot
    return plot.full_width(element("path", class_=kind, d=path)) if path else Markup()


def finer_if_crowded(marks: Iterable[Markup], count: int) -> list[Markup]:
    """Use finer strokes where a chart has very many values."""
    return [element("g", *marks, class_="crowded")] if count > _CROWDED else list(marks)


def dot(
    plot: Plot, day: date, value: float, count: int, kind: str = "dot", ringed: bool = False
) -> Iterator[Markup]:
    """Draw one of `count` dots, unless it lies beyond the frame."""
    if plot.holds(value):
        x, y = f"{plot.x(day)}%", plot.y(value)
        radius = 3.5 if count <= 40 else 2.5 if count <= _CROWDED else 1.5
        yield element("circle", class_=kind, cx=x, cy=y, r=radius)
        if ringed:
            yield element("circle", class_="above", cx=x, cy=y, r=2 * radius + 0.5)
