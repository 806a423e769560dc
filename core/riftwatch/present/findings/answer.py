"""The answer to a reader's first questions: which side is more hostile, when, and how sure that is.

A side is called the more hostile one only if three things are shown: its tone toward opponents is negative,
that tone is colder than any other side's, and its gap is wider than any other side's. A wide gap alone may be
warmth toward allies, and a cold tone alone may be how the side writes to everyone.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from riftwatch.present.findings.debate import Findings
from riftwatch.present.findings.evidence import Claim, Evidence, Lead, SideEvidence
from riftwatch.present.findings.outlying_periods import when_sentences
from riftwatch.present.findings.phrases import listed, percent, with_its_sign
from riftwatch.present.findings.tones import UsualTones

_MOST_NAMED = 2  # results in a sentence


@dataclass(frozen=True)
class Answer:
    """`assessment.assess` makes one from a store's study."""

    findings: Findings
    evidence: Evidence
    terms = (
        "Tone is how friendly a side’s mentions, replies and quotes are, from -1 (hostile) to +1 (friendly). "
        "Allies are accounts on the same side, and opponents are those on another. "
        "The gap is the tone toward allies minus the tone toward opponents."
    )

    def __str__(self) -> str:
        paragraphs = (f"{question} {' '.join(said)}" for question, said in self.paragraphs.items())
        return "\n\n".join([self.headline, self.terms, *paragraphs])

    @property
    def paragraphs(self) -> dict[str, list[str]]:
        """Give the sentences that answer each question."""
        if not self.evidence.sides:
            return {"Why not?": self.findings.why_unmeasured or list(self._too_little())}
        return {
            "Which side?": [*self._comparison(), *self._too_little()],
            "Warmth or coldness?": list(self._meanings()),
            "When?": list(when_sentences(self.findings.sides)),
            "How sure?": list(self._certainty()),
        }

    @property
    def most_hostile(self) -> str | None:
        """Name the side that is shown to be the most hostile of those with enough data, if there is one."""
        coldest, widest = self.evidence.coldest, self.evidence.widest
        if not (coldest and widest and coldest.is_clear and widest.is_clear and coldest.side == widest.side):
            return None
        side = next(side for side in self.evidence.sides if side.name == coldest.side)
        return side.name if side.tone_out.sign < 0 < side.gap.sign else None

    @property
    def headline(self) -> str:
        sides, coldest, widest = self.evidence.sides, self.evidence.coldest, self.evidence.widest
        more = "more" if len(self.findings.sides) == 2 else "most"
        if not (coldest and widest):
            return f"There is too little data to tell which side is {more} hostile."
        among = "" if len(sides) == len(self.findings.sides) else " of those with enough data"
        if self.most_hostile:
            side = next(side for side in sides if side.name == self.most_hostile)
            if any(claim.failures for claim in (coldest.by, widest.by, side.tone_out, side.gap)):
                return f"The {more} hostile side{among} seems to be “{side.name}”, but not in every check."
            return f"The {more} hostile side{among} is “{side.name}”."
        negative = [side for side in sides if side.tone_out.sign < 0]
        if not negative:
            warm = [side for side in sides if side.gap.sign > 0 and side.tone_in.sign > 0]
            neither = "neither side" if more == "more" else f"no side{among}"
            warmth = f" {self._who_writes(warm)} more warmly to allies than to opponents." if warm else ""
            return f"Overall, {neither} can be shown to be hostile.{warmth}"
        to_allies = ", and to allies too" if all(side.tone_in.sign < 0 for side in negative) else ""
        negativity = f"{self._who_writes(negative)} negatively to opponents{to_allies}."
        if coldest.is_clear:
            colder = "colder" if more == "more" else f"coldest{among}"
            verb = "seems" if coldest.by.failures else "is"
            return f"{negativity} Toward opponents, “{coldest.side}” {verb} the {colder}."
        return f"We cannot tell which side is {more} hostile. {negativity}"

    @property
    def origin_of_sides(self) -> str:
        """Say how the accounts behind the tones got their sides, as a clause without a full stop."""
        inferred, every = self.evidence.inferred_accounts, self.evidence.accounts
        if not inferred:
            return "The accounts’ sides were all given, not inferred"
        if inferred == every:
            return "The accounts’ sides are inferred"
        return f"The sides of {percent(inferred, every)} of the accounts are inferred"

    def _names(self, names: list[str]) -> str:
        if len(names) < len(self.findings.sides):
            return listed(names)
        return "both sides" if len(names) == 2 else "all sides"

    def _who_writes(self, sides: list[SideEvidence]) -> str:
        """Begin a sentence. A side's name may be singular or plural, and it keeps its own letter case."""
        names = [side.name for side in sides]
        if len(names) == len(self.findings.sides):
            return f"{self._names(names).capitalize()} write"
        quoted = listed([f"“{name}”" for name in names])
        return f"The side {quoted} writes" if len(names) == 1 else f"The sides {quoted} write"

    def _comparison(self) -> Iterator[str]:
        coldest, widest = self.evidence.coldest, self.evidence.widest
        if not (coldest and widest):
            return
        if coldest.is_clear:
            yield f"The tone of {coldest.side} toward opponents is colder than {self._lead(coldest)}."
        elif coldest.by.figure.low > 0:
            yield (
                f"We cannot tell the tones toward opponents apart: that of {coldest.side} is "
                f"{_size(coldest.by.figure.value)} colder than that of {coldest.rival}, but sides that are "
                "assigned at random can differ as much."
            )
        else:
            low, high = coldest.by.figure[1:]
            yield (
                f"We cannot tell the tones toward opponents apart: that of {coldest.side} may be from "
                f"{_size(high)} colder to {_size(low)} warmer than that of {coldest.rival}."
            )
        if widest.is_clear:
            yield f"The gap of {widest.side} is wider than {self._lead(widest)}."
        elif coldest.is_clear:
            yield "But no gap is clearly the widest, so we cannot tell which side singles out opponents most."
        else:
            yield "No gap is clearly the widest either."

    def _lead(self, lead: Lead) -> str:
        value, low, high = lead.by.figure
        by = f"by {_size(value)} (95% interval {_size(low)} to {_size(high)})"
        if len(self.evidence.sides) == 2:
            return f"that of {lead.rival}, {by}"
        return f"that of every other side; against {lead.rival}, {by}"

    def _meanings(self) -> Iterator[str]:
        sides = defaultdict(list)
        for side in self.evidence.sides:
            sides[_meaning(side)].append(side.name)
        for meaning, names in sides.items():
            yield f"For {self._names(names)}, {meaning[0].lower()}{meaning[1:]}"

    def _too_little(self) -> Iterator[str]:
        tested = {side.name for side in self.evidence.sides}
        if names := [side.name for side in self.findings.sides if side.name not in tested]:
            yield f"For {self._names(names)}, too few accounts wrote to allies or to opponents for a test."

    def _claims(self) -> Iterator[tuple[str, Claim]]:
        """List every claim that the answer makes, the comparisons of sides first."""
        for figure, lead in (("colder tone", self.evidence.coldest), ("wider gap", self.evidence.widest)):
            if lead and lead.is_clear:
                yield f"the {figure} of {lead.side}", lead.by
        for side in self.evidence.sides:
            if side.tone_out.sign < 0:
                yield f"the negative tone of {side.name} toward opponents", side.tone_out
            if side.gap.sign:
                yield f"the gap of {side.name}", side.gap

    def _certainty(self) -> Iterator[str]:
        claims, checks = dict(self._claims()), self.evidence.variations
        doubts = [
            f"{what} held in {checks - len(claim.failures)}"
            for what, claim in claims.items()
            if claim.failures
        ]
        repeated = f"The tests were repeated in {checks} other ways, such as without the busiest accounts."
        if doubts:
            rest = " The other results held in all." if len(doubts) < len(claims) else ""
            yield f"{repeated} Some results are less sure: {listed(doubts, _MOST_NAMED)}.{rest}"
        elif claims:
            held = listed(list(claims)) if len(claims) <= _MOST_NAMED else "every result"
            yield f"{repeated} In all of them, {held} held."
        else:
            yield "No difference could be shown, which does not prove that there is none."
        used, every = self.evidence.interactions, self.findings.coverage.interactions
        share = ("only " if 2 * used < every else "") + percent(used, every)
        yield (
            f"The tones rest on {share} of the {every:,} mentions, replies "
            "and quotes: those with a score and a known side at both ends."
        )


def _size(value: float) -> str:
    """
    >>> _size(-0.123), _size(0.004)
    ('0.12', '0.004')
    """
    return with_its_sign(abs(value)).removeprefix("+")


def _meaning(side: SideEvidence) -> str:
    if not side.gap.sign:  # its interval may exclude 0 though the permutation test fails
        return "We cannot tell whether opponents are treated worse than allies."
    return UsualTones(1, side.tone_in.figure, side.tone_out.figure, side.gap.figure).meaning
