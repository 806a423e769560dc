"""The steps of `init`: from posts to the draft of a debate file."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from riftwatch.analysis.proposal.debate_file import debate_toml
from riftwatch.analysis.proposal.propose import propose
from riftwatch.analysis.proposal.result import Proposal
from riftwatch.analysis.proposal.sample import read_sample
from riftwatch.analysis.proposal.wording import one_line
from riftwatch.debate.file import Input
from riftwatch.errors import RiftwatchError
from riftwatch.reading import Archive
from riftwatch.support.files import replacing
from riftwatch.support.progress import Progress, unwatched


class Draft(NamedTuple):
    proposal: Proposal
    toml: str
    notes: set[str]

    def write(self, out: Path, force: bool) -> None:
        require_free(out, force)  # again, as reading may have taken minutes
        with replacing(out) as file:
            file.write(self.toml.encode())


def draft_debate(
    archives: Sequence[Archive],
    settings: Input,
    sides: int,
    name: str | None,
    accept_weak: bool,
    progress: Progress = unwatched,
) -> Draft:
    sample, notes = read_sample(archives, progress)
    proposal = propose(sample, sides)
    return Draft(
        proposal, debate_toml(proposal, one_line(name or ""), settings, accept_weak=accept_weak), notes
    )


def require_free(out: Path, force: bool, inputs: Sequence[Path] = ()) -> None:
    if os.path.lexists(out) and not force:
        raise RiftwatchError(f"{out} exists; choose another name with --out, or replace it with --force")
    if out.exists() and any(map(out.samefile, inputs)):
        raise RiftwatchError(f"{out} is one of the files to read; choose another name with --out")
