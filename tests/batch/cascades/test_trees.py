"""The parent rule and the measures: by hand, against a literal reading, and against networkx."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from riftwatch.method.accounts.interactions import NOBODY
from riftwatch_batch.cascades.measures import measure_trees
from riftwatch_batch.cascades.parents import SharedPosts, attribute_parents, contact_lists


def attributed(shares, links, accounts):
    """Each node as (account, post, the parent's account), from (content, author, reposted) and links."""
    contacts = contact_lists(*np.array(links, int).reshape(-1, 2).T, accounts)
    forest = attribute_parents(SharedPosts(*np.array(shares, int).reshape(-1, 3).T), contacts)
    assert (forest.parents < np.arange(len(forest.parents))).all()
    parents = np.where(forest.parents == NOBODY, NOBODY, forest.accounts[forest.parents])
    return list(zip(forest.accounts.tolist(), forest.posts.tolist(), parents.tolist(), strict=True))


def by_letter(shares, mentions):
    """In `shares`, "A" is a post by A and "BA" is B's repost of A. The answer "BA" makes A the parent."""

    def numbers(word):
        return [ord(letter) - ord("A") for letter in word]

    rows = [[0, *numbers(word), NOBODY][:3] for word in shares.split()]
    links = [numbers(word) for word in f"{shares} {mentions}".split() if len(word) == 2]
    nodes = attributed(rows, links, 26)
    return " ".join("".join(chr(ord("A") + n) for n in (node[0], node[2]) if n != NOBODY) for node in nodes)


@pytest.mark.parametrize(
    ("shares", "mentions", "expected"),
    [
        pytest.param("A BA CA DA", "", "A BA CA DA", id="with no other contact it is a broadcast"),
        pytest.param("A BA CA DA", "DB DC", "A BA CA DC", id="the latest earlier contact wins"),
        pytest.param("A BA CA", "BC", "A BA CA", id="a later sharer is no parent"),
        pytest.param("A BA CA", "CZ CC", "A BA CA", id="nor is a bystander, or the account itself"),
        pytest.param("A B C", "AB CB", "A B CB", id="with no contact it seeds a new tree"),
        pytest.param("A BA CA BA DA", "DB DC BC", "A BA CA DC", id="only a first share counts"),
        pytest.param("BA CA", "CB AB", "A BA CB", id="an absent original is the root"),
        pytest.param("BA A", "AB", "A BA", id="an original dated after its repost is the root"),
        pytest.param("B AA CA", "AB", "A B CA", id="so is one that its author reposts"),
        pytest.param("BA DC", "CA CB", "A C BA DC", id="two absent originals stay apart"),
    ],
)
def test_the_parent_rule(shares, mentions, expected):
    assert by_letter(shares, mentions) == expected


def literally(shares, links):
    nodes = []
    for content in sorted({share[0] for share in shares}):
        absent, first_posts = [], {}
        for post, (other, author, reposted) in enumerate(shares):
            if other == content:
                if reposted not in (NOBODY, *absent, *first_posts):
                    absent.append(reposted)
                if author not in absent:
                    first_posts.setdefault(author, post)
        nodes += [(account, NOBODY, NOBODY) for account in absent]
        order = [*absent, *first_posts]
        for author, post in first_posts.items():
            known = [other for other in order[: order.index(author)] if (author, other) in links]
            nodes.append((author, post, known[-1] if known else NOBODY))
    return nodes


@given(st.integers(0, 2**32), st.integers(0, 120), st.sampled_from([0.02, 0.3, 0.8]))
def test_the_rule_equals_its_literal_reading(seed, posts, density):
    rng = np.random.default_rng(seed)
    reposted = np.where(rng.random(posts) < 0.3, rng.integers(40, size=posts), NOBODY)
    shares = np.c_[rng.integers(12, size=posts), rng.integers(40, size=posts), reposted].tolist()
    links = np.argwhere(rng.random((40, 40)) < density).tolist()
    assert attributed(shares, links, 40) == literally(shares, set(map(tuple, links)))


def test_one_account_mentions_a_million_and_shares_after_each():
    others = np.arange(1, 1_000_001)
    authors = np.c_[others, 0 * others].ravel()
    shares = SharedPosts(np.repeat(others, 2), authors, np.full(len(authors), NOBODY))
    forest = attribute_parents(shares, contact_lists(0 * others, others, len(others) + 1))
    assert (forest.accounts[forest.parents[1::2]] == others).all()


@pytest.mark.parametrize("n", [2, 3, 10, 1_000_000])
def test_a_star_and_a_path_have_closed_forms(n):
    star, path = measure_trees(np.r_[NOBODY, np.zeros(n - 1)]), measure_trees(np.arange(n) - 1)
    assert np.ravel(star[2:]) == pytest.approx([n, 1, (n - 1) / n, 2 * (n - 1) / n], rel=1e-10)
    assert np.ravel(path[2:]) == pytest.approx([n, n - 1, (n - 1) / 2, (n + 1) / 3], rel=1e-10)


def test_trees_may_interleave_and_trees_of_one_are_left_out():
    trees = measure_trees(np.array([-1, -1, -1, 0, 2, 3, 0]))
    assert trees.of_node.tolist() == [0, -1, 1, 0, 1, 0, 0]
    assert trees.mean_depth.tolist() == [1, 0.5]
    assert trees.virality.tolist() == [20 / 12, 1]


def test_real_trees_measure_as_in_networkx(shared):
    links = pd.read_csv(shared / "data/cascades/marriage-referendum-trees.csv.gz")
    graphs, nodes, parents = {}, {}, []
    for link in links.sort_values(["tree", "generation"]).itertuples():
        if link.tree not in graphs:
            graphs[link.tree], nodes[link.tree, 1] = nx.Graph(), len(parents)
            parents.append(NOBODY)
        graphs[link.tree].add_edge(link.parent, link.child)
        nodes[link.tree, link.child] = len(parents)
        parents.append(nodes[link.tree, link.parent])

    expected = []
    for graph in graphs.values():
        depths = list(nx.shortest_path_length(graph, 1).values())
        virality = nx.average_shortest_path_length(graph)
        expected.append((len(graph), max(depths), sum(depths) / len(graph), virality))
    assert len(expected) == 31_524
    np.testing.assert_array_equal(np.transpose(measure_trees(np.array(parents))[2:]), expected)
