"""The hashtags that most accounts of each side used."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.analysis.subjects.account_names import AccountNames
from riftwatch.analysis.subjects.distinctive import FEWEST_ACCOUNTS
from riftwatch.support.arrays import distinct, integers
from riftwatch.support.compiled import whole
from riftwatch_batch.corpus import Corpus, Piece

MOST_LISTED = 15  # as in the paper
_MOST_CHECKED = 200  # for being a name


class TopHashtag(NamedTuple):
    hashtag: str
    accounts: int
    uses: int
    share: float  # of all uses of hashtags by the side


class HashtagCounter:
    """A `TextReader` that keeps each use of a hashtag by an account with a side."""

    columns = ("hashtags",)

    def __init__(self) -> None:
        self._tags, self._users = [pa.array([], pa.string())], [np.zeros(0, np.int32)]

    def update(self, piece: Piece) -> None:
        lists = whole(piece.table["hashtags"])
        rows = integers(pc.list_parent_indices(lists))
        has_side = piece.sides[rows] >= 0
        self._tags.append(lists.flatten().filter(has_side))
        self._users.append(piece.authors[rows[has_side]])

    def top(self, corpus: Corpus, names: AccountNames) -> dict[str, list[TopHashtag]]:
        """Rank each side's hashtags by accounts, so that no busy account can lead the list. Call it once."""
        tags, users = pa.chunked_array(self._tags), np.concatenate(self._users)
        del self._tags, self._users  # later analyses need the memory
        known = pc.unique(tags).sort()
        numbers, sides = integers(pc.index_in(tags, known)), corpus.accounts.sides[users]
        found = {}
        for side, name in enumerate(corpus.debate.sides):
            used, by = numbers[sides == side], users[sides == side].astype(np.int64)
            uses, accounts = np.bincount(used), np.bincount(distinct(by * len(known) + used) % len(known))
            ranked = np.lexsort([-uses, -accounts])[:_MOST_CHECKED]
            top = [
                TopHashtag(f"#{known[n].as_py()}", int(accounts[n]), int(uses[n]), uses[n] / len(used))
                for n in ranked[accounts[ranked] >= FEWEST_ACCOUNTS].tolist()
            ]
            private = names.among([tag.hashtag for tag in top])
            found[name] = [tag for tag in top if tag.hashtag not in private][:MOST_LISTED]
        return found
