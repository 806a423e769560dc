"""Regularised spectral partitioning (Qin and Rohe 2013; Zhang and Rohe 2018).

It uses the eigenvectors of D^(-1/2) A D^(-1/2), where D has each node's degree plus the mean degree. Without
that addition, the leading eigenvectors of a sparse network only cut off small branches.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator, eigsh

from riftwatch.support.array_types import Array
from riftwatch_batch.network.graph import Matrix

_DENSE_BELOW = 200
_EXACT_BELOW = 200_000  # entries; in a large random network, full precision takes six times as long
_ROUNDING = 1e-6  # of an eigenvalue


def spectral_cut(weights: Matrix, seed: int) -> Array | None:
    """Cut a connected, undirected network by the sign of its second eigenvector. Return each node's part.

    The result is None if that eigenvalue is not positive, as in a star or a clique. No cut then keeps more
    weight inside the parts than the degrees alone would.
    """
    tolerance = 1e-9 if weights.nnz < _EXACT_BELOW else 1e-3
    values, vectors = leading_eigenvectors(weights, 1, seed, tolerance, is_symmetric=True)
    return (vectors[:, 0] > 0).astype(np.int8) if values[0] > _ROUNDING else None


def leading_eigenvectors(
    weights: Matrix, count: int, seed: int, tolerance: float, is_symmetric: bool = False
) -> tuple[Array, Array]:
    """Find the largest eigenvalues after the trivial first, and their vectors. Direction is ignored."""
    degrees = (weights.sum(axis=0) + weights.sum(axis=1)).astype(np.float64)
    scale = sparse.diags_array((degrees + degrees.mean()) ** -0.5)
    half = scale @ weights @ scale
    if len(degrees) < _DENSE_BELOW:
        values, vectors = np.linalg.eigh((half + half.T).toarray())
    else:
        start = np.random.default_rng(seed).random(len(degrees))
        # Adding the matrix to its transpose would cost more than it saves.
        both = (
            2 * aslinearoperator(half) if is_symmetric else aslinearoperator(half) + aslinearoperator(half.T)
        )
        values, vectors = eigsh(both, count + 1, which="LA", v0=start, tol=tolerance)
    places = np.argsort(-values)[1 : count + 1]
    return values[places], vectors[:, places]
