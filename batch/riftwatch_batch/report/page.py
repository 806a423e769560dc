"""Fills the report's template and writes the page."""

from pathlib import Path

from riftwatch import findings
from riftwatch.files import replacing
from riftwatch.pages import page_environment, results_context
from riftwatch.results import Results
from riftwatch_batch.report.volumes import coverage_layers, post_layers


def write_report(results: Results, folder: Path) -> Path:
    """Write `folder`/index.html. A reader sees the earlier page or the new one, never half of one."""
    page = folder / "index.html"
    with replacing(page) as file:
        file.write(render_report(results).encode())
    return page


def render_report(results: Results) -> str:
    template = page_environment(__package__).get_template("report.html")
    return template.render(
        results_context(results),
        post_layers=post_layers(results),
        coverage_layers=coverage_layers(results),
        outcomes=findings.outcomes(results.overview.tally),
    )
