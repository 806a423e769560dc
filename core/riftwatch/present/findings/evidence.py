"""What the tests over a whole study found, in the form in which an `Answer` reads it."""

from collections.abc import Sequence
from typing import NamedTuple

from riftwatch.present.findings.tones import Bounded


class Claim(NamedTuple):
    """A figure over the whole study, and whether it can be distinguished from 0."""

    figure: Bounded
    sign: int  # 1 if it is shown to be above 0, -1 if below, and otherwise 0
    failures: Sequence[str] = ()  # the variations of `robustness` under which that could not be shown


class SideEvidence(NamedTuple):
    name: str
    tone_in: Claim
    tone_out: Claim
    gap: Claim


class Lead(NamedTuple):
    """How far one side is ahead of its rival: the side whose difference is least certain."""

    side: str
    rival: str
    by: Claim

    @property
    def is_clear(self) -> bool:
        return self.by.sign > 0


class Evidence(NamedTuple):
    sides: Sequence[SideEvidence]  # those with enough pairs for a test
    coldest: Lead | None  # by the tone toward opponents; None with fewer than two such sides
    widest: Lead | None  # by the gap
    interactions: int  # behind the tones
    variations: int
    accounts: int  # behind the tones
    inferred_accounts: int  # of those; the user gave the sides of the others
