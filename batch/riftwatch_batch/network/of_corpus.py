"""The network analyses of a store's posts."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from riftwatch.debate.file import Debate
from riftwatch.posts.schema import MILLION
from riftwatch_batch.corpus import QUOTE, Corpus, Piece
from riftwatch_batch.network.graph import Mentions, mutual_accounts
from riftwatch_batch.network.naming import Grouping
from riftwatch_batch.network.report import network_sections
from riftwatch_batch.network.report.over_time import figures_over_time
from riftwatch_batch.network.report.structure import posts_table
from riftwatch_batch.network.study import Background, NetworkOptions, NetworkStudy
from riftwatch_batch.network.text_readers import AfinnSums, SeedHashtags, afinn_scores
from riftwatch_batch.report import Section


class NetworkResult(NamedTuple):
    communities: pa.Table  # account, community, side, in_core
    mentions: pa.Table  # source, target, weight, source_side, target_side
    sections: list[Section]


class NetworkReader:
    """A `TextReader` that collects the hashtags and AFINN scores for the network analyses."""

    def __init__(self, debate: Debate, options: NetworkOptions) -> None:
        self.options, self.hashtags = options, SeedHashtags(debate)
        self.afinn = AfinnSums() if options.scoring == "afinn" else None
        self._parts = [part for part in (self.hashtags, self.afinn) if part]
        self.columns = [column for part in self._parts for column in part.columns]

    def update(self, piece: Piece) -> None:
        for part in self._parts:
            part.update(piece.table)


def analyse_network(corpus: Corpus, reader: NetworkReader, previous: pa.Table | None = None) -> NetworkResult:
    """`reader` must have been given the corpus's posts. `previous` is last night's `communities` table."""
    interactions, accounts, side_names = corpus.interactions, corpus.accounts, list(corpus.debate.sides)
    kept = interactions.kinds != QUOTE
    posts = interactions.posts[kept]
    mentions = Mentions(
        len(accounts.names),
        interactions.sources[kept],
        interactions.targets[kept],
        interactions.scores[kept].astype(float) / MILLION,
    )
    if reader.afinn:
        mutual = mutual_accounts(mentions.counts())
        inside = np.isin(mentions.sources, mutual) & np.isin(mentions.targets, mutual)
        mentions = mentions._replace(scores=afinn_scores(reader.afinn.of_posts()[posts], inside))
    by_hashtag = reader.hashtags.of_accounts(corpus.posts.authors, mentions.nodes)
    background = Background(Grouping(side_names, accounts.sides), Grouping(side_names, by_hashtag), previous)
    study = NetworkStudy(accounts.names, mentions, reader.options, background)
    sections = network_sections(
        study, [posts_table(corpus)], partial(figures_over_time, study, corpus, posts)
    )
    return NetworkResult(study.table(), _core_links(study), sections)


def _core_links(study: NetworkStudy) -> pa.Table:
    pairs = study.core_counts.tocoo()
    names, sides = study.names.take(study.core), study.of_core(study.camps).labels()
    return pa.table(
        {
            "source": names.take(pairs.row),
            "target": names.take(pairs.col),
            "weight": pairs.data.astype(np.int64),
            "source_side": sides.take(pairs.row),
            "target_side": sides.take(pairs.col),
        }
    )
