"""What a chart's colours mean."""

from collections.abc import Mapping

from riftwatch.charts.markup import Markup, element


def colour_key(colours: Mapping[str, str]) -> Markup:
    """`colours` are by label."""
    items = (
        element("li", element("span", class_="swatch", style=f"color: {colour}"), label)
        for label, colour in colours.items()
    )
    return element("ul", *items, class_="key")
