"""From the valence of each word alone to its valence in its sentence."""

import numpy as np

from riftwatch.compiled import Array, Ragged
from riftwatch.score.loops import Record, hot_step, loop, step
from riftwatch.score.tokens import EXCLAMATION, HASHTAG, PAUSE, STOP
from riftwatch.score.vocabulary import (
    ADVERB,
    CONJUNCTION,
    CONTRAST,
    INTENSIFIER,
    NEGATOR,
    SOFTENER,
    SUBJECT,
    VERB_ONLY,
)

NEGATED, INTENSIFIED, SOFTENED, EMPHASISED = -0.5, 1.3, 0.7, 1.25
BEFORE_CONTRAST, AFTER_CONTRAST = 0.5, 1.5
PER_EXCLAMATION, MOST_EXCLAMATIONS = 0.1, 3
NEGATOR_REACH, DEGREE_REACH = 3, 2  # in tokens, within the clause

OPEN, CLAUSE, SENTENCE = range(3)  # what stands between two tokens, from nothing to a full stop or "but"
_MODIFIER = NEGATOR | INTENSIFIER | SOFTENER


def weigh(tokens: Ragged) -> Array:
    """Adjust the tokens' valences in place, and return the sum for each post."""
    totals = np.empty(len(tokens.offsets) - 1)
    _weigh(*tokens, totals)
    return totals


@loop
def _weigh(offsets: Array, tokens: Array, totals: Array) -> None:
    for row in range(len(totals)):
        post = tokens[offsets[row] : offsets[row + 1]]
        total, start = 0.0, 0
        while start < len(post):
            start, subtotal = _weigh_sentence(post, start)
            total += subtotal
        totals[row] = total


@hot_step
def _weigh_sentence(post: Array, start: int) -> tuple[int, float]:
    """Weigh the sentence that begins at `start`. Returns its end and its valence."""
    end, contrast, has_valence = start, -1, False
    while end < len(post) and post[np.uint64(end)].kind < STOP:
        token = post[np.uint64(end)]
        has_valence |= token.valence != 0
        contrast = end if token.role & CONTRAST else contrast
        end += 1
    exclamations = 0
    while end < len(post) and post[end].kind >= STOP:
        exclamations += post[end].kind == EXCLAMATION
        end += 1
    total = 0.0
    if has_valence:
        force = 1 + PER_EXCLAMATION * min(exclamations, MOST_EXCLAMATIONS)
        for n in range(start, end):
            token = post[np.uint64(n)]
            if token.valence:
                turn = 1.0 if contrast < 0 else BEFORE_CONTRAST if n < contrast else AFTER_CONTRAST
                token.valence *= force * turn * _local_factor(post, n)
                total += token.valence
    return end, total


@step
def _local_factor(post: Array, n: int) -> float:
    """How the spelling of token n and the words just before it change its valence."""
    token = post[n]
    if token.kind > HASHTAG:
        return 1.0  # nothing negates an emoji
    if token.role & _MODIFIER and _modifies(post, n):
        return 0.0  # "no problem", "fucking great"
    if token.role & VERB_ONLY and not (n and post[n - 1].role & (SUBJECT | ADVERB | _MODIFIER)):
        return 0.0
    factor = EMPHASISED if token.style else 1.0
    reach = 1 if token.kind == HASHTAG else NEGATOR_REACH  # most hashtags stand outside the sentence
    for distance in range(1, min(n, reach) + 1):
        earlier = post[n - distance]
        if barrier(earlier) or earlier.role & SUBJECT:
            break  # "no you idiot" is two clauses
        if earlier.valence and not earlier.role & _MODIFIER:
            break  # in "don't like liars" the negator is spent on "like"
        if earlier.role & NEGATOR:
            return factor * NEGATED
        if distance <= DEGREE_REACH and earlier.role & (INTENSIFIER | SOFTENER):
            factor *= INTENSIFIED if earlier.role & INTENSIFIER else SOFTENED
    return factor


@step
def _modifies(post: Array, n: int) -> bool:
    """Whether a word that can stand alone serves the next one here."""
    if n + 1 == len(post) or post[n + 1].kind > HASHTAG:
        return False
    return bool(post[n].role & NEGATOR) or post[n + 1].valence != 0


@hot_step
def barrier(token: Record) -> int:
    if token.kind >= STOP or token.role & CONTRAST:
        return SENTENCE
    return CLAUSE if token.kind == PAUSE or token.role & CONJUNCTION else OPEN
