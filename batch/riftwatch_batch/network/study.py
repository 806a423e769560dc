"""All the analyses of one network. Each is done when first asked for, and is None if undefined."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa

from riftwatch.support.array_types import Array
from riftwatch_batch.network import algorithms, graph, randomisation, statistics
from riftwatch_batch.network.camps import Camps, extend_camps, find_camps
from riftwatch_batch.network.controversy import Controversy, measure_controversy
from riftwatch_batch.network.graph import Matrix, Mentions
from riftwatch_batch.network.mixing import NONE
from riftwatch_batch.network.naming import Grouping, name_camps, name_communities
from riftwatch_batch.network.paper_method import PaperCamps, paper_camps, sentiment_weights
from riftwatch_batch.network.randomisation import DRAWS, RandomisationTest
from riftwatch_batch.network.sentiment import AccountSentiment, account_sentiment


class NetworkOptions(NamedTuple):
    """Everything besides the mentions that the network's results depend on."""

    seed: int = 0
    scoring: Literal["targeted", "afinn"] = "targeted"  # the store's scores, or the paper's
    compare_algorithms: bool = False
    draws: int = DRAWS


class Background(NamedTuple):
    """What a store knows and an edge list does not. The groupings cover all accounts."""

    stance: Grouping | None = None
    hashtags: Grouping | None = None
    previous: pa.Table | None = None  # last night's communities


@dataclass
class NetworkStudy:
    names: pa.Array
    mentions: Mentions
    options: NetworkOptions = field(default_factory=NetworkOptions)
    background: Background = field(default_factory=Background)

    def __post_init__(self) -> None:
        self.counts = self.mentions.counts()

    @cached_property
    def accounts(self) -> Array:
        """The accounts that mention or are mentioned."""
        return np.flatnonzero(self.counts.sum(axis=0) + self.counts.sum(axis=1))

    @cached_property
    def mutual(self) -> Array:
        return graph.mutual_accounts(self.counts)

    @cached_property
    def core(self) -> Array:
        return np.asarray(self.mutual[graph.strong_component(graph.among(self.counts, self.mutual))])

    @cached_property
    def core_mentions(self) -> Mentions:
        return self.mentions.among(self.core)

    @cached_property
    def core_counts(self) -> Matrix:
        return graph.among(self.counts, self.core)

    @cached_property
    def core_shape(self) -> statistics.GraphStatistics:
        return statistics.shape(self.core_counts)

    @cached_property
    def full_shape(self) -> statistics.GraphStatistics:
        """The statistics of the largest strongly connected component of all accounts, mutual or not."""
        members = graph.strong_component(self.counts)
        is_core = np.array_equal(members, self.core)
        return self.core_shape if is_core else statistics.shape(graph.among(self.counts, members))

    @cached_property
    def controversy(self) -> Controversy:
        return measure_controversy(self.counts, self.options.seed)

    @cached_property
    def has_sentiment(self) -> bool:
        return not np.isnan(self.mentions.scores).all()

    @cached_property
    def sentiment(self) -> AccountSentiment:
        return account_sentiment(self.core_mentions)

    @cached_property
    def correlation_test(self) -> RandomisationTest | None:
        if (observed := self.sentiment.correlation) is None:
            return None
        links = self.core_mentions.scored()
        counts = self.core_counts if links is self.core_mentions else links.counts()
        return randomisation.correlation_test(counts, links.scores, observed, *self._seed_and_draws)

    @cached_property
    def link_fraction_test(self) -> dict[tuple[str, str], RandomisationTest]:
        if not np.nan_to_num(self.sentiment.sent).any():
            return {}
        return randomisation.link_fraction_test(
            self.core_counts, self.sentiment.classes, *self._seed_and_draws
        )

    @cached_property
    def assortativity_test(self) -> RandomisationTest | None:
        if (camps := self.split.of_core) is None:
            return None
        return randomisation.assortativity_test(self.core_counts, camps, *self._seed_and_draws)

    @cached_property
    def split(self) -> Camps:
        return find_camps(self.core_counts, self.options.seed)

    @cached_property
    def camps(self) -> Grouping:
        """The camp of every account. The grouping has no names if the network has no two camps."""
        if (of_core := self.split.of_core) is None:
            return Grouping((), np.full(self.mentions.nodes, NONE, np.int8))
        references = [self.of_core(stance)] if (stance := self.background.stance) else []
        if before := self._last_night("side"):
            references.append(before)
        names = name_camps(of_core, references)
        debated = stance.names if stance else ()
        if [name for name in debated if name in names] == [names[1], names[0]]:
            names, of_core = names[::-1], 1 - of_core  # the rest of the report has the debate's order
        return Grouping(names, extend_camps(graph.ties(self.counts), self.core, of_core))

    @cached_property
    def paper(self) -> PaperCamps:
        return paper_camps(self.core_counts, self.sentiment, self.options.seed)

    @cached_property
    def communities(self) -> Grouping:
        """The community of each account in the core."""
        if not len(self.core):
            return Grouping((), self.core)
        return name_communities(
            self.paper.communities, self.of_core(self.camps), self._last_night("community")
        )

    @cached_property
    def comparison(self) -> list[algorithms.AlgorithmResult]:
        if not (self.options.compare_algorithms and len(self.core)):
            return []
        weighted = algorithms.undirected(sentiment_weights(self.core_counts, self.sentiment))
        return algorithms.compare_algorithms(weighted, self.options.seed)

    def table(self) -> pa.Table:
        """Make the `communities` table, with a row for each account of the network."""
        groups = np.full(self.mentions.nodes, NONE)
        groups[self.core] = self.communities.groups
        columns = {
            "account": self.names,
            "community": Grouping(self.communities.names, groups).labels(),
            "side": self.camps.labels(),
            "in_core": np.isin(np.arange(self.mentions.nodes), self.core),
        }
        return pa.table(columns).take(self.accounts).sort_by("account")

    def of_core(self, grouping: Grouping) -> Grouping:
        return Grouping(grouping.names, grouping.groups[self.core])

    @property
    def _seed_and_draws(self) -> tuple[int, int]:
        return self.options.seed, self.options.draws

    def _last_night(self, column: str) -> Grouping | None:
        previous = self.background.previous
        return None if previous is None else Grouping.recorded(previous, column, self.names.take(self.core))
