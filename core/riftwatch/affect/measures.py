"""E/I indices, p, EMD and l: equations 1 to 4 of Tyagi, Uyheng and Carley (2020)."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from riftwatch.affect.network import NEGATIVE, POSITIVE, Network
from riftwatch.compiled import Array, kernel
from riftwatch.posts import MILLION

_INSIDE, _OUTSIDE = range(2)


class Figures(NamedTuple):
    """How one side talks to the others, compared with itself. None is undefined."""

    l: float | None
    p: float | None
    ei_positive: float | None
    ei_negative: float | None
    emd: float | None
    out_pairs: int
    in_pairs: int


def measure(network: Network, sides: Array, side_count: int) -> list[Figures]:
    """The figures of each side, over the edges that it sends. `sides[account]` is -1 for unknown."""
    totals, groups, weights = _split(network.pairs, network.sums, sides, side_count)
    figures = []
    for side in range(side_count):
        inside, outside = (np.sort(weights[groups == 2 * side + way]) for way in (_INSIDE, _OUTSIDE))
        positive, negative = (
            ei_index(totals[side, _OUTSIDE, sign], totals[side, _INSIDE, sign])
            for sign in (POSITIVE, NEGATIVE)
        )
        p = None if positive is None or negative is None else (negative - positive) / 2
        emd = earth_movers_distance(outside, inside) / MILLION if len(outside) and len(inside) else None
        l = None if p is None or emd is None else emd if p >= 0 else 0.0 - emd
        exact = (None if value is None else float(value) for value in (p, positive, negative))
        figures.append(Figures._make((l, *exact, emd, len(outside), len(inside))))
    return figures


def ei_index(external: float, internal: float) -> Fraction | None:
    """(E - I) / (E + I). Exact, because the sign of l hangs on the difference of two of these.

    >>> ei_index(1, 14), ei_index(0, 0)
    (Fraction(-13, 15), None)
    """
    e, i = Fraction(external), Fraction(internal)
    return (e - i) / (e + i) if e + i else None


@kernel
def earth_movers_distance(u: Array, v: Array) -> float:
    """∫ |U - V|, where U and V are the distribution functions of two sorted samples."""
    i = j = 0
    area = 0.0
    previous = min(u[0], v[0])
    while i < len(u) or j < len(v):
        from_u = j == len(v) or (i < len(u) and u[i] <= v[j])
        x = u[i] if from_u else v[j]
        area += abs(i * len(v) - j * len(u)) * (x - previous)
        previous = x
        i += from_u
        j += not from_u
    return area / (len(u) * len(v))


@kernel
def _split(pairs: Array, sums: Array, sides: Array, side_count: int) -> tuple[Array, Array, Array]:
    """Totals by (side, way, sign); and for each pair between sides, 2 * side + way and w = w⁺ - w⁻."""
    totals = np.zeros((side_count, 2, 2))
    groups = np.empty(len(pairs), np.int32)
    weights = np.empty(len(pairs))
    size = 0
    for row in range(len(pairs)):
        side, other = sides[pairs[row] >> 32], sides[pairs[row] & 0xFFFFFFFF]
        if side >= 0 and other >= 0:
            way = _INSIDE if side == other else _OUTSIDE
            totals[side, way, POSITIVE] += sums[row, POSITIVE]
            totals[side, way, NEGATIVE] += sums[row, NEGATIVE]
            groups[size] = 2 * side + way
            weights[size] = sums[row, POSITIVE] - sums[row, NEGATIVE]
            size += 1
    return totals, groups[:size], weights[:size]
