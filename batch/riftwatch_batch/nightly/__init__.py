"""The nightly batch: one snapshot in, tables and a report out."""

from riftwatch_batch.nightly.job import run_nightly
from riftwatch_batch.nightly.request import Request

__all__ = ["Request", "run_nightly"]
