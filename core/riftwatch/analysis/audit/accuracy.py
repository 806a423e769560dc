"""Precision, recall and balanced accuracy, from a sample that was stratified by the inferred side.

Each stratum's answers stand for all its accounts. Intervals are quantiles under Jeffreys' prior on each
stratum's error rate, so they have a width even where no error was seen.
"""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from riftwatch.store.audits import Stratum
from riftwatch.support.array_types import Array

POSTERIOR_DRAWS = 10_000


class Rate(msgspec.Struct, frozen=True):
    value: float
    low: float  # a 95% interval
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1%} ({self.low:.1%} to {self.high:.1%})"


class Accuracy(NamedTuple):
    """The audit's rates, None if undefined. Matrix rows are inferred sides, and columns are labels."""

    answers: Array
    accounts: Array  # the same, for all the accounts that the answers stand for; NaN where there is none
    precision: list[Rate | None]
    recall: list[Rate | None]
    balanced_accuracy: Rate | None
    unweighted_recall: float | None  # the mean over sides, straight from `answers`
    unweighted_precision: float | None  # likewise; what Pena et al. call balanced accuracy


def accuracy(strata: Sequence[Stratum], side_count: int) -> Accuracy:
    random = np.random.default_rng(0)
    answers, accounts = np.zeros((side_count, side_count), int), np.zeros((side_count, side_count))
    drawn = np.zeros((POSTERIOR_DRAWS, side_count, side_count))
    with np.errstate(invalid="ignore"):
        for stratum in strata:
            answers[stratum.side] += stratum.answers
            accounts[stratum.side] += stratum.accounts * np.divide(stratum.effective, sum(stratum.effective))
            drawn[:, stratum.side] += stratum.accounts * posterior_shares(stratum, POSTERIOR_DRAWS, random)
        (precision, recall), (precisions, recalls), raw = map(_rates, (accounts, drawn, answers))
    raw_precision, raw_recall = (None if np.isnan(rates).any() else float(rates.mean()) for rates in raw)
    return Accuracy(
        answers,
        accounts,
        list(map(with_credible_interval, precision, precisions.T)),
        list(map(with_credible_interval, recall, recalls.T)),
        with_credible_interval(recall.mean(), recalls.mean(axis=1)),
        raw_recall,
        raw_precision,
    )


def posterior_shares(stratum: Stratum, draws: int, random: np.random.Generator) -> Array:
    """Draw from the posterior of the shares of a stratum that are truly on each side."""
    sides = len(stratum.effective)
    prior = np.full(sides, min(0.5, 1 / (sides - 1)))  # at most one prior error, however many sides
    prior[stratum.side] = 0.5
    return random.dirichlet(prior + stratum.effective, draws)


def _rates(matrices: Array) -> tuple[Array, Array]:
    right = np.diagonal(matrices, axis1=-2, axis2=-1)
    return right / matrices.sum(axis=-1), right / matrices.sum(axis=-2)


def with_credible_interval(value: float, draws: Array) -> Rate | None:
    if np.isnan(value):
        return None
    low, high = np.quantile(draws, [0.025, 0.975])
    return Rate(float(value), float(min(low, value)), float(max(high, value)))
