"""Pairs of words that one group of accounts uses much more than the other."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np

from riftwatch.analysis.proposal.sample import Sample
from riftwatch.analysis.stop_words import STOP_WORDS
from riftwatch.debate.file import Debate
from riftwatch.score.scorer import as_scored
from riftwatch.score.vocabulary import vocabulary
from riftwatch.support.array_types import Array

MOST_PHRASES = 8
MOST_CHARACTERS = 10_000_000  # of text that is searched
FEWEST_USERS = 5
TIMES_AS_OFTEN = 3  # a phrase must be this many times as common as on the other side

_TOKEN = re.compile(r"https?://\S+|[@#]\S+|[\w'’]+|[^\s-]")


def distinctive_phrases(sample: Sample, sides: Array) -> list[list[tuple[str, int]]]:
    """List the phrases of sides 0 and 1, with their numbers of users. Words with a valence are left out."""
    users: list[Counter[tuple[str, str]]] = [Counter(), Counter()]
    for account, phrases in _phrases_by_account(sample, sides).items():
        users[sides[account]].update(phrases)
    totals = [max(1, counts.total()) for counts in users]
    listed = []
    for side in range(2):
        expected = totals[side] / totals[1 - side]  # users here, for each user there
        surplus = {
            phrase: (count - rivals) / (count + rivals) ** 0.5
            for phrase, count in users[side].items()
            if count >= FEWEST_USERS
            and count >= TIMES_AS_OFTEN * (rivals := expected * (users[1 - side][phrase] + 1))
        }
        best = sorted(surplus, key=lambda phrase: (-surplus[phrase], phrase))[:MOST_PHRASES]
        listed.append([(" ".join(phrase), users[side][phrase]) for phrase in best])
    return listed


def _phrases_by_account(sample: Sample, sides: Array) -> dict[int, set[tuple[str, str]]]:
    rows = np.flatnonzero(sides[sample.accounts] >= 0)
    posts = sample.posts.select(["platform", "text"]).take(rows)
    step = 1 + posts["text"].nbytes // MOST_CHARACTERS
    texts = as_scored(posts[::step])["text"].fill_null("").to_pylist()
    skipped = STOP_WORDS | vocabulary(Debate("", {})).valences.keys()
    found: dict[int, set[tuple[str, str]]] = defaultdict(set)
    for account, text in zip(sample.accounts[rows[::step]].tolist(), texts, strict=True):
        words = [
            word if word.isalpha() and word not in skipped else "" for word in _TOKEN.findall(text.lower())
        ]
        found[account].update(filter(all, pairwise(words)))
    return found
