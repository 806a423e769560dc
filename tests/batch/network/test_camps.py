"""Finding, refusing, extending and naming sides."""

import re
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from riftwatch_batch.corpus import QUOTE
from riftwatch_batch.network import NetworkOptions, analyse_network
from riftwatch_batch.network.edge_list import read_edge_list
from riftwatch_batch.network.findings import camp_sentences
from riftwatch_batch.network.graph import Mentions
from riftwatch_batch.network.json_figures import json_figures
from riftwatch_batch.network.naming import Grouping
from riftwatch_batch.network.report.communities import agreement
from riftwatch_batch.network.study import Background, NetworkStudy
from riftwatch_testbed.planted_networks import planted, shuffled, study_of, with_repeats
from riftwatch_testbed.stored_corpus import reading_of


def accuracy(truth, sides):
    return agreement(Grouping("ab", truth), Grouping("ab", sides))[1]


def core_accuracy(communities, labels_file):
    known = pd.read_csv(labels_file, dtype=str).merge(communities.to_pandas(), on="account").query("in_core")
    assert known["side_y"].notna().all()
    return accuracy(known["side_x"].factorize()[0], known["side_y"].factorize()[0])


@pytest.mark.parametrize("sizes", [(1000, 1000), (1800, 200), (1920, 80), (40, 30)])
@pytest.mark.parametrize("circles", [1, 3])
def test_planted_sides_are_found_whatever_their_sizes(sizes, circles):
    mentions, truth = planted(sizes, circles=circles)
    study = study_of(mentions)
    assert accuracy(truth[study.core], study.split.of_core) > 0.95
    outside = np.setdiff1d(study.accounts, study.core)
    assert accuracy(truth[outside], study.camps.groups[outside]) > 0.9
    assert np.mean(study.camps.groups[outside] >= 0) > 0.9


@pytest.mark.parametrize(("recurring", "least"), [("allies", 0.96), ("opponents", 0.96), ("all", 0.88)])
def test_the_meaning_of_a_strong_tie_is_learned_where_many_ties_cross(recurring, least):
    mentions, truth = planted([300, 250], links_each=14, mixing=0.55)
    allied = truth[mentions.sources] == truth[mentions.targets]
    chosen = {"allies": allied, "opponents": ~allied, "all": np.ones_like(allied)}[recurring]
    study = study_of(with_repeats(mentions, chosen, 2))
    assert accuracy(truth[study.core], study.split.of_core) > least


@pytest.mark.parametrize(("size", "links_each"), [(30, 6), (300, 3), (3000, 3), (1000, 30)])
def test_a_shuffled_network_has_no_camps(size, links_each):
    for seed in range(3):
        core = shuffled(planted([size, size], links_each, seed=seed)[0])
        answered = Mentions(core.nodes, *np.hstack([core[1:3], core[2:0:-1]]), np.tile(core.scores, 2))
        study = study_of(answered)
        assert len(study.core) > size
        assert next(camp_sentences(study)) == "The mention network has no two camps."
        assert study.table()["side"].null_count == len(study.accounts)


@pytest.mark.parametrize(("sizes", "more"), [([600, 400], False), ([400, 300, 300], True), ([200] * 5, True)])
def test_further_camps_are_noticed(sizes, more):
    assert study_of(planted(sizes, circles=2)[0]).split.has_more_camps == more


def test_camps_take_the_names_of_the_stance_and_keep_them_without_it():
    mentions, truth = planted([300, 200], circles=3)
    first = study_of(mentions, background=Background(Grouping(["cats", "dogs"], 1 - truth)))
    assert first.camps.names == ("cats", "dogs")  # in the debate's order, although dogs are more
    assert np.mean(first.camps.groups == 1 - truth) > 0.8
    renumbered = [name and name + "0" for name in first.table()["community"].to_pylist()]
    previous = first.table().set_column(1, "community", pa.array(renumbered))
    second = study_of(mentions, background=Background(previous=previous))
    assert second.table() == previous


def test_camps_that_are_not_the_debates_sides_are_not_named_after_them():
    mentions, truth = planted([300, 200])
    study = study_of(mentions, background=Background(Grouping(["cats", "dogs"], truth * 0)))
    assert study.camps.names == ("A", "B")
    assert "do not match" in list(camp_sentences(study))[-1]


@pytest.mark.parametrize("scoring", ["targeted", "afinn"])
def test_a_store_gives_the_sides_of_its_stance(simulated, scoring):
    reading = reading_of(simulated.store, network=NetworkOptions(scoring=scoring))
    corpus, result = reading.corpus, analyse_network(reading.corpus, reading.texts.network)
    camps = Grouping.recorded(result.communities, "side", corpus.accounts.names)
    assert accuracy(corpus.accounts.sides, camps.groups) > 0.9
    assert re.search(
        "two camps: {}, .* and {}, ".format(*corpus.debate.sides), result.sections[1].sentences[0]
    )
    assert f"{(corpus.interactions.kinds != QUOTE).sum():,} links" in result.sections[0].sentences[1]
    assert not any(section.too_little for section in result.sections)


def test_a_period_without_posts_says_so(simulated):
    reading = reading_of(simulated.store, until=date(1970, 1, 2))
    result = analyse_network(reading.corpus, reading.texts.network)
    assert len(result.communities) == 0
    assert "no core" in result.sections[0].too_little


def test_the_papers_own_network(shared):
    study = NetworkStudy(*read_edge_list(shared / "data/repeal8/mentions.csv.gz"))
    found = json_figures(study)
    keys = ("accounts", "mutual_accounts", "core_nodes", "core_links", "reciprocal_links")
    assert [found[key] for key in keys] == [177_324, 4_967, 3_977, 162_416, 44_002]
    assert round(found["sentiment_correlation"], 4) == 0.4672
    assert study.full_shape[:3] == (8_154, 217_136, 44_155)
    assert core_accuracy(study.table(), shared / "data/repeal8/labels.csv") >= 0.93
    assert not study_of(shuffled(study.mentions)).camps.names
    assert not study_of(shuffled(study.core_mentions)).camps.names


def test_the_parties_of_congress(shared, corpus_store):
    reading = reading_of(corpus_store("congress"))
    corpus, result = reading.corpus, analyse_network(reading.corpus, reading.texts.network)
    assert core_accuracy(result.communities, shared / "data/congress/labels.csv") >= 0.95
    talk = corpus.interactions
    mentions = Mentions(len(corpus.accounts.names), talk.sources, talk.targets, talk.scores)
    assert not study_of(shuffled(mentions)).camps.names
    assert not study_of(shuffled(study_of(mentions).core_mentions)).camps.names
