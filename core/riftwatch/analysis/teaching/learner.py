"""Fits the weights of a linear model, and predicts each text with a model that has not seen it.

The settings here were chosen by cross-validation on the training parts of benchmarks/teach.py.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from river import linear_model, optim
from scipy.optimize import nnls

from riftwatch.debate.taught_file import SLOTS
from riftwatch.score.scorers.features import CLASS_SIGNS, CLASSES, FIRST_WORD_SLOT
from riftwatch.score.scorers.taught import weight_sums
from riftwatch.support.array_types import Bools, Float64s
from riftwatch.support.compiled import Ragged

FOLDS = 5
_EPOCHS = 2
_LEARNING_RATE = 0.1
_WORD_SCALE = 2.0  # the weight of a word against a character n-gram, of which each word has many
_LEAST_LOG_RATIO = 0.3
_LEAST_TEXTS = 2  # that have a feature, for it to get a weight
_RIDGE = 0.05  # keeps the weight of a rare class of words small


class Fit(NamedTuple):
    weights: Float64s  # by slot
    held_out: Float64s  # each text's raw score, from the folds that it is not in


def fit(features: Ragged, factors: Float64s, scores: Float64s) -> Fit:
    """Fit texts that are in random order. `factors` are their `length_factors`.

    1. For each fold, river learns the hashed features from the other folds. The model is their mean.
    2. A regression on the held-out predictions scales them, and weighs the built-in lexicon's classes.
    """
    folds = [np.arange(len(scores)) % FOLDS == fold for fold in range(FOLDS)]
    weights, of_text = np.zeros(SLOTS), np.zeros(len(scores))
    for is_held in folds:
        learnt = _learn(features, factors, scores, ~is_held)
        of_text[is_held] = (weight_sums(features, learnt) * factors)[is_held]
        weights += learnt / FOLDS

    of_classes = [
        weight_sums(features, np.eye(1, SLOTS, slot)[0] * sign) * factors
        for slot, sign in enumerate(CLASS_SIGNS)
    ]
    parts, held_out = np.column_stack([of_text, *of_classes]), np.zeros(len(scores))
    for is_held in folds:
        held_out[is_held] = parts[is_held] @ _stacking_weights(parts[~is_held], scores[~is_held])
    shares = _stacking_weights(parts, scores)
    weights *= shares[0]
    weights[:CLASSES] = shares[1:] * CLASS_SIGNS
    return Fit(weights, held_out)


def _learn(features: Ragged, factors: Float64s, scores: Float64s, is_used: Bools) -> Float64s:
    """Regress the scores on the scaled features by stochastic gradient descent, at a rate that falls to 0."""
    scales, targets = _scales(features, scores, is_used), scores - scores[is_used].mean()
    model = linear_model.LinearRegression(optim.SGD(_LEARNING_RATE), intercept_lr=0.0)
    spans, rows = list(pairwise(features.offsets.tolist())), np.flatnonzero(is_used).tolist() * _EPOCHS
    for step, row in enumerate(rows):
        slots = features.values[slice(*spans[row])]
        slots = slots[scales[slots] > 0]
        values = scales[slots] * factors[row]
        overshoot = max(1.0, 2 * _LEARNING_RATE * float(values @ values))  # a full step would pass the target
        text = dict(zip(slots.tolist(), values.tolist(), strict=True))
        model.learn_one(text, float(targets[row]), w=(1 - step / len(rows)) / overshoot)
    weights, learnt = np.zeros(SLOTS), model.weights
    weights[np.fromiter(learnt, int)] = list(learnt.values())
    return weights * scales


def _scales(features: Ragged, scores: Float64s, is_used: Bools) -> Float64s:
    """Scale each feature by its inverse document frequency, and by its naive Bayes log-count ratio."""
    counts = np.diff(features.offsets)
    friendly, hostile = (
        np.bincount(features.values, np.repeat(is_used * (1 + sign * scores) / 2, counts), SLOTS)
        for sign in (1, -1)
    )
    texts = np.rint(friendly + hostile)
    texts[:CLASSES] = 0
    seen, scales = np.flatnonzero(texts), np.zeros(SLOTS)
    friendly, hostile, texts = friendly[seen] + 1, hostile[seen] + 1, texts[seen]
    log_ratio = np.abs(np.log(friendly / friendly.sum() / (hostile / hostile.sum()))) + _LEAST_LOG_RATIO
    idf = np.sqrt(np.log((is_used.sum() + 1) / (texts + 1)) + 1)
    found = log_ratio * idf * np.where(seen >= FIRST_WORD_SLOT, _WORD_SCALE, 1) * (texts >= _LEAST_TEXTS)
    if found.any():
        scales[seen] = found / np.sqrt(np.average(found**2, weights=texts))
    return scales


def _stacking_weights(parts: Float64s, scores: Float64s) -> Float64s:
    """Weigh the parts by ridge regression. No weight is below 0, so noise cannot reverse a part's sign."""
    penalty = np.sqrt(_RIDGE) * np.eye(parts.shape[1])
    design = np.vstack([parts - parts.mean(axis=0), penalty])
    return np.asarray(nnls(design, np.append(scores - scores.mean(), np.zeros(len(penalty))))[0])
