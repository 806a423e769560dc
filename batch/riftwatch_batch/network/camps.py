"""Whether a network has two camps, and who outside its core belongs to each."""

from typing import NamedTuple

import numpy as np

from riftwatch.support.array_types import Array
from riftwatch_batch.network import graph
from riftwatch_batch.network.graph import Matrix, among, row_numbers
from riftwatch_batch.network.mixing import NONE, assortativity, memberships, mixing
from riftwatch_batch.network.split import LEAST_EVIDENCE, best_split, evidence

LEAST_ASSORTATIVITY = 0.3  # between equal camps, 65% of ties stay within one
_LEAST_STANDARD_ERRORS = 4
_FOLDS = 5
_ENOUGH_HELD_OUT = 1000
_MOST_STEPS = 6


class Camps(NamedTuple):
    of_core: Array | None  # 0 for the larger camp and 1 for the other; None without two camps
    held_out_assortativity: float | None
    has_more_camps: bool = False  # a camp divides at least as clearly as the whole


def find_camps(counts: Matrix, seed: int) -> Camps:
    """Find the best split into two camps, and accept it only if it passes cross-validation.

    Any sparse network can be cut so that it looks divided. But if there are no camps, held-out ties cross the
    cut at the rate of chance: their assortativity is 0 ± 1 / √pairs.
    """
    r, pairs = _held_out_assortativity(counts, seed)
    camps = best_split(counts, seed) if r and _is_clear(r, pairs) else None
    if r is None or camps is None:
        return Camps(None, r)
    if (camps.mean(), camps[0]) > (0.5, 0):
        camps = 1 - camps
    within = (_held_out_assortativity(among(counts, np.flatnonzero(camps == camp)), seed) for camp in (0, 1))
    return Camps(camps, r, any(inner and inner >= r and _is_clear(inner, held) for inner, held in within))


def extend_camps(ties: Matrix, core: Array, core_camps: Array) -> Array:
    """Give camps to the accounts outside the core, moving outward one step at a time.

    Ties are weighted by the core's mixing table, so that the larger camp is not favoured.
    """
    table = mixing(among(ties, core), core_camps, 2)
    camps = np.full(ties.shape[0], NONE, np.int8)
    camps[core] = core_camps
    for _ in range(_MOST_STEPS):
        members = memberships(camps, 2)
        sent, received = ties @ members, ties.T @ members
        ratio = evidence(table, sent, received)
        placed = (camps == NONE) & (np.abs(ratio) >= LEAST_EVIDENCE)
        if not placed.any():
            break
        camps[placed] = ratio[placed] > 0
    return camps


def _is_clear(r: float, pairs: int) -> bool:
    return bool(r >= max(LEAST_ASSORTATIVITY, _LEAST_STANDARD_ERRORS / np.sqrt(pairs)))


def _held_out_assortativity(counts: Matrix, seed: int) -> tuple[float | None, int]:
    """Return the mean assortativity of held-out ties, and the number of held-out pairs."""
    rows = row_numbers(counts)
    # A pair's two directions share a fold, or one would reveal the held-out one.
    labels = np.random.default_rng(seed).integers(1 << 30, size=counts.shape[0], dtype=np.int32)
    folds = (labels[rows].astype(np.int64) * labels[counts.indices] >> 20) % _FOLDS
    figures: list[float] = []
    pairs = 0
    for fold in range(_FOLDS):
        hidden = counts.copy()
        hidden.data[folds != fold] = 0
        hidden.eliminate_zeros()
        camps = best_split(counts - hidden, seed)
        hidden = graph.ties(hidden)
        figures.append(np.nan if camps is None else float(assortativity(mixing(hidden, camps, 2))))
        pairs += (hidden + hidden.T).nnz // 2
        if pairs >= _ENOUGH_HELD_OUT:
            break
    return None if np.isnan(figures).all() else float(np.nan_to_num(figures).mean()), pairs
