"""What `init` says."""

import textwrap
from collections.abc import Iterator

from riftwatch.analysis.proposal import Proposal, wording


def proposal_lines(proposal: Proposal) -> Iterator[str]:
    def filled(text: str, indent: str = "") -> str:
        return textwrap.fill(text, 100, initial_indent=indent, subsequent_indent=indent * 2)

    yield from map(filled, wording.findings(proposal))
    for name, side in zip(wording.side_names(proposal.sides), proposal.sides, strict=True):
        yield f"\n{name}: {wording.size_of(side, proposal)}"
        yield filled(wording.listed(side.hashtags, "#") or wording.listed(side.accounts, "@"), "  ")
        if side.phrases:
            yield filled(f"Possible phrases: {wording.listed(side.phrases, '')}", "  ")
        yield from (filled(wording.quoted(post), "  ") for post in side.examples)
    if proposal.keywords:
        yield "\n" + filled(f"Used by all sides: {wording.listed(proposal.keywords, '#')}")
    for paragraph in wording.rivals(proposal) if proposal.sides else wording.hints(proposal):
        yield "\n" + filled(paragraph)


def next_task(proposal: Proposal, accept_weak: bool) -> str:
    if proposal.is_ready(accept_weak):
        return "Rename the sides and check their seeds"
    return "It has no seeds yet: choose among the candidates in it" if proposal.sides else "Fill in its seeds"
