"""Charts as inline SVG. They need no script, and a page that shows them includes `stylesheet()`."""

from riftwatch.charts.bars import Layer, stacked_bars
from riftwatch.charts.markup import Markup, element
from riftwatch.charts.polarization import l_axis, polarization_key, trailing_chart, weekly_chart
from riftwatch.charts.style import GREY, PALE_GREY, SLATE, side_colour, stylesheet

__all__ = [
    "GREY",
    "PALE_GREY",
    "SLATE",
    "Layer",
    "Markup",
    "element",
    "l_axis",
    "polarization_key",
    "side_colour",
    "stacked_bars",
    "stylesheet",
    "trailing_chart",
    "weekly_chart",
]
