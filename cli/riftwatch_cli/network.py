"""`riftwatch network`: the nightly network analyses on a bare edge list."""

import json
from pathlib import Path

import click

from riftwatch_cli.options import FILE, FOLDER, compare_option, option, seed_option


@click.command()
@click.argument("edges", type=FILE)
@option("--json", "as_json", is_flag=True, help="Print one JSON object in place of the summary.")
@option("--out", type=FOLDER, help="A folder for index.html and communities.csv.")
@seed_option
@compare_option
@option("--encoding", default="utf-8", help="The file's text encoding.")
def network(
    edges: Path, as_json: bool, out: Path | None, seed: int, compare_algorithms: bool, encoding: str
) -> None:
    """Find the camps and controversy scores of a table with the columns from, to and, if any, sentiment."""
    from riftwatch_batch.network import NetworkOptions
    from riftwatch_batch.network.edge_list import read_edge_list
    from riftwatch_batch.network.findings import summary
    from riftwatch_batch.network.json_figures import json_figures
    from riftwatch_batch.network.report import write_study
    from riftwatch_batch.network.study import NetworkStudy
    from riftwatch_cli.terminal import say

    if out:
        out.mkdir(parents=True, exist_ok=True)  # so that a wrong folder is refused before the work
    options = NetworkOptions(seed=seed, compare_algorithms=compare_algorithms)
    study = NetworkStudy(*read_edge_list(edges, encoding), options)
    click.echo(json.dumps(json_figures(study), indent=2) if as_json else "\n".join(summary(study)))
    if out:
        say(f"Report: {write_study(study, edges.name, out).resolve()}")
