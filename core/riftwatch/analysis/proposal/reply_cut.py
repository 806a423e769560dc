"""Divides accounts into two groups that reply mostly to each other, as opponents do in forums."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from riftwatch.analysis.proposal.matrices import Matrix
from riftwatch.analysis.proposal.sample import Sample
from riftwatch.support.array_types import Array

FEWEST_PAIRS = 100
FOLDS = 5  # of the cross-validation
FEWEST_PARTNERS = 5  # of a candidate seed
STANDARD_ERRORS = 3  # by which the strength must exceed 0


class ReplyCut(NamedTuple):
    sides: Array  # of each account: 0, 1, or -1 if it has few partners or the folds disagree
    merit: Array  # the weight of its ties across the cut, less that of its ties within
    partners: Array
    strength: float  # minus the assortativity of pairs that the cut did not see: 0 by chance, and at most 1


def reply_cut(sample: Sample, random: np.random.Generator) -> ReplyCut | None:
    """Cut the graph of accounts that reply to each other. None means that no cut is better than chance."""
    pairs = sparse.triu(_mutual_replies(sample), k=1, format="coo")
    if pairs.nnz < FEWEST_PAIRS:
        return None
    graph, folds = pairs + pairs.T, random.permutation(pairs.nnz) % FOLDS
    signs = _signs(graph, random)
    is_stable, ends = np.ones(len(signs), bool), np.zeros((2, pairs.nnz))
    for fold in range(FOLDS):
        seen = sparse.coo_array((pairs.data * (folds != fold), pairs.coords), pairs.shape)
        found = _signs(seen + seen.T, random)
        found *= 1 if (found * signs) @ graph.sum(axis=1) >= 0 else -1
        is_stable &= found == signs
        ends[:, folds == fold] = found[np.stack(pairs.coords)[:, folds == fold]]
    weights = pairs.data * ends.all(axis=0)
    if np.count_nonzero(weights) < FEWEST_PAIRS:
        return None
    weights /= weights.sum()
    by_chance = (ends.mean(axis=0) @ weights) ** 2
    strength = float((by_chance - ends.prod(axis=0) @ weights) / max(1 - by_chance, 1e-9))
    if strength < STANDARD_ERRORS * np.linalg.norm(weights):
        return None
    partners = np.bincount(np.concatenate(pairs.coords), minlength=len(signs))
    sides = np.where(is_stable & (partners >= FEWEST_PARTNERS), signs > 0, -1)
    return ReplyCut(sides, -signs * (graph @ signs), partners, strength)


def _mutual_replies(sample: Sample) -> Matrix:
    """Weigh each pair by the logarithm of its mutual replies, so that an unanswered audience is ignored."""
    size, known = int(sample.accounts.max()) + 1, sample.replied_to >= 0
    ends = sample.accounts[known], sample.replied_to[known]
    replies = sparse.csr_array((np.ones(known.sum()), ends), (size, size))
    return replies.minimum(replies.T).log1p()


def _signs(graph: Matrix, random: np.random.Generator) -> Array:
    """Return the signs of the lowest eigenvector of the regularised modularity matrix; 0 without a tie."""
    graph = sparse.csr_array(graph)
    degrees = graph.sum(axis=1)
    scale = (degrees + degrees[degrees > 0].mean()) ** -0.5

    def modularity_times(vector: Array) -> Array:
        scaled = scale * vector
        return np.asarray(scale * (graph @ scaled - degrees * (degrees @ scaled) / degrees.sum()))

    modularity = LinearOperator(graph.shape, modularity_times, dtype=float)
    _, vectors = eigsh(modularity, 1, which="SA", v0=random.random(len(degrees)), tol=1e-4)
    return np.asarray(np.sign(vectors[:, 0]) * (degrees > 0))
