"""Score: from posts to their targets, sentiment, hashtags and stance evidence. See `scorer` first."""

from riftwatch.score.scorer import Scorer

__all__ = ["Scorer"]
