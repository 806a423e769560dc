"""The best division of a network in two, from its links alone.

The leading eigenvectors each propose a division, a degree-corrected block model refines each, and the
best is kept. The model estimates the camps' sizes and their ties to each other, so they may differ.
Finally, it learns whether ties that are used often say more about the camps than ties that are used once.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit, rel_entr

from riftwatch.support.array_types import Array
from riftwatch_batch.network import graph
from riftwatch_batch.network.graph import Matrix
from riftwatch_batch.network.mixing import assortativity, mixing
from riftwatch_batch.network.spectral import leading_eigenvectors

LEAST_SHARE = 0.02  # of the accounts, for a camp
LEAST_ACCOUNTS = 5
LEAST_EVIDENCE = np.log(2)  # odds of two to one
_PROPOSALS = 4
_NEARLY_AS_CLEAR = 0.75  # of the best assortativity
_MOST_ROUNDS = 40
_SETTLED = 1e-4  # mean change of a belief in one round


def best_split(counts: Matrix, seed: int) -> Array | None:
    """Return each node's camp, 0 or 1, or None if no division gives two large enough camps.

    The division is chosen with every tie counted once, so that a few busy pairs cannot decide it. The
    strength of ties then moves only the nodes for which it gives clear evidence.
    """
    if (camps := _clearest_split(graph.ties(counts), seed)) is None:
        return None
    ratio = _fit(graph.ties_by_strength(counts), camps)
    moved = np.where(np.abs(ratio) >= LEAST_EVIDENCE, ratio > 0, camps).astype(np.int8)
    return moved if _are_large_enough(moved) else camps


def _are_large_enough(camps: Array) -> bool:
    return bool(np.bincount(camps, minlength=2).min() >= max(LEAST_ACCOUNTS, LEAST_SHARE * len(camps)))


def _clearest_split(ties: Matrix, seed: int) -> Array | None:
    """Choose among the refined proposals of the leading eigenvectors.

    Assortativity alone would prefer a small closed group, and likelihood alone would halve a large camp and
    miss a small one. So this takes the most likely division among those with nearly the best assortativity.
    """
    if ties.shape[0] < 2 * LEAST_ACCOUNTS or not ties.nnz:
        return None
    cuts = (cut for vector in _leading_vectors(ties, seed).T for cut in _cuts(vector))
    refined = ((_fit([ties], cut) > 0).astype(np.int8) for cut in cuts)
    splits = [camps for camps in refined if _are_large_enough(camps)]
    tables = [mixing(ties, camps, 2) for camps in splits]
    clarity = np.nan_to_num([assortativity(table) for table in tables])
    if clarity.max(initial=0) <= 0:
        return None
    clear = np.flatnonzero(clarity >= _NEARLY_AS_CLEAR * clarity.max())
    return splits[max(clear, key=lambda number: _information(tables[number]))]


def evidence(table: Array, sent: Array, received: Array) -> Array:
    """The log likelihood ratio of camp 1 to camp 0, given each node's ties to and from the two camps.

    With m the mixing table, a tie from camp s to camp t is ω = m_st / (m_s· m_·t) times as likely as
    the degrees alone would make it (Karrer and Newman's degree-corrected block model).
    """
    table = table + 1  # no kind of tie is impossible
    affinity = np.log(table / np.outer(table.sum(axis=1), table.sum(axis=0)))
    return np.asarray(sent @ (affinity[1] - affinity[0]) + received @ (affinity[:, 1] - affinity[:, 0]))


def _leading_vectors(ties: Matrix, seed: int) -> Array:
    values, vectors = leading_eigenvectors(ties, _PROPOSALS, seed, tolerance=0.02)
    # An eigenvalue grows with the assortativity of its division, so far weaker ones cannot win.
    return np.asarray(vectors[:, values >= values[0] / 2])


def _cuts(vector: Array) -> list[Array]:
    """Cut the vector at 0, and where the within-group variance is least, which suits a small camp."""
    ordered, sizes = np.sort(vector), np.arange(1, len(vector))
    between = np.cumsum(ordered - ordered.mean())[:-1] ** 2 / (sizes * (len(vector) - sizes))
    by_sign, by_variance = vector > 0, vector > ordered[between.argmax()]
    return [by_sign, by_variance] if np.mean(by_sign != by_variance) > LEAST_SHARE else [by_sign]


def _fit(layers: Sequence[Matrix], proposal: Array) -> Array:
    """Fit the block model by mean-field expectation-maximisation, and return each node's evidence.

    Each layer of ties has its own mixing table.
    """
    belief = proposal.astype(np.float32)
    degrees = [(ties.sum(axis=1), ties.sum(axis=0)) for ties in layers]
    for _ in range(_MOST_ROUNDS):
        ratio = np.zeros(len(belief))
        for ties, (out_degrees, in_degrees) in zip(layers, degrees, strict=True):
            to_one, from_one = ties @ belief, ties.T @ belief
            sent = np.stack([out_degrees - to_one, to_one]).astype(np.float64).T
            received = np.stack([in_degrees - from_one, from_one]).T
            ratio += evidence(np.stack([1 - belief, belief]) @ sent, sent, received)
        change = expit(ratio + logit(belief.mean(dtype=np.float64))) - belief
        belief += change / 2  # damped, since full steps can oscillate
        if np.abs(change).mean() < _SETTLED:
            break
    # The camps' sizes are left out here, or every doubtful account would go to the larger.
    return ratio


def _information(table: Array) -> float:
    """The mutual information of the camps at a tie's two ends: the model's log likelihood for each tie."""
    joint = table / table.sum()
    return float(rel_entr(joint, np.outer(joint.sum(axis=1), joint.sum(axis=0))).sum())
