"""The frame that every chart is drawn in.

Horizontal positions are percentages and vertical ones pixels. So a chart fills any width, from a phone to a
printed page, while its text and dots keep their size. Paths cannot use percentages: they are drawn at the
width of a saved figure, and stretched on a page.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Any

from riftwatch.present.charts.axes import Axis, TimeAxis
from riftwatch.present.charts.chart import Panel
from riftwatch.present.charts.markup import Markup, element

PLOT_WIDTH = 640  # pixels, in a saved figure
# charts.css hides each class of label in one range of widths. These are the least widths of those ranges.
_LEAST_WIDTHS = {"wide-only": 210, "not-medium": 400}
_LETTER_WIDTH, _SPACE_WIDTH = 7, 8  # pixels


@dataclass(frozen=True)
class ChartFrame:
    x_axis: Axis
    y_axis: Axis
    height: int

    def x(self, value: Any) -> float:
        return round(100 * self.x_axis.position(value), 3)

    def y(self, value: float) -> float:
        """A value beyond the frame lies on its edge."""
        return round(self.height * (1 - min(max(self.y_axis.position(value), 0), 1)), 1)

    def holds(self, value: float) -> bool:
        return -1e-9 <= self.y_axis.position(value) <= 1 + 1e-9

    def rule(self, value: float, kind: str) -> Markup:
        return element("line", class_=kind, x1=0, x2="100%", y1=self.y(value), y2=self.y(value))

    def full_width(self, *paths: Markup) -> Markup:
        box = f"0 0 {PLOT_WIDTH} {self.height}"
        size: dict[str, str | int] = {"width": "100%", "height": self.height, "overflow": "visible"}
        return element("svg", *paths, viewBox=box, preserveAspectRatio="none", **size)

    def draw(self, description: str, marks: Iterable[Markup], **details: Any) -> Panel:
        """Put the marks over the axes. `details` are the panel's other fields."""
        return Panel(
            description, [*self._draw_y_axis(), *self._draw_x_axis(), *marks], self.height, **details
        )

    def _draw_y_axis(self) -> Iterator[Markup]:
        for value, label in self.y_axis.ticks().items():
            yield self.rule(value, "grid" if value else "zero")
            yield element("text", label, x=-8, y=self.y(value) + 4, text_anchor="end")

    def _draw_x_axis(self) -> Iterator[Markup]:
        ticks = self.x_axis.ticks()
        room = min((right - left for left, right in pairwise(map(self.x_axis.position, ticks))), default=1)
        needed = _LETTER_WIDTH * max(map(len, ticks.values()), default=0) + _SPACE_WIDTH
        steps = {kind: math.ceil(needed / (room * width)) for kind, width in _LEAST_WIDTHS.items()}
        first = -list(ticks).index(0) if 0 in ticks else 0  # 0 always keeps its label
        for number, (value, label) in enumerate(ticks.items(), first):
            x = f"{self.x(value)}%"
            kind = " ".join(["date", *(kind for kind, step in steps.items() if number % step)])
            yield element("line", class_="tick", x1=x, x2=x, y1=self.height, y2=self.height + 5)
            yield element("text", label, class_=kind, x=x, y=self.height + 19, text_anchor="middle")


@dataclass(frozen=True)
class Plot(ChartFrame):
    """A frame whose x axis is time."""

    x_axis: TimeAxis

    def x(self, value: date, slots: float = 0) -> float:
        """The middle of the day's slot, or so many slots to the right of it."""
        return round(100 * (self.x_axis.position(value) + slots * self.x_axis.slot_width), 3)

    def column(self, first: date, last: date, kind: str) -> Markup:
        left, right = self.x(first, -0.5), self.x(last, 0.5)
        size = {"x": f"{left}%", "width": f"{right - left:.3f}%", "height": str(self.height)}
        return element("rect", class_=kind, **size)


def in_path(x: float) -> float:
    """Convert a percentage to the units of `full_width`."""
    return round(x * PLOT_WIDTH / 100, 2)
