"""The supervision: each account's uses of seed hashtags, and the pinned accounts, whose side is given."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.settings import NO_SIDE
from riftwatch.support.array_types import Float32s, Int8s, Int32s, Integers, UInt64s
from riftwatch.support.arrays import find_sorted, grown
from riftwatch.support.hashing import hash_rows

UNPINNED = -1
STRENGTH = 0.75  # log-odds per unit of ln(1 + uses); other evidence can outweigh it
PURITY = 0.75  # a seed account gives more than this share of its uses to one side
FREQUENT_USES, FEWEST_FREQUENT_USERS = 4, 20


@dataclass
class Seeds:
    uses: Float32s  # by account and side; a hashtag that closes a post counts twice
    pin_names: UInt64s  # hashes, ascending
    pin_sides: Int8s
    pinned: Int8s = field(default_factory=lambda: np.zeros(0, np.int8))  # a side, NO_SIDE or UNPINNED

    @staticmethod
    def start(side_count: int, pins: dict[str, int]) -> "Seeds":
        names = hash_rows(pa.array(list(pins), pa.string()))
        order = np.argsort(names)
        sides = np.array(list(pins.values()), np.int8)
        return Seeds(np.zeros((0, side_count), np.float32), names[order], sides[order])

    def make_room(self, accounts: int) -> None:
        self.uses = grown(self.uses, accounts)
        self.pinned = grown(self.pinned, accounts, fill=UNPINNED)

    def pin(self, accounts: Integers, names: pa.Array) -> Integers:
        """Pin those of some newly named accounts whose side is given, and return them."""
        if len(self.pin_names) == 0:
            return accounts[:0]
        places = find_sorted(self.pin_names, hash_rows(pc.utf8_lower(names)))
        self.pinned[accounts[places >= 0]] = self.pin_sides[places[places >= 0]]
        return accounts[places >= 0]

    def update(self, authors: Integers, seed_uses: Int32s) -> None:
        posts, sides, closing = seed_uses.T
        np.add.at(self.uses, (authors[posts], sides), (1 + closing).astype(np.float32))

    def keep_only(self, accounts: Integers, sides: Int8s) -> None:
        """Forget what some accounts did with the seed hashtags of any side but the one given."""
        self.uses[accounts] *= np.arange(self.uses.shape[1]) == sides[:, None]

    def merge(self, absorbed: Integers, survivors: Integers) -> None:
        np.add.at(self.uses, survivors, self.uses[absorbed])
        inherits = (self.pinned[survivors] == UNPINNED) & (self.pinned[absorbed] != UNPINNED)
        self.pinned[survivors[inherits]] = self.pinned[absorbed[inherits]]
        self.uses[absorbed], self.pinned[absorbed] = 0, UNPINNED

    def sides(self, accounts: Integers) -> Int8s:
        """Return the side of which each account is a seed, or -1."""
        uses, sides = self._uses(accounts), self.pinned[accounts]
        enough = PURITY * uses.sum(axis=0)
        for side, of_side in enumerate(uses):
            sides[(of_side > enough) & (sides == UNPINNED)] = side
        sides[sides == NO_SIDE] = -1
        return sides

    def judge(self, accounts: Integers) -> Float32s:
        """Return a logit for each side and account."""
        return np.float32(STRENGTH) * np.log1p(self._uses(accounts))

    def loyalty(self, accounts: Integers) -> float:
        """Give the share of the frequent users of seeds who keep to one side's, or 1 if there are few."""
        uses = self._uses(accounts)
        totals = uses.sum(axis=0)
        frequent = np.flatnonzero(totals >= FREQUENT_USES)
        loyal = uses.max(axis=0)[frequent] > PURITY * totals[frequent]
        return float(loyal.mean()) if len(frequent) >= FEWEST_FREQUENT_USERS else 1.0

    def counts(self, accounts: Integers) -> list[int]:
        """Count the seed accounts of each side."""
        sides = self.sides(accounts)
        counts: list[int] = np.bincount(sides[sides >= 0], minlength=self.uses.shape[1]).tolist()
        return counts

    def _uses(self, accounts: Integers) -> Float32s:
        return np.ascontiguousarray(self.uses.take(accounts, axis=0).T)
