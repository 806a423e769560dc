"""The hashtags and words that authors wrote themselves, as the scorer tokenises them in any script."""

import numpy as np
import pandas as pd
import pyarrow as pa

from riftwatch.analysis.comparison.copied_texts import FEWEST_WORDS
from riftwatch.score.dialects import dialects_of
from riftwatch.score.scorer import as_scored
from riftwatch.score.tokens import HASHTAG, PAIR, tokenise
from riftwatch.support.array_types import Array, Bools, UInt64s
from riftwatch.support.arrays import run_starts
from riftwatch.support.compiled import byte_rows, whole

COLUMNS = ("platform", "text")
_POSTS_AT_ONCE = 2_000
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Uses:
    """Each use of a term in some posts. Mentions, links, quoted words and copied texts are left out.

    >>> texts = ["@ann Tea! #Tea http://a.b", "so sign our great petition now", "sign our great petition now"]
    >>> uses = Uses(pa.table({"platform": ["twitter"] * 3, "text": texts}))
    >>> [uses.spelling(term) for term in uses.terms], uses.posts.tolist()
    (['tea', '#tea', 'so'], [0, 0, 1])
    """

    def __init__(self, posts: pa.Table) -> None:
        posts = as_scored(posts.select(COLUMNS))
        self._texts = whole(posts["text"].fill_null(""))
        dialects = dialects_of(posts["platform"])
        blocks = (self._tokenised(start, dialects) for start in range(0, max(1, len(posts)), _POSTS_AT_ONCE))
        terms, rows, starts, ends, is_pair = (np.concatenate(column) for column in zip(*blocks, strict=True))
        own = ~(_in_repeated_passage(terms, rows) | _in_repeated_post(terms, rows))
        self.terms: UInt64s = terms[own]  # a hash, which ignores case
        self.posts: Array = rows[own]
        self._starts, self._ends, self._is_pair = starts[own], ends[own], is_pair[own]

    def spelling(self, term: np.uint64) -> str:
        """Give a term in lower case. The shortest use is taken, since "Ann's" and "Ann" are one term."""
        uses = np.flatnonzero(self.terms == term)
        use = uses[np.argmin(self._ends[uses] - self._starts[uses])]
        text: bytes = self._texts[int(self.posts[use])].as_py().encode()
        written = text[self._starts[use] : self._ends[use]].decode(errors="ignore")
        if self._is_pair[use]:  # pairs overlap, so each token ends after its first character
            written = text[self._starts[use] :].decode(errors="ignore")[: len(written) + 1]
        return written.lower().replace("＃", "#")

    def _tokenised(self, first_row: int, dialects: Array) -> tuple[Array, ...]:
        texts = byte_rows(self._texts.slice(first_row, _POSTS_AT_ONCE))
        offsets, tokens = tokenise(texts, dialects[first_row : first_row + _POSTS_AT_ONCE])
        rows = np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))
        is_term = tokens["kind"] <= HASHTAG
        rows, tokens = rows[is_term], tokens[is_term]
        starts, ends = (tokens[end] - texts.offsets[rows] for end in ("start", "end"))
        terms = tokens["key"] + _HASH_MULTIPLIER * tokens["kind"]
        return terms, rows + first_row, starts, ends, tokens["style"] & PAIR != 0


def _in_repeated_passage(terms: UInt64s, posts: Array) -> Bools:
    """Mark the terms in any `FEWEST_WORDS` in a row that occur twice. An edited copy still has many.

    The first occurrence is marked too. Otherwise every common phrase would stand out in the earliest days.
    """
    count = max(0, len(terms) - FEWEST_WORDS + 1)
    passages = np.zeros(count, np.uint64)
    for step in range(FEWEST_WORDS):
        passages = passages * _HASH_MULTIPLIER + terms[step : step + count]
    starts = np.flatnonzero(posts[:count] == posts[FEWEST_WORDS - 1 :])
    repeated = starts[pd.Series(passages[starts]).duplicated(keep=False).to_numpy()]
    marked = np.zeros(len(terms), bool)
    for step in range(FEWEST_WORDS):
        marked[repeated + step] = True
    return marked


def _in_repeated_post(terms: UInt64s, posts: Array) -> Bools:
    """Mark the terms of posts that have the same terms as another post, however few and in any order."""
    starts = run_starts(posts)
    is_repeated = pd.Series(np.add.reduceat(terms, starts)).duplicated(keep=False).to_numpy()
    return np.repeat(is_repeated, np.diff(starts, append=len(posts)))
