"""Stable traits of accounts: the directions in which their two halves of posts agree."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from riftwatch.analysis.proposal.halves import Halves, of_other_half
from riftwatch.analysis.proposal.matrices import Matrix, damped, rows_scaled, with_values
from riftwatch.support.array_types import Array

UNMIXING_STEPS = 40
SHRINKAGE_TERMS = 4  # a half with fewer terms of a kind than about this is shrunk toward 0


@dataclass(frozen=True)
class AccountTraits:
    """A row for each half and a column for each trait, the strongest first."""

    by_hashtags: Array
    by_reposts: Array
    by_words: Array
    covariance_of_markers: Array  # between halves, for each two different hashtags or reposted accounts

    @property
    def together(self) -> Array:
        return np.asarray(self.by_hashtags + self.by_reposts + self.by_words)


def traits_of(halves: Halves, count: int, random: np.random.Generator) -> AccountTraits:
    """Find the leading eigenvectors of the split-half covariance, controlling for time and activity."""
    blocks = [
        _profiles(halves.hashtags.power(-0.5) * halves.weighted_hashtags, halves.hashtags),
        *(_profiles(damped(counts), counts) for counts in (halves.reposted, halves.words)),
    ]
    profiles = sparse.hstack(blocks, format="csr")
    posts = halves.time_bins.sum(axis=1)[:, None]
    nuisance = np.hstack([halves.time_bins.toarray() / posts, np.log(posts), np.log(posts) ** 2])
    basis, strengths, _ = np.linalg.svd(nuisance, full_matrices=False)
    basis = basis[:, strengths > 1e-8 * strengths[0]]

    def unexplained(values: Array) -> Array:
        return np.asarray(values - basis @ (basis.T @ values))

    # What time and activity explain is removed through these small matrices, so the profiles stay sparse.
    others_basis = of_other_half(basis)
    explained, others_explained, overlap = (
        profiles.T @ basis,
        profiles.T @ others_basis,
        basis.T @ others_basis,
    )
    # Remove the diagonal: repeating one term is only a habit, while a side links different terms.
    first, second = profiles[: len(halves) // 2], profiles[len(halves) // 2 :]
    diagonal = 2 * (first * second).sum(axis=0) - (explained * others_explained).sum(axis=1)

    def covariance_times(vector: Array) -> Array:
        whole, fitted = profiles.T @ of_other_half(profiles @ vector), vector @ explained
        removed = others_explained @ fitted + explained @ (vector @ others_explained - overlap @ fitted)
        return np.asarray(whole - removed - diagonal * vector)

    size = profiles.shape[1]
    covariance = LinearOperator((size, size), covariance_times, dtype=float)
    _, directions = eigsh(covariance, min(count, size - 1), which="LA", v0=random.random(size), tol=1e-4)
    ends = np.cumsum([block.shape[1] for block in blocks])[:-1]
    parts = np.split(directions[:, ::-1], ends)

    markers = slice(ends[-1])
    one_way = (first[:, markers].T @ second[:, markers]).toarray()
    covariance_of_markers = one_way + one_way.T - explained[markers] @ others_explained[markers].T
    np.fill_diagonal(covariance_of_markers, 0)
    hashtags, reposts, words = (unexplained(block @ part) for block, part in zip(blocks, parts, strict=True))
    return AccountTraits(hashtags, reposts, words, covariance_of_markers)


def independent_components(traits: AccountTraits) -> Array:
    """Rotate the traits until they are independent (FastICA), since those of similar strength mix."""
    white = traits.together @ _whitening(traits.together)
    rotation = np.eye(white.shape[1])
    for _ in range(UNMIXING_STEPS):
        activations = np.tanh(white @ rotation)
        step = white.T @ activations / len(white) - rotation * (1 - activations**2).mean(axis=0)
        left, _, right = np.linalg.svd(step)
        rotation = left @ right
    return np.asarray(white @ rotation)


def canonical_variates(traits: AccountTraits) -> Array:
    """Rotate the traits so that one half's hashtags best predict the other half's other terms (CCA)."""
    hashtags, rest = traits.by_hashtags, of_other_half(traits.by_reposts + traits.by_words)
    hashtags, rest = hashtags @ _whitening(hashtags), rest @ _whitening(rest)
    left, _, right = np.linalg.svd(hashtags.T @ rest)
    return np.asarray(hashtags @ left + of_other_half(rest @ right.T))


def _whitening(scores: Array) -> Array:
    variances, axes = np.linalg.eigh(scores.T @ scores / len(scores))
    return np.asarray(axes / np.sqrt(np.maximum(variances, 1e-12)) @ axes.T)


def _profiles(weights: Matrix, counts: Matrix) -> Matrix:
    """TF-IDF rows of at most unit length, so that no account counts for much, however busy it is."""
    if counts.nnz == 0:
        return counts
    idf = np.log1p(counts.shape[0] / (1 + np.bincount(counts.indices, minlength=counts.shape[1])))
    weighted = with_values(weights, weights.data * idf[weights.indices])
    squared_lengths = with_values(weighted, weighted.data**2).sum(axis=1)
    return rows_scaled(weighted, (squared_lengths + SHRINKAGE_TERMS * np.mean(idf**2)) ** -0.5)
