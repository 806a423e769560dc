"""A chart: its panels, its key, and the numbers that it draws. The function that draws it makes all three."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

import pyarrow as pa

from riftwatch.present.charts.markup import Markup, element

Key = Mapping[str, Sequence[Markup]]  # each meaning with its marks, in a box of 22 by 16 pixels


class Stop(NamedTuple):
    """A place that shows a tooltip. Without `x` it is a whole row, and without `y` a whole column."""

    x: float | None  # per cent
    y: float | None  # pixels
    text: str
    day: date | None = None


@dataclass(frozen=True)
class Panel:
    """One plot. A panel without marks has only its heading, and a note that says why."""

    description: str = ""  # for screen readers
    marks: Sequence[Markup] = ()
    height: int = 0
    stops: Sequence[Stop] = ()
    heading: str = ""
    note: str = ""
    colour: str | None = None
    x_title: str = ""
    y_title: str = ""
    view_box: str | None = None  # a drawing has one, and is scaled as a whole
    selects: Mapping[str, str] = field(default_factory=dict)  # the `period` and `side` of the stops' days

    def plot(self, **placing: str | float) -> Markup:
        scale = {"viewBox": self.view_box} if self.view_box else {}
        colour = {"color": self.colour} if self.colour else {}
        return element("svg", *self.marks, height=self.height, **scale, **colour, **placing)

    def on_page(self) -> Markup:
        """The plot as one tab stop, with what readout.js needs."""
        attributes: dict[str, str | float] = {"role": "img"}
        if self.stops:
            stops = json.dumps(self.stops, default=date.isoformat, ensure_ascii=False, separators=(",", ":"))
            attributes = {"role": "application", "aria_roledescription": "chart", "tabindex": 0}
            attributes |= {
                "data_stops": stops,
                **{f"data_{name}": value for name, value in self.selects.items()},
            }
        kind, size = ("chart drawing", f"max-height: {self.height}px") if self.view_box else ("chart", "")
        plot = self.plot(aria_hidden="true", style=size)
        return element("div", plot, class_=kind, aria_label=self.description, **attributes)


@dataclass(frozen=True)
class Chart:
    panels: Sequence[Panel]
    data: pa.Table  # exactly what is drawn
    key: Key = field(default_factory=dict)


def colour_key(colours: Mapping[str, str]) -> Key:
    """Make a key from a mapping of labels to colours."""
    box = {"x": 6, "y": 3, "width": 11, "height": 11, "rx": 2}
    return {label: [element("rect", fill=colour, **box)] for label, colour in colours.items()}
