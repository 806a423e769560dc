"""A proposal in words, for the terminal and for the comments of the debate file."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from riftwatch.analysis.proposal.result import Proposal, ProposedSide, Term, Verdict

LONGEST_POST = 200
_JOINERS = "\u200c\u200d"  # invisible, but part of the spelling in some scripts and in emoji
_LINK = re.compile(r"https?://\S+")

_VERDICTS = {
    Verdict.CLEAR: "The split is clear. Still, read the sample posts: two languages, regions or professions "
    "can look like sides.",
    Verdict.WEAK: "The split is weak, and may be one of topic or style rather than of opinion. "
    "Read the sample posts, and keep only the seeds that declare a side.",
    Verdict.NO_OPPOSITION: "No sides are proposed: no groups of accounts use opposed hashtags or reposts "
    "while they discuss the same topics at the same times, and no two groups mostly answer each other.",
    Verdict.TOO_LITTLE: "No sides are proposed: too few accounts share hashtags or reposts, and no two "
    "groups mostly answer each other.",
}


def one_line(text: str) -> str:
    r"""Anyone's text, without what could end a comment, drive a terminal or reorder what is shown.

    >>> one_line("a\r\n[b]\x1b[2J\u202ec")
    'a [b] [2J c'
    """
    unsafe = ("Cc", "Cf", "Cs")
    kept = (" " if unicodedata.category(char) in unsafe and char not in _JOINERS else char for char in text)
    return " ".join("".join(kept).split())


def quoted(post: str) -> str:
    text = one_line(_LINK.sub("", post))
    if len(text) > LONGEST_POST:  # the hashtags are mostly at the end
        text = f"{text[: LONGEST_POST - 61]}…{text[-60:]}"
    return f"> {text}"


def listed(terms: Sequence[Term], sign: str) -> str:
    return ", ".join(f"{sign}{one_line(term.name)} ({term.users:,})" for term in terms)


def findings(proposal: Proposal) -> Iterator[str]:
    """Paragraphs on what was looked at, and how far to trust the result."""
    part = "" if proposal.is_whole else "a sample of "
    yield (
        f"Looked at {part}{proposal.posts:,} posts by {proposal.accounts:,} accounts. "
        "Numbers in brackets count accounts among these."
    )
    yield _VERDICTS[proposal.verdict]
    if proposal.reply_strength is not None:
        yield (
            f"Strength {proposal.reply_strength:.2f}, from 0 (chance) to 1 (every reply crosses sides). The "
            "sides are two groups that mostly answer each other, as opponents do, but also those who ask "
            "and those who help. The seeds are accounts, so read their posts before you rely on them."
        )
    elif not proposal.across_posts:
        yield "Few accounts post more than once, so a side is hard to tell from a topic."
    if found := proposal.opposition:
        yield (
            f"Strength {found.strength:.2f}. From 0 (alike) to 1 (nothing shared), the sides are "
            f"{found.markers:.2f} apart in hashtags and reposts, {max(0, found.words):.2f} in words and "
            f"{max(0, found.times):.2f} in time."
        )


def size_of(side: ProposedSide, proposal: Proposal) -> str:
    relation = "use its seeds" if proposal.reply_strength is None else "are clearly on it"
    return f"{side.users:,} accounts {relation}"


def rivals(proposal: Proposal) -> Iterator[str]:
    for rival in proposal.rivals:
        yield "Another split: " + " against ".join(one_line(" ".join(side.seeds[:4])) for side in rival)


def hints(proposal: Proposal) -> Iterator[str]:
    """Paragraphs for a user who must choose seeds."""
    if proposal.frequent_hashtags:
        yield f"The most widely used hashtags: {listed(proposal.frequent_hashtags, '#')}."
    if proposal.most_reposted:
        yield f"The most widely reposted accounts: {listed(proposal.most_reposted, '@')}."
    yield (
        "Give each side hashtags, phrases or link domains that only it uses, or a few well-known "
        "accounts that are on it. Or give `run` a table of accounts and their sides, with --labels."
    )


def side_names(sides: Sequence[ProposedSide]) -> list[str]:
    """Name the sides after their first seeds. The # or @ stays only if the names would be equal."""
    names = [one_line(side.seeds[0]) for side in sides]
    bare = [name[1:] for name in names]
    return bare if len(set(bare)) == len(bare) and all(bare) else names
