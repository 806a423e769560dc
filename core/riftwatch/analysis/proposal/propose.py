"""Proposes sides and seeds from a sample of posts, or lists common terms if it finds no sides."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from riftwatch.analysis.proposal.by_markers import by_markers
from riftwatch.analysis.proposal.phrases import distinctive_phrases
from riftwatch.analysis.proposal.reply_cut import ReplyCut, reply_cut
from riftwatch.analysis.proposal.result import CLEAR_FROM, EXAMPLES, Proposal, ProposedSide, Term, Verdict
from riftwatch.analysis.proposal.sample import Sample
from riftwatch.errors import RiftwatchError
from riftwatch.posts.identity import author_names
from riftwatch.score.scorer import as_scored

REPLY_SEEDS = 5  # accounts for each side, and as many runners-up


def propose(sample: Sample, sides: int = 2) -> Proposal:
    """Propose sides from hashtags and reposts or, if those give no clear split, from replies."""
    if len(sample.posts) == 0:
        raise RiftwatchError("the files hold no posts; `riftwatch inspect` says what they hold")
    proposal = by_markers(sample, sides)
    if proposal.verdict is Verdict.CLEAR or sides != 2:
        return proposal
    cut = reply_cut(sample, np.random.default_rng(0))
    if cut is None or min(np.count_nonzero(cut.sides == side) for side in range(2)) < REPLY_SEEDS:
        return proposal
    verdict = Verdict.CLEAR if cut.strength >= CLEAR_FROM else Verdict.WEAK
    if proposal.sides and verdict is Verdict.WEAK:
        return proposal
    found = _sides_of_cut(sample, cut)
    return replace(
        proposal, verdict=verdict, sides=found, opposition=None, rivals=(), reply_strength=cut.strength
    )


def _sides_of_cut(sample: Sample, cut: ReplyCut) -> list[ProposedSide]:
    """Describe each side by the accounts that argue most with the other side, the largest side first."""
    names = author_names(sample.posts).take(np.unique(sample.accounts, return_index=True)[1])
    sides = []
    for side, phrases in enumerate(distinctive_phrases(sample, cut.sides)):
        members = np.flatnonzero(cut.sides == side)
        best = members[np.argsort(-cut.merit[members], kind="stable")][: 2 * REPLY_SEEDS]
        accounts = [Term(names[n].as_py(), int(cut.partners[n])) for n in best]
        examples = [text for account in best[:EXAMPLES] if (text := _typical_post(sample, account))]
        seeds, others = accounts[:REPLY_SEEDS], accounts[REPLY_SEEDS:]
        sides.append(ProposedSide([], seeds, [], others, len(members), examples, [Term(*p) for p in phrases]))
    return sorted(sides, key=lambda side: (-side.users, side.seeds))


def _typical_post(sample: Sample, account: int) -> str:
    """Return the account's own words in its post of median length."""
    texts = as_scored(sample.posts.filter(sample.accounts == account))["text"].fill_null("")
    return str(texts[pc.sort_indices(pc.utf8_length(texts))[len(texts) // 2].as_py()].as_py())
