"""How well the scorer ranks labelled tweets, beside plain VADER.

python benchmarks/sentiment.py FOLDER [--rows even|odd|all]

FOLDER holds the three sets as NAME.csv.gz, with columns `text` and `label`. Rows count from 0. Use the
even rows while changing the scorer, and report the odd ones.
"""

import argparse
import csv
import gzip
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.stats import mannwhitneyu
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from riftwatch.debate import Debate
from riftwatch.posts import POSTS, padded
from riftwatch.score import Scorer


class Labelled(NamedTuple):
    unfriendly: str
    friendly: str
    handle: str | None = None  # whom the label is about, if the text names them
    stride: int = 1  # rows that count as one when the set is halved


SETS = {
    "tweeteval-sentiment": Labelled("negative", "positive"),
    "olid-insults": Labelled("insult", "inoffensive"),
    # Its labels repeat every four rows, so that no even row is positive.
    "dong-targeted": Labelled("negative", "positive", handle="target", stride=4),
}
PARITIES = {"even": {0}, "odd": {1}, "all": {0, 1}}
ADDRESSEE = "the addressee"  # no text can mention this


def riftwatch_scores(texts: Sequence[str], handle: str | None) -> list[int]:
    """The score toward `handle` where the text mentions it, or else toward an author replied to."""
    replied_to = [None if handle and f"@{handle}" in text.split() else ADDRESSEE for text in texts]
    columns = {"text": pa.array(texts), "reply_author_handle": pa.array(replied_to, pa.string())}
    scored = Scorer(Debate("benchmark", {})).score(padded(columns, POSTS, len(texts)))
    return [
        next(target["score"] for target in targets if target["handle"].lower() == (author or handle))
        for targets, author in zip(scored["targets"].to_pylist(), replied_to, strict=True)
    ]


def auc(scores: Sequence[float], is_friendly: Sequence[bool]) -> float:
    """The chance that a friendly text outscores an unfriendly one, a tie counting half."""
    values, friendly = np.array(scores), np.array(is_friendly)
    wins = mannwhitneyu(values[friendly], values[~friendly]).statistic
    return float(wins / (friendly.sum() * (~friendly).sum()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", choices=PARITIES, default="odd")
    options = parser.parse_args()
    parities = PARITIES[options.rows]
    vader = SentimentIntensityAnalyzer()
    print(f"{'ROC AUC, ' + options.rows + ' rows':22}{'texts':>7}{'Riftwatch':>11}{'VADER':>8}")
    for name, (unfriendly, friendly, handle, stride) in SETS.items():
        with gzip.open(options.folder / f"{name}.csv.gz", "rt", encoding="utf-8", newline="") as file:
            half = [row for n, row in enumerate(csv.DictReader(file)) if n // stride % 2 in parities]
        rows = [row for row in half if row["label"] in (unfriendly, friendly)]
        texts, truth = [row["text"] for row in rows], [row["label"] == friendly for row in rows]
        ours = auc(riftwatch_scores(texts, handle), truth)
        theirs = auc([vader.polarity_scores(text)["compound"] for text in texts], truth)
        print(f"{name:22}{len(rows):7}{ours:11.3f}{theirs:8.3f}")


if __name__ == "__main__":
    main()
