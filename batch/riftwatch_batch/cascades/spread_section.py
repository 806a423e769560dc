"""The report's section on spread within and across sides (Pena et al., Figure 3.11)."""

import numpy as np

from riftwatch.present.charts import SLATE, Bar, Series, error_bars, histogram, scatter
from riftwatch.present.findings.phrases import counted, percent
from riftwatch.support.array_types import Array
from riftwatch_batch.cascades.inference import Inferred
from riftwatch_batch.cascades.measures import ENOUGH_WITH_A_SIDE, LOYALTIES
from riftwatch_batch.cascades.shape_section import side_styles
from riftwatch_batch.report import Figure, Headline, Section

TITLE = "Inferred spread within and across sides"
FEWEST_STEPS = 20
BINS = 10

_EDGES = np.arange(BINS + 1) / BINS
_LARGE = f"with at least {ENOUGH_WITH_A_SIDE} accounts of known side"


def spread_section(found: Inferred) -> Section:
    spread, sides = found.spread, list(found.corpus.debate.sides)
    steps, within = int(spread.steps.sum()), int(spread.steps.trace())
    crossing = 1 - within / steps if steps >= FEWEST_STEPS else None
    headlines = [Headline("The share of inferred cascade steps that cross sides", crossing, ".1%")]
    if crossing is None:
        why = f"It takes {FEWEST_STEPS} steps between accounts of known side, and the cascades hold {steps}."
        return Section(TITLE, headlines=headlines, too_little=why)

    sentences = [
        f"Of {steps:,} inferred steps between accounts of known side, "
        f"{percent(within, steps)} stayed within a side."
    ]
    caption = "Where the steps from each side's accounts lead."
    origins, targets = [f"From {side}" for side in sides], [f"to {side}" for side in sides]
    parts = [_shares_by_row("Steps from side to side", caption, origins, "step", targets, spread.steps)]
    large = spread.with_side >= ENOUGH_WITH_A_SIDE
    if large.any():
        mixed = int(np.count_nonzero(4 * spread.members[large].max(axis=1) < 3 * spread.with_side[large]))
        sentences.append(
            f"In {mixed:,} of the {counted(int(large.sum()), 'cascade')} {_LARGE}, "
            "no side had three quarters of them."
        )
        title, caption = "Share of a cascade on its seed's side", f"Of the cascades {_LARGE}."
        seeds = [f"Seed on {side}" for side in sides]
        loyalty = _shares_by_row(title, caption, seeds, "cascade", list(LOYALTIES), spread.loyalties())
        parts += [loyalty, _make_up(found, large)]
    else:
        sentences.append(f"There is no cascade {_LARGE}, so the figures on those are left out.")
    sentences.append("Sides are inferred partly from reposts, so these figures overstate their separation.")
    return Section(TITLE, sentences, [*parts, _make_up_by_seed(found)], headlines)


def _shares_by_row(
    title: str, caption: str, rows: list[str], noun: str, columns: list[str], counts: Array
) -> Figure:
    groups = {
        f"{row} ({counted(sum(of_row), noun)})": [
            Bar(column, SLATE, count / sum(of_row) if any(of_row) else None)
            for column, count in zip(columns, of_row, strict=True)
        ]
        for row, of_row in zip(rows, counts.tolist(), strict=True)
    }
    return Figure(title, caption, error_bars(title, groups, f"Share of the {noun}s", ".1%"), narrow=True)


def _binned(found: Inferred, chosen: Array) -> Array:
    """Count cascades by the first side's share. Integer division keeps 3/10 exactly in its own bin."""
    bins = BINS * found.spread.members[chosen, 0] // found.spread.with_side[chosen]
    return np.bincount(np.minimum(bins, BINS - 1), minlength=BINS)


def _share_title(found: Inferred) -> str:
    return f"Share of {side_styles(found)[0][0]} among accounts of known side"


def _make_up(found: Inferred, large: Array) -> Figure:
    title, counts = "Make-up of large cascades", _binned(found, large)
    chart = histogram(title, _EDGES, counts, _share_title(found), "Cascades")
    return Figure(title, f"The cascades {_LARGE}.", chart, narrow=True)


def _make_up_by_seed(found: Inferred) -> Figure:
    series = []
    for side, (label, colour) in side_styles(found).items():
        counts = _binned(found, (found.spread.seed_sides == side) & (found.spread.with_side > 0))
        if counts.any():
            series.append(Series(label, colour, _EDGES[:-1] + 0.5 / BINS, counts / counts.sum(), joined=True))
    title = "Make-up of cascades, by the seed's side"
    chart = scatter(title, series, _share_title(found), "Share of cascades")
    return Figure(title, "Cascades of any size, in tenths.", chart, narrow=True)
