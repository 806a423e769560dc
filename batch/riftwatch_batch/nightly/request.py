"""The user's options for one nightly batch, and all else that is needed to reproduce its numbers."""

import platform
from dataclasses import dataclass, field
from datetime import date
from importlib.metadata import version

from riftwatch.debate.topics import Topics
from riftwatch.errors import RiftwatchError
from riftwatch.posts.days import from_date
from riftwatch.settings import NO_SIDE, Settings
from riftwatch.store.view import EVER
from riftwatch_batch.cascades import FollowerList
from riftwatch_batch.corpus import DayRange
from riftwatch_batch.network import NetworkOptions

STORE_VERSION, PERIOD = "Store version", "Period"
_LIBRARIES = ("riftwatch", "numpy", "scipy", "numba", "igraph", "pyarrow", "deltalake")
_LEXICONS = ("afinn", "vaderSentiment")


@dataclass(frozen=True)
class Request:
    since: date | None = None
    until: date | None = None  # included
    topics: Topics | None = None  # None: those that the store was built with
    followers: FollowerList | None = None
    network: NetworkOptions = field(default_factory=NetworkOptions)
    names: bool = False

    def __post_init__(self) -> None:
        if self.since and self.until and self.since > self.until:
            raise RiftwatchError(f"--since {self.since} is after --until {self.until}")

    @property
    def period(self) -> DayRange:
        return DayRange(
            from_date(self.since) if self.since else -EVER, from_date(self.until) if self.until else EVER
        )


def provenance(settings: Settings, log_version: int, request: Request, topics: Topics) -> dict[str, str]:
    """List the settings and versions. Seed accounts and labels are only counted, as names are private."""
    debate, sideless = settings.debate, list(settings.pins.values()).count(NO_SIDE)
    return {
        STORE_VERSION: str(log_version),
        PERIOD: f"from {request.since or 'the first post'} to {request.until or 'the last post'}",
        "Time zone": debate.timezone,
        "Digest of the settings": settings.digest(),
        **{
            f"Seeds of {name}": " ".join(seed for seed in side.seeds if seed[0] != "@") or "no hashtags"
            for name, side in debate.sides.items()
        },
        "Accounts of given side": f"{len(settings.pins) - sideless:,}",
        "Neutral accounts": f"{sideless - len(settings.left_out):,}",
        "Accounts left out": f"{len(settings.left_out):,}",
        "Keywords": ", ".join(debate.keywords) or "none",
        "Neutral words": ", ".join(debate.neutral_words) or "none",
        **{f"Words on {name}": ", ".join(words) for name, words in topics.items()},
        "Scores in the network": request.network.scoring,
        "Random seed": str(request.network.seed),
        "Draws in each test": f"{request.network.draws:,}",
        "Parents in cascades": "by a follower list" if request.followers else "by mentions",
        "Versions": ", ".join(
            [
                f"Python {platform.python_version()}",
                *(f"{name} {version(name)}" for name in _LIBRARIES + _LEXICONS),
            ]
        ),
    }
