"""Cascades: how each piece of content spread, inferred as by Pena et al. See docs/nightly.md."""

from typing import NamedTuple

import pyarrow as pa

from riftwatch_batch.cascades.contacts import followed, mentioned
from riftwatch_batch.cascades.followers import FollowerList, load_followers
from riftwatch_batch.cascades.grouping import Contents
from riftwatch_batch.cascades.inference import infer
from riftwatch_batch.cascades.shape_section import shape_section
from riftwatch_batch.cascades.spread_section import spread_section
from riftwatch_batch.corpus import Corpus
from riftwatch_batch.report import Section

__all__ = ["Cascades", "Contents", "FollowerList", "analyse_cascades", "load_followers"]


class Cascades(NamedTuple):
    table: pa.Table  # `cascades`, largest first
    sections: list[Section]
    sections_with_names: list[Section]


def analyse_cascades(corpus: Corpus, contents: Contents, followers: FollowerList | None = None) -> Cascades:
    """Infer the cascades. `contents` must have been given the corpus's posts."""
    shares, rows = contents.shares(corpus)
    contacts = followed(corpus, followers) if followers else mentioned(corpus)
    found = infer(corpus, shares, rows, contacts)
    links, spread = len(contacts.values) if followers else None, spread_section(found)
    plain, named = ([shape_section(found, links, names), spread] for names in (False, True))
    return Cascades(found.table, plain, named)
