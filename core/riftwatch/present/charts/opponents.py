"""The main chart of an answer: every side's tone toward its opponents, in one plot."""

from collections.abc import Sequence
from datetime import date

import pyarrow as pa

from riftwatch.present.charts import marks
from riftwatch.present.charts.axes import ValueAxis
from riftwatch.present.charts.by_side import estimate
from riftwatch.present.charts.chart import Chart, Stop, colour_key
from riftwatch.present.charts.figure import Figure
from riftwatch.present.charts.markup import element
from riftwatch.present.charts.scales import Estimate, extent
from riftwatch.present.charts.single_period import single_period_figure
from riftwatch.present.charts.style import side_colour
from riftwatch.present.charts.tones import tone_marks, with_tones
from riftwatch.present.findings.phrases import with_interval
from riftwatch.present.findings.side import SideFindings

_TITLE, _NAME = "Tone toward opponents", "tone-toward-opponents"
_COLUMNS = "tone_out", "tone_out_low", "tone_out_high"


def opponents_figure(sides: Sequence[SideFindings]) -> Figure | None:
    """Return None if no period has enough pairs."""
    drawn = [with_tones(side) for side in sides]
    if not any(drawn):
        return None
    if max(map(len, drawn)) == 1:
        return single_period_figure(_TITLE, _NAME, sides, drawn, {"tone_out": "toward opponents"})
    tones = {
        side.name: {reading.day: estimate(reading, "tone_out") for reading in readings}
        for side, readings in zip(sides, drawn, strict=True)
    }
    colours = {name: side_colour(number) for number, name in enumerate(tones) if tones[name]}
    every = [each for of_side in tones.values() for each in of_side.values()]
    days, unit = [reading.day for reading in sides[0].periods], sides[0].unit
    plot = marks.plot_of(days, sides[0].period, ValueAxis.covering(extent(every), 0.01), height=190)
    title = f"{_TITLE} by {unit}"
    panel = plot.draw(
        title,
        marks.finer_if_crowded(
            (element("g", *tone_marks(plot, days, tones[name]), color=colours[name]) for name in colours),
            len(days),
        ),
        stops=[Stop(plot.x(day), None, _values(sides[0].name_of(day), day, tones), day) for day in days],
        y_title="Tone: lower is more hostile",
    )
    rows = [
        {"side": name, "period": day, **dict(zip(_COLUMNS, each, strict=True))}
        for name, of_side in tones.items()
        for day, each in of_side.items()
    ]
    key = marks.key_in_use({**colour_key(colours), "95% interval": [marks.WHISKER]}, [panel])
    caption = f"A {unit} with too little data is left out." if len(rows) < len(days) * len(sides) else ""
    return Figure(title, caption, Chart([panel], pa.Table.from_pylist(rows), key), name=_NAME)


def _values(period: str, day: date, tones: dict[str, dict[date, Estimate]]) -> str:
    values = (
        f"\n{name} {with_interval(*of_side[day]) if day in of_side else 'has too few pairs'}"
        for name, of_side in tones.items()
    )
    return f"In {period}:{''.join(values)}"
