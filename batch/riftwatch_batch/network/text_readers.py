"""What the paper reads in the text of posts: AFINN scores and seed hashtags.

See Pena et al., section 3.2.1 and Appendix A.1 for the scores, and Appendix B.2 for sides from hashtags.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.debate.file import Debate
from riftwatch.score import Scorer
from riftwatch.score.scorer import as_scored
from riftwatch.score.valences import afinn_111
from riftwatch.support.array_types import Array, Column
from riftwatch.support.arrays import integers
from riftwatch.support.compiled import whole
from riftwatch_batch.network.mixing import NONE, confusion

_NOT_WORDS = r"https?://\S+|@\w+|\B'|'\B|[^\pL\pN_' ]"


class AfinnSums:
    """Reads, for each post, the sum of its positive words' ratings and that of its negative ones.

    They are NaN for a post that is not in English, whatever the store's own scorer covers.
    """

    columns = ("text", "language", "platform")

    def __init__(self) -> None:
        lexicon = afinn_111()
        self._words, self._ratings = pa.array(list(lexicon)), np.array([*lexicon.values(), 0])
        self._english = Scorer(Debate("afinn", {}))
        self._sums = [np.zeros((0, 2), np.float32)]

    def update(self, posts: pa.Table) -> None:
        is_english = self._english.covers(posts)[:, None]
        sums = self.of(as_scored(posts)["text"])
        self._sums.append(np.where(is_english, sums, np.nan).astype(np.float32))

    def of_posts(self) -> Array:
        return np.concatenate(self._sums)

    def of(self, texts: Column) -> Array:
        """Give each text's positive and negative sum.

        >>> AfinnSums().of(pa.array(["Good, 'good' and BAD @evil", ""])).tolist()
        [[6, 3], [0, 0]]
        """
        plain = pc.replace_substring_regex(pc.utf8_lower(whole(texts)), _NOT_WORDS, " ")
        words = pc.ascii_split_whitespace(plain)
        ratings = self._ratings[integers(pc.index_in(words.flatten(), self._words).fill_null(-1))]
        rows = integers(pc.list_parent_indices(words))
        sums = [np.bincount(rows, np.maximum(sign * ratings, 0), len(texts)) for sign in (1, -1)]
        return np.column_stack(sums).astype(np.int32)


def afinn_scores(sums: Array, in_mutual_network: Array) -> Array:
    """Score as 5 · positive / max positive - 5 · |negative| / max |negative|, over the mutual network.

    >>> afinn_scores(np.array([[50, 0], [10, 40], [90, 0]]), np.array([True, True, False]))
    array([ 5., -4.,  9.])
    """
    scaled = 5 * sums.astype(float) / np.nanmax(sums[in_mutual_network], axis=0, initial=1)
    return np.asarray(scaled[:, 0] - scaled[:, 1])


class SeedHashtags:
    """Reads, for each post, the side whose seed hashtags it uses most."""

    columns = ("hashtags",)

    def __init__(self, debate: Debate) -> None:
        owners = {tag: number for number, side in enumerate(debate.sides.values()) for tag in side.hashtags}
        self._tags, self._owners = pa.array(list(owners), pa.string()), np.array([*owners.values(), NONE])
        self._side_count = len(debate.sides)
        self._of_posts = [np.zeros(0, np.int8)]

    def update(self, posts: pa.Table) -> None:
        tags = whole(posts["hashtags"])
        owners = self._owners[integers(pc.index_in(tags.flatten(), self._tags).fill_null(-1))]
        votes = confusion(integers(pc.list_parent_indices(tags)), owners, len(posts), self._side_count)
        self._of_posts.append(plurality(votes).astype(np.int8))

    def of_accounts(self, authors: Array, accounts: int) -> Array:
        """The most frequent side of each account's posts."""
        return plurality(confusion(authors, np.concatenate(self._of_posts), accounts, self._side_count))


def plurality(votes: Array) -> Array:
    """Return the column with the most votes in each row, or NONE in a tie.

    >>> plurality(np.array([[2, 1], [1, 1], [0, 0], [0, 1]]))
    array([ 0, -1, -1,  1])
    """
    leading = votes == votes.max(axis=1, keepdims=True)
    return np.where(leading.sum(axis=1) == 1, votes.argmax(axis=1), NONE)
