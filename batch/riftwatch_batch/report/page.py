"""Fills the report's template and writes the page."""

import re
from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from riftwatch import charts, findings
from riftwatch.charts import Markup, element
from riftwatch.files import replacing
from riftwatch.results import Results
from riftwatch_batch.report.volumes import coverage_layers, post_layers


def write_report(results: Results, folder: Path) -> Path:
    """Write `folder`/index.html. A reader sees the earlier page or the new one, never half of one."""
    page = folder / "index.html"
    with replacing(page) as file:
        file.write(render_report(results).encode())
    return page


def render_report(results: Results) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        signed=findings.signed, percent=findings.percent, number="{:,}".format, prose=_prose
    )
    found = findings.Findings(results)
    return environment.get_template("report.html").render(
        charts=charts,
        debate=results.debate,
        overview=results.overview,
        findings=found,
        colours={side.name: charts.side_colour(n) for n, side in enumerate(found.sides)},
        post_layers=post_layers(results),
        coverage_layers=coverage_layers(results),
        outcomes=findings.outcomes(found.tally),
        few_pairs=findings.FEW_PAIRS,
        simulated_notice=findings.SIMULATED,
        version=version("riftwatch"),
    )


def _prose(sentences: list[str]) -> Markup:
    """A paragraph with each l set as a variable, for in most typefaces it would read as I."""
    parts = re.split(r"\b(l)\b", " ".join(sentences))
    return element("p", *(element("var", part) if part == "l" else part for part in parts))
