"""The store: a log of scored posts, and the results and checkpoints derived from it."""

from riftwatch.store.store import Store

__all__ = ["Store"]
