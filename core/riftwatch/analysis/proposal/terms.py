"""The sample as matrices of posts by hashtags, words, link domains and reposted accounts."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from riftwatch.analysis.proposal.matrices import Matrix, ones
from riftwatch.analysis.proposal.sample import Sample
from riftwatch.debate.file import Debate
from riftwatch.posts.schema import EVIDENCE_TYPE_SHIFT, HASHTAG, POSTS, padded
from riftwatch.score import Scorer
from riftwatch.support.array_types import Array
from riftwatch.support.arrays import distinct, integers
from riftwatch.support.compiled import byte_rows, whole

FEWEST_USERS = 5  # accounts, for a term to count
MOST_HASHTAGS, MOST_REPOSTED, MOST_WORDS = 1_000, 1_000, 3_000
POSTS_A_PERIOD, MOST_PERIODS = 50, 200
STUFFED_FROM = 6  # hashtags in one post
COPY_FROM = 4  # words; shorter posts are alike by chance

_TAIL = r"(?P<tail>(?:[#＃@]\S+|https?://\S+|\PL)*)$"  # what follows the last word


@dataclass(frozen=True)
class Terms:
    """The matrices have a row for each post and a column for each term, the most widely used first."""

    posts: pa.Table
    accounts: Array
    periods: Array  # time intervals with equal numbers of posts, so they are short when much happens
    hashtags: Matrix
    closing: Matrix  # the hashtags that follow a post's last word
    hashtag_names: list[str]
    reposted: Matrix
    reposted_names: list[str]
    words: Matrix  # and link domains


def terms_of(sample: Sample) -> Terms:
    """Build the matrices, leaving out likely spam: copies, and posts with very many hashtags."""
    scorer = Scorer(Debate("", {}))
    scored = scorer.score(sample.posts)
    kept = _first_of_their_text(scored) & (integers(pc.list_value_length(scored["hashtags"])) < STUFFED_FROM)
    scored, accounts = scored.filter(kept), np.unique(sample.accounts[kept], return_inverse=True)[1]

    hashtags, hashtag_names = _commonest(*_hashtags(scored), accounts, MOST_HASHTAGS)
    return Terms(
        scored.select(POSTS.names),
        accounts,
        _periods(integers(scored["created_at"])),
        hashtags,
        _closing(scored, hashtags, hashtag_names, scorer),
        hashtag_names,
        *_commonest(*_reposted(scored), accounts, MOST_REPOSTED),
        _commonest(*_words(scored), accounts, MOST_WORDS)[0],
    )


def shuffled(terms: Terms, random: np.random.Generator) -> Terms:
    """Permute hashtags and reposts among the posts of each period, as a null model without sides."""
    rows = np.empty_like(terms.periods)
    rows[np.argsort(terms.periods, kind="stable")] = np.lexsort([random.random(len(rows)), terms.periods])
    return replace(
        terms, hashtags=terms.hashtags[rows], closing=terms.closing[rows], reposted=terms.reposted[rows]
    )


def _hashtags(scored: pa.Table) -> tuple[Array, pa.Array]:
    lists = whole(scored["hashtags"])
    return integers(pc.list_parent_indices(lists)), lists.flatten()


def _reposted(scored: pa.Table) -> tuple[Array, pa.Array]:
    lists = whole(scored["targets"])
    targets = lists.flatten()
    is_repost = pc.equal(targets.field("kind"), "repost")
    names = pc.coalesce(pc.utf8_lower(targets.field("handle")), targets.field("id"))
    return integers(pc.list_parent_indices(lists).filter(is_repost)), names.filter(is_repost)


def _words(scored: pa.Table) -> tuple[Array, Array]:
    offsets, data = byte_rows(scored["evidence"])
    pieces = data[offsets[0] : offsets[-1]].view("<u4")
    rows = np.repeat(np.arange(len(scored)), np.diff(offsets) // pieces.itemsize)
    is_word = pieces >> EVIDENCE_TYPE_SHIFT != HASHTAG
    return rows[is_word], pieces[is_word]


def _first_of_their_text(scored: pa.Table) -> Array:
    """Mark the posts to keep: every repost, and the first of other posts that have the same words."""
    rows, pieces = _words(scored)
    kept: Array = np.bincount(rows, minlength=len(scored)) < COPY_FROM
    kept[_reposted(scored)[0]] = True
    others = np.flatnonzero(~kept)
    fingerprints = np.bincount(rows, pieces, len(scored))[others]  # sums of hashes, exact in a float
    kept[others[np.unique(fingerprints, return_index=True)[1]]] = True
    return kept


def _closing(scored: pa.Table, hashtags: Matrix, names: list[str], scorer: Scorer) -> Matrix:
    tagged = np.flatnonzero(hashtags.sum(axis=1))
    if len(tagged) == 0:
        return hashtags
    posts = scored.select(["platform", "kind", "text"]).take(tagged)
    tails = pc.struct_field(pc.extract_regex(posts["text"], _TAIL), "tail")
    columns = {"platform": posts["platform"], "kind": posts["kind"], "text": tails}
    rows, found = _hashtags(scorer.score(padded(columns, POSTS, len(posts))))
    codes = integers(pc.index_in(found, pa.array(names)).fill_null(-1))
    return sparse.csr_array(hashtags * ones(tagged[rows[codes >= 0]], codes[codes >= 0], hashtags.shape))


def _commonest(rows: Array, terms: pa.Array | Array, accounts: Array, most: int) -> tuple[Matrix, list[Any]]:
    """Give the matrix of the terms with most users, and those terms. Each use has a row and a term."""
    coded = pc.dictionary_encode(terms, null_encoding="encode")
    codes, count = integers(coded.indices), max(len(coded.dictionary), 1)
    users = np.bincount(distinct(accounts[rows] * count + codes) % count, minlength=count)
    in_order = integers(pc.sort_indices(coded.dictionary))  # of two that are used equally, the first is taken
    chosen = in_order[np.argsort(-users[in_order], kind="stable")[:most]]
    chosen = chosen[users[chosen] >= FEWEST_USERS]
    columns = np.full(count, -1)
    columns[chosen] = np.arange(len(chosen))
    kept = columns[codes] >= 0
    matrix = ones(rows[kept], columns[codes[kept]], (len(accounts), len(chosen)))
    return matrix, coded.dictionary.take(chosen).to_pylist()


def _periods(times: Array) -> Array:
    count = int(np.clip(len(times) // POSTS_A_PERIOD, 1, MOST_PERIODS))
    return np.asarray(np.searchsorted(np.sort(times), times) * count // max(1, len(times)))
