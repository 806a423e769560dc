"""What the charts of l, the tones and the gap share: a panel for each side, over time."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import median
from typing import Any

import pyarrow as pa

from riftwatch.posts.periods import Period
from riftwatch.present.charts.chart import Chart, Key, Panel, Stop
from riftwatch.present.charts.marks import finer_if_crowded, key_in_use, plot_of
from riftwatch.present.charts.markup import Markup
from riftwatch.present.charts.plot import Plot
from riftwatch.present.charts.scales import Estimate, extent, side_axes
from riftwatch.present.charts.style import side_colour
from riftwatch.present.findings.readings import Reading

Row = dict[str, Any]
_OWN_SCALE = "on a scale of its own, because this side is small and varies more"
_ENDS = ("", "_low", "_high")


@dataclass(frozen=True)
class SideSeries:
    """What one side adds to a chart."""

    name: str
    readings: Sequence[Reading]
    rows: Sequence[Row]  # what is drawn
    in_frame: Sequence[Estimate]  # what the axis must hold; anything else may lie beyond it
    draw: Callable[[Plot], Iterable[Markup]]
    texts: Mapping[date, str]  # the values of each day, in words
    why_empty: str
    note: str = ""


def chart_by_side(
    title: str, sides: Sequence[SideSeries], period: Period, y_title: str, key: Key, height: int
) -> Chart:
    drawn = [side for side in sides if side.rows]
    pairs = {side.name: _usual_pairs(side.readings) for side in drawn}
    axes = side_axes({side.name: extent(side.in_frame) for side in drawn}, pairs)
    panels = []
    for number, side in enumerate(sides):
        if not side.rows:
            panels.append(Panel(heading=side.name, note=side.why_empty, colour=side_colour(number)))
            continue
        plot = plot_of([reading.day for reading in side.readings], period, axes[side.name], height)
        is_apart = axes[side.name] != axes[max(pairs, key=pairs.__getitem__)]
        notes = [side.note, _OWN_SCALE if is_apart else ""]
        panel = plot.draw(
            f"{title} for {side.name}",
            finer_if_crowded(side.draw(plot), len(side.rows)),
            stops=[Stop(plot.x(day), None, text, day) for day, text in side.texts.items()],
            heading=side.name,
            note="; ".join(filter(None, notes)),
            colour=side_colour(number),
            y_title=y_title,
            selects={"period": period, "side": side.name},
        )
        panels.append(panel)
    data = pa.Table.from_pylist([{"side": side.name, **row} for side in drawn for row in side.rows])
    return Chart(panels, data, key_in_use(key, panels))


def estimate(reading: Reading, name: str) -> Estimate:
    """One of the reading's figures, which must be defined, with its interval."""
    return Estimate(*(getattr(reading.figures, name + end) for end in _ENDS))


def row_of(reading: Reading, names: Iterable[str]) -> Row:
    """Some of the reading's figures with their intervals, under the names that exports give them."""
    columns = (name + end for name in names for end in _ENDS)
    return {"period": reading.day, **{column: getattr(reading.figures, column) for column in columns}}


def _usual_pairs(readings: Sequence[Reading]) -> float:
    return median(min(reading.figures.out_pairs, reading.figures.in_pairs) for reading in readings)
