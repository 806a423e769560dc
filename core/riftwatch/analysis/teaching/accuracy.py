"""How well scores separate the negative texts from the others."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.optimize import brentq
from scipy.stats import mannwhitneyu, norm

from riftwatch.debate.file import Debate
from riftwatch.posts.schema import MILLION, POSTS, padded
from riftwatch.score.scorers import ChosenScorer
from riftwatch.support.array_types import Bools, Float64s

_ADDRESSEE = "the addressee"  # no text can mention this
_Z = float(norm.ppf(0.975))


class Auc(NamedTuple):
    """A ROC AUC with its 95% interval."""

    estimate: float
    low: float
    high: float


def auc(scores: Float64s, is_negative: Bools) -> Auc:
    """Return the chance that a negative text scores below another text. A tie counts half.

    The interval is a score interval, like Wilson's, with Hanley and McNeil's variance at the mean of the two
    sample sizes. It has a width even if the two groups do not overlap.

    >>> [round(value, 2) for value in auc(np.arange(20), np.arange(20) < 10)]
    [1.0, 0.8, 1.0]
    """
    negative, other = scores[is_negative], scores[~is_negative]
    pairs, mean_size = len(negative) * len(other), len(scores) / 2
    seen = float(mannwhitneyu(other, negative, method="asymptotic").statistic / pairs)

    def excess_over_margin(area: float) -> float:
        dependence = (mean_size - 1) * ((1 - area) / (2 - area) + area / (1 + area))
        return abs(area - seen) - _Z * math.sqrt(area * (1 - area) * (1 + dependence) / pairs)

    inside = min(max(seen, 1e-9), 1 - 1e-9)  # at 0 and 1 the variance vanishes
    low, high = (end if seen == end else brentq(excess_over_margin, end, inside) for end in (0.0, 1.0))
    return Auc(seen, low, high)


def reply_scores(texts: Sequence[str], debate: Debate) -> Float64s:
    """Score texts as replies, with the debate's scorer. A text that it does not cover gets NaN."""
    columns = {"text": pa.array(texts, pa.string()), "reply_author_handle": pa.repeat(_ADDRESSEE, len(texts))}
    lists = ChosenScorer(debate).score(padded(columns, POSTS, len(texts)))["targets"]
    targets = pc.list_flatten(lists)
    is_reply = pc.equal(pc.struct_field(targets, "handle"), _ADDRESSEE)
    scores = np.full(len(texts), np.nan)
    rows = pc.list_parent_indices(lists).filter(is_reply).to_numpy()
    scores[rows] = pc.struct_field(targets, "score").filter(is_reply).to_numpy() / MILLION
    return scores
