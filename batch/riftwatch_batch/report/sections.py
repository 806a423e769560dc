"""What an analysis hands to the report. The report escapes its strings, so none is read as HTML."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from riftwatch.present.charts import Figure


@dataclass(frozen=True)
class Table:
    """Column names are the headings. Floats show three decimals, and nulls a dash."""

    title: str
    caption: str
    data: pa.Table
    narrow: bool = False  # as in `Figure`


@dataclass(frozen=True)
class Headline:
    """A number that the report compares with the night before: "{label} rose from 3 to 5"."""

    label: str  # the same each night, and fit to start a sentence: "The size of the largest cascade"
    value: float | None
    number_format: str = ",.0f"


@dataclass(frozen=True)
class Section:
    """A section of the report. It has no account names or post text, unless the user asked for names."""

    title: str
    sentences: Sequence[str] = ()  # the first one is the finding, which the report's opening repeats
    parts: Sequence[Figure | Table] = ()
    headlines: Sequence[Headline] = ()
    too_little: str | None = None  # why there is nothing to show, as a sentence
