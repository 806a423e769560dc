"""Everything besides the mentions that the network's results depend on."""

from typing import Literal, NamedTuple

from riftwatch_batch.network.randomisation import DRAWS


class NetworkOptions(NamedTuple):
    seed: int = 0
    scoring: Literal["targeted", "afinn"] = "targeted"  # the store's scores, or the paper's
    compare_algorithms: bool = False
    draws: int = DRAWS
