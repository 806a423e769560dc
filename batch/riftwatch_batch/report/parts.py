"""The kinds of table and figure that several analyses show."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from riftwatch.present.charts import Figure, Series, histogram, scatter
from riftwatch.support.array_types import Array
from riftwatch_batch.report.sections import Table


def table(title: str, caption: str, headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> Table:
    return Table(title, caption, pa.table(dict(zip(headings, zip(*rows, strict=True), strict=True))))


def curves(
    title: str, caption: str, series: Sequence[Series], x_title: str, y_title: str, log: bool = False
) -> Figure:
    return Figure(title, caption, scatter(title, series, x_title, y_title, log, log), narrow=True)


def tail(label: str, colour: str, numbers: Array, joined: bool = False) -> Series:
    """Give the share of the numbers that are at least each value: the complementary distribution."""
    values, counts = np.unique(numbers, return_counts=True)
    return Series(label, colour, values, counts[::-1].cumsum()[::-1] / len(numbers), joined=joined)


def bars(
    title: str,
    caption: str,
    edges: Array,
    counts: Array,
    titles: tuple[str, str],
    marker: float | None = None,
) -> Figure:
    mark = None if marker is None else (marker, f"observed {marker:.3f}")
    return Figure(title, caption, histogram(title, edges, counts, *titles, mark), narrow=True)
