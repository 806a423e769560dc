"""Proposes sides that differ in their markers: the hashtags that they use and the accounts they repost."""

from dataclasses import replace

import numpy as np

from riftwatch.analysis.proposal.halves import Halves, halves_of
from riftwatch.analysis.proposal.matrices import Matrix, grouping, present
from riftwatch.analysis.proposal.result import CLEAR_FROM, EXAMPLES, Proposal, ProposedSide, Term, Verdict
from riftwatch.analysis.proposal.sample import Sample
from riftwatch.analysis.proposal.seeds import rank_terms
from riftwatch.analysis.proposal.splits import Split, splits_of
from riftwatch.analysis.proposal.terms import Terms, shuffled, terms_of
from riftwatch.support.array_types import Array

# The least strength of a weak split. Within single posts a topic can look like a side, so more is needed.
WEAK_FROM, WEAK_WITHIN_POSTS_FROM = 0.025, 0.1
ABOVE_CHANCE = 2  # times the best strength in shuffled posts
MOST_SHUFFLES, SHUFFLED_POSTS = 10, 50_000  # chance matters most, and costs least, when posts are few
LEAST_HASHTAG_DISTANCE = 0.05  # between the sides; below it, the seeds are accounts
FEWEST_MARKER_USERS = 30
RIVAL_FROM = 0.6  # of the best split's strength, for another to be shown
KEYWORD_SHARE = 0.05  # of the accounts that use any hashtag
KEYWORD_TIME_OVERLAP = 0.6
MOST_KEYWORDS, MOST_FREQUENT, MOST_RIVALS = 5, 15, 2


def by_markers(sample: Sample, sides: int) -> Proposal:
    """Find the strongest split that beats chance and has seeds for every side."""
    terms = terms_of(sample)
    hashtags = _counted(terms.hashtags, terms.hashtag_names, terms.accounts)
    reposted = _counted(terms.reposted, terms.reposted_names, terms.accounts)
    size = len(sample.posts), int(sample.accounts.max()) + 1, sample.is_whole
    proposal = Proposal(Verdict.TOO_LITTLE, *size, hashtags[:MOST_FREQUENT], reposted[:MOST_FREQUENT])
    marker_users = _users(terms.hashtags.sum(axis=1) + terms.reposted.sum(axis=1), terms.accounts)
    if marker_users < FEWEST_MARKER_USERS or len(hashtags) + len(reposted) < 2 * sides:
        return proposal

    random = np.random.default_rng(0)
    halves = halves_of(terms, random)
    proposal = replace(proposal, verdict=Verdict.NO_OPPOSITION, across_posts=halves.across_posts)
    splits = splits_of(halves, sides, random)
    least = WEAK_FROM if halves.across_posts else WEAK_WITHIN_POSTS_FROM
    if not splits or splits[0].opposition.strength < least:
        return proposal
    by_chance = _best_by_chance(terms, sides, random)
    least = max(least, RIVAL_FROM * splits[0].opposition.strength, ABOVE_CHANCE * by_chance)
    described = [
        (split.opposition, _sides(split, halves, terms, hashtags, reposted))
        for split in splits
        if split.opposition.strength >= least
    ]
    described = [(opposition, found) for opposition, found in described if all(side.seeds for side in found)]
    if not described:
        return proposal

    opposition, best = described[0]
    taggers = _users(terms.hashtags.sum(axis=1), terms.accounts)
    is_clear = halves.across_posts and opposition.strength >= CLEAR_FROM
    return replace(
        proposal,
        verdict=Verdict.CLEAR if is_clear else Verdict.WEAK,
        sides=best,
        opposition=opposition,
        keywords=_keywords(hashtags, halves.time_overlap, best, taggers),
        rivals=_without_repeats([found for _, found in described])[1 : 1 + MOST_RIVALS],
    )


def _best_by_chance(terms: Terms, sides: int, random: np.random.Generator) -> float:
    shuffles = min(MOST_SHUFFLES, 1 + SHUFFLED_POSTS // len(terms.posts))
    found = (splits_of(halves_of(shuffled(terms, random), random), sides, random) for _ in range(shuffles))
    return max((splits[0].opposition.strength for splits in found if splits), default=0)


def _counted(matrix: Matrix, names: list[str], accounts: Array) -> list[Term]:
    users = present(grouping(accounts) @ matrix).sum(axis=0)
    return [Term(name, int(count)) for name, count in zip(names, users, strict=True)]


def _users(uses: Array, accounts: Array) -> int:
    return int(np.count_nonzero(np.bincount(accounts, uses)))


def _sides(
    split: Split, halves: Halves, terms: Terms, hashtags: list[Term], reposted: list[Term]
) -> list[ProposedSide]:
    """Describe each side of a split, the largest first."""
    # Uses are counted as `run` counts them: twice where they close a post.
    by_hashtag = rank_terms(
        halves.hashtags + halves.closing, halves.accounts, split.members, halves.time_overlap
    )
    by_repost = rank_terms(halves.reposted, halves.accounts, split.members)
    hashtags_differ = split.opposition.hashtags >= LEAST_HASHTAG_DISTANCE
    sides = []
    for tags, accounts in zip(by_hashtag, by_repost, strict=True):
        seed_tags, other_tags = tags if hashtags_differ else ([], [])
        seed_accounts = [] if seed_tags else accounts.seeds
        uses = terms.hashtags[:, seed_tags] if seed_tags else terms.reposted[:, seed_accounts]
        sides.append(
            ProposedSide(
                [hashtags[n] for n in seed_tags],
                [reposted[n] for n in seed_accounts],
                [hashtags[n] for n in other_tags],
                [reposted[n] for n in (accounts.seeds if seed_tags else accounts.runners_up)],
                _users(uses.sum(axis=1), terms.accounts),
                _examples(terms.closing[:, seed_tags] + uses if seed_tags else uses, terms),
            )
        )
    return sorted(sides, key=lambda side: (-side.users, side.seeds))


def _examples(uses: Matrix, terms: Terms) -> list[str]:
    """Posts with the leading seeds in turn, by different accounts. They are not chosen to fit the side."""
    has_words = terms.words.sum(axis=1) >= 5
    is_plain = terms.hashtags.sum(axis=1) <= 2
    rows: list[int] = []
    for turn in range(EXAMPLES if uses.shape[1] else 0):
        used = uses[:, [turn % uses.shape[1]]].sum(axis=1)
        merit = (used > 0) * ~np.isin(terms.accounts, terms.accounts[rows]) * (used + has_words + is_plain)
        rows += [int(merit.argmax())] if merit.any() else []
    return list(dict.fromkeys(filter(None, (terms.posts["text"][row].as_py() for row in rows))))


def _keywords(
    hashtags: list[Term], time_overlap: Array, sides: list[ProposedSide], taggers: int
) -> list[Term]:
    partisan = {tag for side in sides for tag in (*side.hashtags, *side.other_hashtags)}
    lasting = (hashtags[n] for n in np.flatnonzero(time_overlap >= KEYWORD_TIME_OVERLAP))
    common = [tag for tag in lasting if tag.users >= KEYWORD_SHARE * taggers and tag not in partisan]
    return common[:MOST_KEYWORDS]


def _without_repeats(splits: list[list[ProposedSide]]) -> list[list[ProposedSide]]:
    """Drop each split whose leading seeds repeat the sides of an earlier split."""

    def repeats(split: list[ProposedSide], earlier: list[ProposedSide]) -> bool:
        matched = {n for side in split for n, old in enumerate(earlier) if side.seeds[0] in old.seeds}
        return len(matched) == len(split)

    kept: list[list[ProposedSide]] = []
    for split in splits:
        if not any(repeats(split, earlier) for earlier in kept):
            kept.append(split)
    return kept
