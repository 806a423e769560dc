"""What `robustness` reports: a table of the headline figures, and which conclusions held."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from riftwatch.analysis.comparison.conclusions import Conclusion, direction
from riftwatch.analysis.comparison.headlines import Headlines, VariedFigures, measure_variations
from riftwatch.analysis.comparison.pooled import (
    Finding,
)
from riftwatch.analysis.comparison.study import Study
from riftwatch.analysis.comparison.variations import AS_MEASURED

COLUMNS = pa.schema(
    {"variation": pa.string(), "side": pa.string(), "interactions": pa.int64()}
    | dict.fromkeys(["gap", "gap_low", "gap_high", "tone_in", "tone_out", "mean_l"], pa.float64())
    | {"largest_gap": pa.bool_(), "held": pa.bool_()}
)


class Robustness(NamedTuple):
    figures: pa.Table
    conclusions: list[str]


def robustness(study: Study) -> Robustness:
    """Work out the headline figures under each variation, and say which conclusions held."""
    return summarise(list(study.results.debate.sides), measure_variations(study))


def summarise(names: Sequence[str], measured: VariedFigures) -> Robustness:
    by_side = measured.by_side
    found = {variation: [side[variation] for side in by_side] for variation in by_side[0]}
    conclusions = [
        _conclusions(name, names[rival], of_side)
        for name, rival, of_side in zip(names, measured.rivals, by_side, strict=True)
    ]
    rows = [
        _row(figures) | {"variation": variation, "side": name, "held": _held(ours, variation)}
        for variation, sides in found.items()
        for name, figures, ours in zip(names, sides, conclusions, strict=True)
    ]
    sentences = [conclusion.sentence for ours in conclusions for conclusion in ours]
    if not any(direction(side.lead) == 1 for side in found[AS_MEASURED]):
        sentences.append("No side can be shown to have the largest gap.")
    return Robustness(pa.Table.from_pylist(rows, COLUMNS), sentences)


def _row(figures: Headlines) -> dict[str, Any]:
    return {
        "interactions": round(figures.interactions.estimate or 0),
        "gap": figures.gap.estimate,
        "gap_low": figures.gap.low,
        "gap_high": figures.gap.high,
        "tone_in": figures.tone_in.estimate,
        "tone_out": figures.tone_out.estimate,
        "mean_l": figures.mean_l.estimate,
        "largest_gap": {1: True, -1: False}.get(direction(figures.lead)),
    }


def _held(conclusions: Sequence[Conclusion], variation: str) -> bool | None:
    drawn = [conclusion.held(variation) for conclusion in conclusions if conclusion.sign]
    return all(drawn) if drawn else None


def _conclusions(name: str, rival: str, found: dict[str, Headlines]) -> list[Conclusion]:
    def of(figure: str) -> dict[str, Finding]:
        return {variation: getattr(figures, figure) for variation, figures in found.items()}

    conclusions = [
        Conclusion(f"The gap of {name}", of("gap")),
        Conclusion(f"The tone of {name} toward opponents", of("tone_out")),
    ]
    lead = Conclusion(f"The gap of {name}", of("lead"), f"that of {rival}")
    return [*conclusions, lead] if lead.sign == 1 else conclusions
