"""The words behind some scores, found by scoring each post again with one word at a time blanked out."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from riftwatch.analysis.explain.ranking import Mover, Ranking
from riftwatch.debate.file import Debate
from riftwatch.posts.parents import scored_with_parents
from riftwatch.posts.schema import MILLION, POSTS, padded
from riftwatch.score.scorer import as_scored
from riftwatch.score.scorers import ChosenScorer
from riftwatch.support.array_types import Array

# The work grows with the square of a post's length, so long posts make a smaller sample.
LONGEST_POST = 5000  # characters
_MOST_SAMPLED, _MOST_WORK = 1000, 100_000_000  # interactions, and squared characters, for each tone
_MOST_CHARACTERS_BETWEEN = 12  # two words of a phrase, as in "not such a bad"
_FILLER = "xx"  # it keeps the other words at their distances
_TOKEN = re.compile(r"https?://\S+|@[\w.@-]+|(?P<word>#?\w+(?:['’*$]+\w+)*|[:;]-?[()]|[^\w\s\x00-\x7f])")


class _Blank(NamedTuple):
    row: int
    start: int
    end: int


class Word(NamedTuple):
    text: str
    across: bool  # whether it was said to another side
    moved: float  # roughly, how much higher the gap is with it


class Words(NamedTuple):
    raising: list[Word]  # those said across sides, and then those said within the side
    sampled: int  # interactions that they were looked for in
    with_sentiment: int
    of_posts: dict[str, dict[str, float]]  # what each word adds to a listed post's score, strongest first


class WordEffects:
    """`posts` has the post and the `target` of each row in `interactions`."""

    def __init__(self, debate: Debate, posts: pa.Table, interactions: pd.DataFrame) -> None:
        posts = as_scored(posts)  # quotes go first, since blanking a quote mark would bring their words back
        self._scorer, self._posts = ChosenScorer(debate), posts
        self._scores = interactions["score"].to_numpy()
        self._texts: list[str] = posts["text"].fill_null("").to_pylist()
        self._is_taught = bool(debate.sentiment.taught)
        self._filler = " " if self._is_taught else _FILLER  # a taught scorer weighs any word
        self._lengths = np.fromiter(map(len, self._texts), int)

    def words(self, ranking: Ranking, listed: list[Mover], top: int) -> Words:
        """Find the words that raised the gap most, and the words behind the scores of the listed posts."""
        raising, sampled, has_sentiment = [], 0, self._scores != 0
        for across in (True, False):
            rows = np.flatnonzero(has_sentiment & (ranking.across == across))
            sample = self._sample(rows)
            moved: dict[str, float] = defaultdict(float)
            for row, effects in self._effects(sample).items():
                for word, effect in effects.items():
                    moved[word] += effect * ranking.gap_weights[row] * len(rows) / len(sample)
            strongest = sorted(moved, key=lambda word: -moved[word])[:top]
            raising += [Word(word, across, moved[word]) for word in strongest if moved[word] > 0]
            sampled += len(sample)
        # A post has a score for each of its targets. The strongest one is explained.
        rows_of = {post.name: int(post.rows[np.abs(self._scores[post.rows]).argmax()]) for post in listed}
        found = self._effects(np.array(list(rows_of.values()), int))
        of_posts = {
            name: dict(sorted(found.get(row, {}).items(), key=lambda item: -abs(item[1])))
            for name, row in rows_of.items()
        }
        return Words(raising, sampled, int(has_sentiment.sum()), of_posts)

    def _sample(self, rows: Array) -> Array:
        rows = np.random.default_rng(0).permutation(rows[self._lengths[rows] <= LONGEST_POST])[:_MOST_SAMPLED]
        return np.asarray(rows[np.cumsum(self._lengths[rows] ** 2) <= _MOST_WORK])

    def _effects(self, rows: Array) -> dict[int, dict[str, float]]:
        """Give what each word or phrase adds to the score of each interaction."""
        rows = rows[self._lengths[rows] <= LONGEST_POST]
        # Scores of another release cannot be explained with this scorer.
        unchanged = self._drops([_Blank(row, 0, 0) for row in rows.tolist()])
        words = [
            _Blank(row, *token.span())
            for (row, _, _), drop in unchanged.items()
            for token in _TOKEN.finditer(self._texts[row])
            if drop == 0 and token["word"]
        ]
        drops = self._drops(words)
        if not self._is_taught:  # a lexicon has phrases and negators
            drops = self._drops(self._with_sentiment(self._phrases(drops)))
        effects: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for (row, start, end), drop in drops.items():
            effects[row][" ".join(self._texts[row][start:end].lower().split())] += drop / MILLION
        return effects

    def _phrases(self, drops: dict[_Blank, int]) -> list[_Blank]:
        """List the words that matter. One that does nothing without its neighbour is joined to it."""
        words = [word for word, drop in drops.items() if drop]
        neighbours = {
            _Blank(first.row, first.start, second.end): (first, second)
            for first, second in pairwise(words)
            if first.row == second.row and second.start - first.end <= _MOST_CHARACTERS_BETWEEN
        }
        joined = {
            second
            for (first, second), drop in zip(
                neighbours.values(), self._drops(list(neighbours)).values(), strict=True
            )
            if drop in (drops[first], drops[second])
        }
        phrases: list[_Blank] = []
        for word in words:
            phrases.append(phrases.pop()._replace(end=word.end) if word in joined else word)
        return phrases

    def _with_sentiment(self, phrases: list[_Blank]) -> list[_Blank]:
        """Leave out what is neutral by itself, such as an "and" that only decides who is addressed."""
        reply = {
            "text": pa.array([self._texts[row][start:end] for row, start, end in phrases], pa.string()),
            "language": self._posts["language"].take(np.array([phrase.row for phrase in phrases], int)),
            "reply_author_handle": pa.repeat(_FILLER, len(phrases)),
        }
        scored = self._scorer.score(padded(reply, POSTS, len(phrases)))["targets"].to_pylist()
        return [phrase for phrase, targets in zip(phrases, scored, strict=True) if targets[-1]["score"] != 0]

    def _drops(self, blanks: list[_Blank]) -> dict[_Blank, int]:
        """Give how far a score falls with a part of its text blanked, or 0 if there is then no score."""
        posts = self._posts.take(np.array([blank.row for blank in blanks], int))
        texts = [
            self._texts[row][:start] + self._filler * (end > start) + self._texts[row][end:]
            for row, start, end in blanks
        ]
        blanked = posts.select(POSTS.names).set_column(
            POSTS.names.index("text"), "text", pa.array(texts, pa.string())
        )
        scored = scored_with_parents(self._scorer.score, blanked)["targets"].to_pylist()
        drops = dict.fromkeys(blanks, 0)
        for blank, targets, wanted in zip(blanks, scored, posts["target"].to_pylist(), strict=True):
            if (score := _score_toward(wanted, targets)) is not None:
                drops[blank] = wanted["score"] - score
        return drops


def _score_toward(wanted: dict[str, Any], targets: list[dict[str, Any]]) -> int | None:
    """Find a target's new score. A parent's author was scored without a name, unless the text gives it."""
    name = (wanted["handle"] or "").lower()
    same = [target for target in targets if target | {"score": wanted["score"]} == wanted]
    if not same and wanted["kind"] != "mention":
        same = [target for target in targets if name and (target["handle"] or "").lower() == name]
        same += [target for target in targets if target["kind"] == wanted["kind"]]
    return same[0]["score"] if same else None
