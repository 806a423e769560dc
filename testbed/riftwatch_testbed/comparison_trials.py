"""How often `compare` is right: in invented debates, and in real talk whose sides are dealt at random."""

from dataclasses import replace

import numpy as np
import pandas as pd

from riftwatch.analysis.comparison.compare import CHANGE, DIFFERENCE, GAP, compare
from riftwatch.analysis.comparison.interactions import ScoredInteractions
from riftwatch.posts.days import WEEK_DAYS
from riftwatch_testbed.invented_weeks import (
    FIRST_MONDAY,
    NEUTRAL_SHARE,
    SIDES,
    draw_habits,
    interactions,
    millionths,
)

NAMES = ("a", "b")


def invented_talk(
    gaps: np.ndarray, size: int, rng: np.random.Generator, week_sd: float = 0, autocorrelation: float = 0
) -> ScoredInteractions:
    """Draw one week for each row of `gaps`, which has each side's true gap. Weekly shocks are AR(1)."""
    habits, shocks, weeks = draw_habits(rng), rng.normal(0, week_sd, (2, 2)), []
    for week, gap in enumerate(gaps):
        shocks = autocorrelation * shocks + rng.normal(0, week_sd * np.sqrt(1 - autocorrelation**2), (2, 2))
        count = int(size * 3 ** rng.uniform(-0.5, 0.5))
        # Neutral scores dilute the difference of the tones.
        tones = 0.1 + shocks[0], 0.1 + shocks[0] - gap / (1 - NEUTRAL_SHARE) - shocks[1]
        days = FIRST_MONDAY + week * WEEK_DAYS + rng.integers(WEEK_DAYS, size=count)
        weeks.append((days, *interactions(count, *tones, habits, rng)))
    days, sources, targets, scores = map(np.concatenate, zip(*weeks, strict=True))
    # Halving the scores keeps them from being clipped, which would move the true gap.
    return ScoredInteractions.of(
        sources, targets, days, millionths(scores / 2), SIDES, 2, np.arange(len(SIDES))
    )[0]


def coverage(
    weeks: int, after: int, size: int, debates: int, rng: np.random.Generator, **shocks: float
) -> pd.Series:
    """Give the share of each question's intervals that hold the truth. The last weeks are `after`."""
    truth, at = {GAP: 0.1, DIFFERENCE: 0, CHANGE: 0}, FIRST_MONDAY + (weeks - after) * WEEK_DAYS
    talks = (invented_talk(np.full((weeks, 2), 2 * truth[GAP]), size, rng, **shocks) for _ in range(debates))
    rows = pd.concat(compare(talk, NAMES, at, draws=1).to_pandas() for talk in talks).dropna()
    return rows["question"].map(truth).between(rows["low"], rows["high"]).groupby(rows["question"]).mean()


def false_positives(talk: ScoredInteractions, deals: int, rng: np.random.Generator) -> pd.Series:
    """Give the share of each question's p-values up to 0.05, with random sides and a random day to cut at."""
    tables = []
    for _ in range(deals):
        at = int(np.quantile(talk.days, rng.uniform(0.2, 0.8)))
        tables.append(compare(replace(talk, sides=rng.permutation(talk.sides)), NAMES, at, draws=19))
    rows = pd.concat(table.to_pandas() for table in tables).dropna()
    return (rows["p_value"] <= 0.05).groupby(rows["question"]).mean()
