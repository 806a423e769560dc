"""Steps that several table formats take on their cells."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.reading.cells import flags
from riftwatch.reading.formats.twitter_v1 import unescaped
from riftwatch.reading.relations import Columns

_TRUE = ["true", "t", "1", "1.0", "yes", "y", "wahr", "vrai", "verdadero"]  # spreadsheets translate it


def is_true(cells: pa.Array) -> pa.Array:
    return pc.is_in(pc.ascii_lower(pc.ascii_trim_whitespace(cells)), pa.array(_TRUE))


def as_tweets(cells: Columns) -> Columns:
    """For tools that keep the text as Twitter escaped it, and list the links in one cell."""
    columns = cells | {"text": unescaped(cells["text"])}
    if "links" in cells:
        columns["links"] = listed_links(cells["links"])
    return columns


def listed_links(cells: pa.Array) -> pa.Array:
    """Null where there are none, so that the text is searched.

    >>> cells = pa.array(['["http://a.ie", "http://b.ie"]', "http://a.ie|http://b.ie", "NA"])
    >>> listed_links(cells).to_pylist()
    [['http://a.ie', 'http://b.ie'], ['http://a.ie', 'http://b.ie'], None]
    """
    for separator in "\"'|":
        cells = pc.replace_substring(cells, separator, " ")
    pieces = pc.split_pattern(cells.fill_null(""), " ")
    is_link = flags(pc.starts_with(pieces.values, "http"))
    offsets = np.append(0, np.cumsum(is_link)).astype(np.int32)[pieces.offsets.to_numpy()]
    return pa.ListArray.from_arrays(
        offsets, pieces.values.filter(is_link), mask=pa.array(np.diff(offsets) == 0)
    )
