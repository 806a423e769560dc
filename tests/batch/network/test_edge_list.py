"""Edge lists as people save them, and the command that reads them."""

import gzip
import json
import re

import pandas as pd
import pytest

from helpers import command
from riftwatch.errors import RiftwatchError
from riftwatch_batch.network.edge_list import read_edge_list
from riftwatch_batch.network.report import write_study
from riftwatch_batch.network.study import NetworkStudy
from riftwatch_testbed.planted_networks import planted

PLAIN = b"from,to,sentiment\nbob,ann,-0.5\nann,7,1\n"


def read(tmp_path, content):
    (tmp_path / "edges").write_bytes(content)
    return read_edge_list(tmp_path / "edges")


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        gzip.compress(PLAIN),
        "\ufeffMentions\r\n\r\nFrom;To;Sentiment\r\n@Bob;ANN;−0,5\r\n;;\r\nann;7.0;+1".encode(),
        b'"",sentiment,source,target\n1,-5e-1,"bob","ann"\n2, 1.0 ,ann,7\n',
        b"from\tto\tsentiment\nbob\tann\t-.5\nfrom\tto\tsentiment\nann\t7\t1\n",
    ],
)
def test_spellings_of_one_table(tmp_path, content):
    names, (_, *columns) = read(tmp_path, content)
    assert names.to_pylist() == ["7", "ann", "bob"]
    assert [column.tolist() for column in columns] == [[2, 1], [1, 0], [-0.5, 1]]


@pytest.mark.parametrize(
    "content",
    [
        b"source,target\nbob,ann\nann,7\n",
        b"Retweets\nFrom;To\nbob;ann\n\xef\xbb\xbfFrom;To\nann;7\n",
    ],
)
def test_links_without_a_sentiment_column_are_unscored(tmp_path, content):
    names, (_, sources, targets, scores) = read(tmp_path, content)
    assert (names.to_pylist(), sources.tolist(), targets.tolist()) == (["7", "ann", "bob"], [2, 1], [1, 0])
    assert pd.isna(scores).all()


@pytest.mark.parametrize("one_way", [False, True])
def test_a_bare_list_gets_controversy_scores_even_without_a_core(tmp_path, one_way):
    _, sources, targets, _ = planted([120, 60])[0]
    edges = pd.DataFrame({"source": sources, "target": targets})
    (edges.query("source < target") if one_way else edges).to_csv(tmp_path / "edges.csv", index=False)
    found = json.loads(command("network", tmp_path / "edges.csv", "--json", "--out", tmp_path).stdout)
    assert (found["core_nodes"] == 0, found["has_sides"]) == (one_way, not one_way)
    assert list(found["controversy"]) == ["ei", "adaptive_ei", "random_walk", "modularity"]
    assert all(score["raw"] > score["normalised"] > 0.1 for score in found["controversy"].values())
    assert found["has_sentiment"] is False
    assert found["sentiment_correlation"] is found["tests"]["link_fractions"] is None
    adaptive = f"{found['controversy']['adaptive_ei']['normalised']:.3f}"
    printed = command("network", tmp_path / "edges.csv").stdout
    assert "No link has a score for sentiment" in printed
    assert adaptive in printed
    assert adaptive in (tmp_path / "index.html").read_text()


def test_both_spellings_of_an_accent_are_one_account(tmp_path):
    names, _ = read(tmp_path, "from,to,sentiment\nJose\u0301,jos\u00e9,0\n".encode())
    assert names.to_pylist() == ["jos\u00e9"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"from,to,sentiment\n", "no rows"),
        (b"a,b,0.5\n", "no header"),
        (b"from,sentiment\na,1\n", "no column named to"),
        (PLAIN + b"a,b,NaN\n", "line 4: 'NaN' in column sentiment"),
        (PLAIN + b"a,NA,0\n", "line 4: 'NA' in column to"),
        (PLAIN + b"1.23457E+18,b,0\n", "line 4.*rounded"),
        (PLAIN + b"a,b,0,5\n", "line 4"),
        (PLAIN + b"Ren\xe9,b,0\n", "line 4.*--encoding"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_line(tmp_path, content, message):
    with pytest.raises(RiftwatchError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize("rows", [b"a,b,1\n", b"a,a,1\n", b"a,b,0\nb,a,0\n", b"a,b,1\nb,a,0\nb,c,0\nc,b,0\n"])
def test_the_smallest_networks_get_a_report(tmp_path, rows):
    page = write_study(
        NetworkStudy(*read(tmp_path, b"from,to,sentiment\n" + rows)), "edges", tmp_path
    ).read_text()
    assert "Too little data" in page


def test_the_command_writes_figures_sides_and_a_page_without_names(tmp_path):
    _, sources, targets, scores = planted([120, 60])[0]
    edges = pd.DataFrame({"from": sources, "to": targets}).map("user{}".format).assign(sentiment=scores)
    edges.to_csv(tmp_path / "edges.csv", index=False)
    found = json.loads(command("network", tmp_path / "edges.csv", "--json", "--out", tmp_path / "out").stdout)
    sides = pd.read_csv(tmp_path / "out/communities.csv", index_col="account")["side"]
    assert sides.value_counts().to_dict() == {name: side["accounts"] for name, side in found["sides"].items()}
    assert found["tests"]["assortativity"]["verdict"] == "above"
    page = (tmp_path / "out/index.html").read_text()
    assert "has two camps" in page
    assert not re.findall(r">[^<]*\bsides?\b[^<]*<", page.partition("<main>")[2].partition("</main>")[0])
    assert "user1" not in page
