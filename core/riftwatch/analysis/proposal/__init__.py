"""Seeds proposed from the posts alone. docs/sides.md gives the method; see `propose` first."""

from riftwatch.analysis.proposal.debate_file import debate_toml, load_input
from riftwatch.analysis.proposal.propose import propose
from riftwatch.analysis.proposal.result import Proposal
from riftwatch.analysis.proposal.sample import read_sample

__all__ = ["Proposal", "debate_toml", "load_input", "propose", "read_sample"]
