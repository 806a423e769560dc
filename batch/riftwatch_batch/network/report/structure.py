"""The network's size and shape, and the kinds of post (Pena et al., Tables 3.1 and 3.2, Figure 3.2)."""

from collections.abc import Sequence

import numpy as np

from riftwatch.present.charts import GREY, SLATE
from riftwatch_batch.corpus import ORIGINAL, QUOTE, REPLY, REPOST, Corpus
from riftwatch_batch.network.findings import core_sentences
from riftwatch_batch.network.statistics import path_lengths
from riftwatch_batch.network.study import NetworkStudy
from riftwatch_batch.report import Figure, Headline, Section, Table
from riftwatch_batch.report.parts import bars, curves, table, tail

TITLE = "The mention network"


def structure_section(study: NetworkStudy, posts: Sequence[Table]) -> Section:
    parts: list[Figure | Table] = [*posts, _sizes(study), _degrees(study), _paths(study), _clustering(study)]
    headlines = [Headline("The number of accounts in the network's core", len(study.core))]
    return Section(TITLE, list(core_sentences(study)), parts, headlines)


def posts_table(corpus: Corpus) -> Table:
    kinds = np.bincount(corpus.posts.kinds, minlength=4)
    return table(
        "The posts behind the network",
        "A quote makes no link to the account that it quotes.",
        ("Authors", "Posts", "Originals", "Reposts", "Replies", "Quotes"),
        [(np.count_nonzero(corpus.accounts.posts), kinds.sum(), *kinds[[ORIGINAL, REPOST, REPLY, QUOTE]])],
    )


def _sizes(study: NetworkStudy) -> Table:
    return table(
        "The core, and the network around it",
        "A link is one mention, reply or repost. Each row is the largest set of accounts that can all reach "
        "one another: among all accounts, and among those with a mutual mention.",
        ("Network", "Accounts", "Links", "Reciprocal links", "Mean out-degree", "Transitivity"),
        [
            (name, *shape[:3], shape.links / shape.nodes, shape.transitivity)
            for name, shape in (("Full", study.full_shape), ("Mutual core", study.core_shape))
        ],
    )


def _degrees(study: NetworkStudy) -> Figure:
    counts = study.core_counts
    series = [tail("sent", GREY, counts.sum(axis=1)), tail("received", SLATE, counts.sum(axis=0))]
    caption = "The share of the core's accounts with at least so many links."
    return curves("Links per account", caption, series, "Links", "Share of accounts", log=True)


def _paths(study: NetworkStudy) -> Figure:
    pairs, starts = path_lengths(study.core_counts, study.options.seed)
    origin = "every account" if starts == len(study.core) else f"a random sample of {starts:,} accounts"
    mean = np.average(np.arange(len(pairs)), weights=pairs)
    caption = f"Shortest paths from {origin} of the core to every other. Their mean is {mean:.2f} steps."
    edges = np.arange(len(pairs)) + 0.5
    return bars("Path lengths", caption, edges, pairs[1:] / pairs.sum(), ("Steps", "Share of pairs"))


def _clustering(study: NetworkStudy) -> Figure:
    coefficients = study.core_shape.clustering
    counts, edges = np.histogram(coefficients[np.isfinite(coefficients)], 20, (0, 1))
    caption = "The share of an account's pairs of neighbours that are tied, if it has two neighbours or more."
    return bars("Local clustering", caption, edges, counts, ("Clustering coefficient", "Accounts"))
