"""Runs `compare` and `robustness` on a study, and gives the answer that follows from them."""

from collections.abc import Mapping
from typing import NamedTuple

import pyarrow as pa

from riftwatch.analysis.comparison.compare import DISAGREEMENT, GAP, SIGNIFICANCE, answers, compare
from riftwatch.analysis.comparison.conclusions import Conclusion
from riftwatch.analysis.comparison.headlines import VariedFigures, measure_variations
from riftwatch.analysis.comparison.permutation import draws_for, p_value_toward_opponents
from riftwatch.analysis.comparison.pooled import Finding
from riftwatch.analysis.comparison.robustness import Robustness, summarise
from riftwatch.analysis.comparison.study import Study
from riftwatch.analysis.comparison.variations import AS_MEASURED
from riftwatch.present.findings.answer import Answer
from riftwatch.present.findings.debate import Findings
from riftwatch.present.findings.evidence import Claim, Evidence, Lead, SideEvidence
from riftwatch.present.findings.outlying_periods import when_sentences
from riftwatch.present.findings.tones import Bounded


class Assessment(NamedTuple):
    answer: Answer
    tests: pa.Table  # the rows of `compare`
    robustness: Robustness

    @property
    def conclusions(self) -> list[str]:
        """Give the headline, whether a period stands out, and what each test shows. None holds a figure."""
        tests = (answer.removesuffix(DISAGREEMENT) for answer in answers(self.tests))
        return [self.answer.headline, next(when_sentences(self.answer.findings.sides)), *tests]


def assess(study: Study) -> Assessment:
    """Assess a study that was read with its texts."""
    names = list(study.results.debate.sides)
    tests, found = compare(study.interactions, names), measure_variations(study)
    answer = Answer(Findings(study.results), _evidence(names, study, tests, found))
    return Assessment(answer, tests, summarise(names, found))


def _evidence(names: list[str], study: Study, tests: pa.Table, found: VariedFigures) -> Evidence:
    p_values = {row["side"]: row["p_value"] for row in tests.to_pylist() if row["question"] == GAP}
    sides = []
    for name, of_side in zip(names, found.by_side, strict=True):
        tone_in, tone_out, gap = (
            _claim({variation: getattr(figures, figure) for variation, figures in of_side.items()})
            for figure in SideEvidence._fields[1:]
        )
        if tone_in and tone_out and gap:
            gap = gap if p_values[name] < SIGNIFICANCE else Claim(gap.figure, 0)
            sides.append(SideEvidence(name, tone_in, tone_out, gap))
    coldest, widest = (
        Lead(names[contrast.side], names[contrast.rival], by)
        if contrast and (by := _claim(contrast.by))
        else None
        for contrast in (found.coldest, found.widest)
    )
    if coldest and coldest.is_clear:
        pair = names.index(coldest.side), names.index(coldest.rival)
        if p_value_toward_opponents(study.interactions, *pair, draws_for(study.interactions)) >= SIGNIFICANCE:
            coldest = coldest._replace(by=Claim(coldest.by.figure, 0))
    interactions = sum(round(of_side[AS_MEASURED].interactions.estimate or 0) for of_side in found.by_side)
    variations, accounts = len(found.by_side[0]) - 1, len(study.is_inferred)
    return Evidence(sides, coldest, widest, interactions, variations, accounts, int(study.is_inferred.sum()))


def _claim(found: Mapping[str, Finding]) -> Claim | None:
    value, low, high, _ = found[AS_MEASURED]
    if value is None or low is None or high is None:
        return None
    conclusion = Conclusion("", dict(found))
    failures = [variation for variation in found if conclusion.sign and not conclusion.held(variation)]
    return Claim(Bounded(value, low, high), conclusion.sign, failures)
