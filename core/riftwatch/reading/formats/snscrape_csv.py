"""The table that most users of snscrape save. Each adds columns of their own, which go by the usual names."""

from dataclasses import replace

from riftwatch.reading.formats import plain
from riftwatch.reading.formats.refining import as_tweets

LAYOUT = replace(
    plain.LAYOUT,
    name="snscrape",
    signature=("Datetime", "Tweet Id", "Text", "Username"),
    refine=lambda cells: as_tweets(plain.refine(cells)),
)
