"""A format of JSON Lines: what a line must look like, and where its cells are."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import pyarrow as pa

from riftwatch.posts import Deletion


class Shape(NamedTuple):
    name: str
    marker: bytes  # in every such line; a quick way to pass over a shape
    decoder: Callable[[], Callable[[bytes], Any]]  # makes a function that raises DecodeError on other lines
    columns: Callable[[list[Any]], Mapping[str, pa.Array]] | None  # of a draft; None if the lines are notices
    deletions: Callable[[list[Any]], Iterable[Deletion]] = lambda _: ()  # that some notices ask for
