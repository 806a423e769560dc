"""The text view: online logistic regression on each account's memory, weighted by IDF (rarity)."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from riftwatch.method.stance.memory import LINKS, LIST_LIMIT, SIZE, START, WORDS, Memory, look_ahead
from riftwatch.support.array_types import Float32s, Int8s, Int32s, Integers, UInt32s
from riftwatch.support.arrays import grown
from riftwatch.support.compiled import kernel
from riftwatch.support.instructions import prefetch

LEARNING_RATE = 0.5
DECAY = 0.02  # weight decay at each update, against overfitting to a few seed accounts


@dataclass
class TextView:
    weights: Float32s  # by feature and side

    def make_room(self, features: int) -> None:
        self.weights = grown(self.weights, features)

    def learn(self, memory: Memory, accounts: Integers, sides: Int8s) -> Float32s:
        """Predict each account in turn, and take a gradient step toward its side unless that is -1."""
        logs = _logarithms(int(memory.population + 1).bit_length())[: memory.population + 2]
        words, links = (space.features for space in memory.spaces)
        return _predict_and_learn(
            accounts, sides, memory.lists, words, links, memory.holders, logs, self.weights
        )

    def judge(self, memory: Memory, accounts: Integers) -> Float32s:
        """Return a logit for each side and account."""
        return self.learn(memory, accounts, np.full(len(accounts), -1, np.int8))


@kernel
def _predict_and_learn(
    accounts: Integers,
    sides: Int8s,
    lists: UInt32s,
    words: UInt32s,
    links: UInt32s,
    holders: Int32s,
    logs: Float32s,
    weights: Float32s,
) -> Float32s:
    side_count = weights.shape[1]
    logits = np.zeros((side_count, len(accounts)), np.float32)
    idf = np.empty(2 * LIST_LIMIT, np.float32)
    held, log_population = np.empty(2 * LIST_LIMIT, np.uint32), logs[-1]
    for row, account in enumerate(accounts):
        look_ahead(lists, words, WORDS, accounts, row)
        for place in look_ahead(lists, links, LINKS, accounts, row):  # common words are in the cache already
            prefetch(holders, links[place])
            prefetch(weights, links[place])
        # Most of the time is spent waiting for memory. One pass serves two sides, so that the waits overlap.
        for one in range(0, side_count, 2):
            other, size = min(one + 1, side_count - 1), np.uint64(0)
            square, for_one, for_other = np.float32(1e-9), np.float32(0), np.float32(0)
            for number in range(2 * account + WORDS, 2 * account + LINKS + 1):
                start = np.uint64(lists[number, START])
                for place in range(start, start + lists[number, SIZE]):
                    feature = words[place] if number % 2 == WORDS else links[place]
                    count = np.uint32(holders[feature])
                    # ln((population + 2) / (holders + 1)), or 0 if no other account has it
                    rarity = (log_population - logs[count]) * np.float32(count > 1)
                    held[size], idf[size] = feature, rarity
                    size += np.uint64(1)
                    square += rarity * rarity
                    for_one += weights[feature, one] * rarity
                    for_other += weights[feature, other] * rarity
            scale = np.float32(1) / np.sqrt(square)
            logits[one, row], logits[other, row] = for_one * scale, for_other * scale
        if sides[row] < 0:
            continue
        odds = 0.0
        for side in range(side_count):
            odds += np.exp(np.float64(logits[side, row]))
        for side in range(side_count):
            step = LEARNING_RATE * ((side == sides[row]) - np.exp(np.float64(logits[side, row])) / odds)
            for place in range(size):
                weight = weights[held[place], side]
                weights[held[place], side] = weight + idf[place] * scale * (step - DECAY * weight)
    return logits


@cache
def _logarithms(bits: int) -> Float32s:
    """Return ln(n + 1) for every n below 2 ** bits. Looking one up is faster than computing it."""
    return np.log1p(np.arange(1 << bits)).astype(np.float32)
