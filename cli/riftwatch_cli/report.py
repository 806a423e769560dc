"""`riftwatch report`"""

from pathlib import Path

import click

from riftwatch_cli.options import FOLDER, option, store_option


@click.command()
@store_option
@option("--out", type=FOLDER, required=True, help="The folder for index.html.")
def report(folder: Path, out: Path) -> None:
    """Write the store's results as one self-contained HTML page."""
    write_and_announce(folder, out)


def write_and_announce(folder: Path, out: Path) -> None:
    from riftwatch.store import Store
    from riftwatch_batch.report import write_report
    from riftwatch_cli.terminal import say

    say(f"Report: {write_report(Store.open(folder).results(), out).resolve()}")
