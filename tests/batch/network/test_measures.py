"""The network's measures against networkx, pandas and the paper's procedures written plainly."""

import itertools
import random
from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.stats import ks_2samp

from riftwatch_batch.network import algorithms, statistics
from riftwatch_batch.network.graph import Mentions
from riftwatch_batch.network.json_figures import json_figures
from riftwatch_batch.network.paper_method import two_means
from riftwatch_batch.network.study import NetworkStudy
from riftwatch_testbed.planted_networks import planted, study_of


@pytest.fixture(scope="module")
def study():
    return study_of(planted([150, 70], links_each=9)[0])


def multigraph(mentions):
    return nx.MultiDiGraph(zip(mentions.sources.tolist(), mentions.targets.tolist(), strict=True))


def correlation(mentions, scores):
    scores = pd.Series(scores)
    return scores.groupby(mentions.sources).mean().corr(scores.groupby(mentions.targets).mean())


def test_a_core_worked_by_hand():
    # 0 and 1 answer each other. 2 is mutual by a self-mention, and on a cycle. 3 is on a cycle but never
    # answered. 4 and 5 answer each other, but cannot reach the rest.
    links = [(0, 1), (0, 1), (1, 0), (1, 2), (2, 2), (2, 0), (1, 3), (3, 0), (0, 4), (4, 5), (5, 4)]
    found = json_figures(
        NetworkStudy(pa.array(list("abcdefg")), Mentions(7, *np.array(links).T, np.zeros(11)))
    )
    keys = ("accounts", "mutual_accounts", "core_nodes", "core_links", "reciprocal_links")
    assert [found[key] for key in keys] == [6, 5, 3, 6, 4]
    assert found["sentiment_correlation"] is found["assortativity"] is None


def test_clustering_paths_and_assortativity_equal_networkx(study):
    graph = multigraph(study.core_mentions)
    simple = nx.Graph(graph)
    assert study.core_shape.transitivity == pytest.approx(nx.transitivity(simple))
    assert dict(enumerate(np.nan_to_num(study.core_shape.clustering))) == pytest.approx(nx.clustering(simple))
    lengths = Counter(n for _, row in nx.shortest_path_length(graph) for n in row.values() if n)
    assert dict(enumerate(statistics.path_lengths(study.core_counts, 0).pairs)) == {0: 0, **lengths}
    nx.set_node_attributes(graph, dict(enumerate(study.split.of_core.tolist())), "side")
    assert study.assortativity_test.observed == pytest.approx(
        nx.attribute_assortativity_coefficient(graph, "side")
    )


def test_large_and_small_graphs_get_the_same_clustering(study, monkeypatch):
    small = study.core_shape
    monkeypatch.setattr(statistics, "MOST_TIES_FOR_NETWORKX", 0)
    np.testing.assert_equal(tuple(statistics.shape(study.core_counts)), tuple(small))


def test_the_correlation_and_its_draws_match_the_plain_procedure(study):
    core, rng, test = study.core_mentions, np.random.default_rng(1), study.correlation_test
    assert test.observed == pytest.approx(correlation(core, core.scores))
    plain = [correlation(core, rng.choice(core.scores, len(core.scores))) for _ in range(500)]
    assert len(set(test.draws)) == 1000
    assert ks_2samp(test.draws, plain).pvalue > 0.01
    assert abs(np.corrcoef(test.draws[1:], test.draws[:-1])[0, 1]) < 0.1


def test_link_fractions_and_their_draws_match_the_plain_procedure(study):
    core, rng, classes = study.core_mentions, np.random.default_rng(1), study.sentiment.classes

    def negative_to_positive(labels):
        return np.mean((labels[core.sources] == 0) & (labels[core.targets] == 2))

    test = study.link_fraction_test["negative", "positive"]
    assert test.observed == pytest.approx(negative_to_positive(classes))
    plain = [negative_to_positive(rng.choice(classes, core.nodes)) for _ in range(1000)]
    assert ks_2samp(test.draws, plain).pvalue > 0.01
    assert sum(test.draws for test in study.link_fraction_test.values()) == pytest.approx(np.ones(1000))


def test_scores_that_cancel_have_no_sign():
    mentions = Mentions(2, np.array([0, 0, 0, 1]), np.array([1, 1, 1, 0]), np.array([0.1, 0.2, -0.3, -0.7]))
    assert study_of(mentions).sentiment.classes.tolist() == [1, 0]


def test_the_order_of_links_changes_nothing(study):
    nodes, *columns = study.mentions
    order = np.random.default_rng(2).permutation(len(columns[0]))
    other = study_of(Mentions(nodes, *(column[order] for column in columns)))
    assert json_figures(other) == json_figures(study)
    assert other.table() == study.table()


def test_two_means_finds_the_best_of_all_divisions():
    def spread(points, groups):
        return sum(((points[groups == n] - points[groups == n].mean(axis=0)) ** 2).sum() for n in (0, 1))

    divisions = np.array(list(itertools.product((0, 1), repeat=7)))[1:-1]
    for points in np.random.default_rng(0).normal(size=(10, 7, 2)):
        assert spread(points, two_means(points)) == pytest.approx(min(spread(points, d) for d in divisions))


def test_the_eight_algorithms_repeat_and_leave_the_global_generator_alone():
    graph = algorithms.undirected(planted([25, 25], links_each=10)[0].counts())
    state = random.getstate()
    outcomes = algorithms.compare_algorithms(graph, seed=3)
    assert random.getstate() == state
    assert outcomes == algorithms.compare_algorithms(graph, seed=3)
    assert len(outcomes) == 8
    assert all(outcome.modularity > 0.25 for outcome in outcomes)
