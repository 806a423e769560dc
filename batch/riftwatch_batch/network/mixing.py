"""How links fall between groups of accounts, and how far two groupings agree."""

import numpy as np

from riftwatch.support.array_types import Array
from riftwatch.support.arrays import cross_table
from riftwatch_batch.network.graph import Matrix

NONE = -1  # the group of an account that has none


def memberships(groups: Array, count: int) -> Array:
    """One-hot encode the groups along a new last axis. An account without a group gets all zeros."""
    return np.asarray((groups[..., None] == np.arange(count)).astype(np.float32))


def mixing(links: Matrix, groups: Array, count: int) -> Array:
    """Count the links from group i (row) to group j (column)."""
    members = memberships(groups, count).astype(np.float64)
    return np.asarray(members.T @ (links @ members))


def assortativity(table: Array) -> Array:
    """Compute the assortativity coefficient of a mixing table, or of a stack of them (Pena et al., eq. 3.2).

    r = (Σ eᵢᵢ - Σ aᵢbᵢ) / (1 - Σ aᵢbᵢ), where e is the table as fractions, and a and b are its row and column
    sums. It is NaN if one group has all links.

    >>> float(assortativity(np.array([[3, 1], [1, 3]])))
    0.5
    """
    total = table.sum(axis=(-2, -1))
    chance = (table.sum(axis=-1) * table.sum(axis=-2)).sum(axis=-1)
    room = total**2 - chance
    r: Array = (total * np.trace(table, axis1=-2, axis2=-1) - chance) / np.where(room > 0, room, np.nan)
    return r


def confusion(first: Array, second: Array, rows: int, columns: int) -> Array:
    """Count the accounts in group i (row) of the first grouping and group j (column) of the second."""
    both = (first != NONE) & (second != NONE)
    return cross_table(first[both], second[both], rows, columns)


def balanced_agreement(table: Array) -> float | None:
    """Average, over the rows of a confusion table, the share that lies on the diagonal.

    >>> balanced_agreement(np.array([[90, 10], [5, 5]]))
    0.7
    """
    sizes = table.sum(axis=1)
    return float((table.diagonal() / sizes).mean()) if sizes.all() else None
