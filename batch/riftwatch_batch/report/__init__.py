"""One self-contained HTML page about a set of results."""

from riftwatch_batch.report.page import write_report

__all__ = ["write_report"]
