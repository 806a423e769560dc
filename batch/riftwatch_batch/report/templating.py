"""Jinja with the filters that sections need."""

import math

import pyarrow as pa
from jinja2 import Template

from riftwatch.present.charts import Markup, element, slug
from riftwatch.present.findings.phrases import long_date
from riftwatch.present.pages import page_environment
from riftwatch.support.csv_writer import csv_bytes
from riftwatch_batch.report.outline import folded, headings


def template(name: str, figure_source: str) -> Template:
    environment = page_environment(__package__)
    environment.filters.update(slug=slug, csv=csv_bytes, long_date=long_date, table=_table)
    environment.filters.update(folded=folded, headings=headings)
    environment.globals.update(privacy=_privacy, offers_downloads=True, figure_source=figure_source)
    return environment.get_template(name)


def _table(data: pa.Table) -> Markup:
    kinds = ["words" if pa.types.is_string(field.type) else "" for field in data.schema]

    def row(tag: str, cells: list[object]) -> Markup:
        pairs = zip(cells, kinds, strict=True)
        return element("tr", *(element(tag, _spelled(cell), class_=kind) for cell, kind in pairs))

    rows = (row("td", list(cells.values())) for cells in data.to_pylist())
    return element("table", element("thead", row("th", data.column_names)), *rows)


def _spelled(cell: object) -> str:
    """Format one cell of a table.

    >>> [_spelled(cell) for cell in (1234, 0.5, 1234.0, -0.0001, True, None, math.nan)]
    ['1,234', '0.500', '1,234', '0.000', 'yes', '–', '–']
    """
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, int | float) and math.isfinite(cell):
        return f"{cell:,.0f}" if isinstance(cell, int) or abs(cell) >= 1000 else f"{cell:z.3f}"
    return "–" if cell is None or isinstance(cell, float) else str(cell)


def _privacy(names: bool) -> str:
    return f"this page {'may hold account names and' if names else 'holds no account names and no'} post text"
