"""The `riftwatch` command."""

import sys

import click

from riftwatch.errors import RiftwatchError
from riftwatch_cli import demo, export, inspect, report, run, simulate

COMMANDS = (demo.demo, export.export, inspect.inspect, report.report, run.run, simulate.simulate)


@click.group(commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="riftwatch")
def riftwatch() -> None:
    """Measure hostility between the sides of an online debate.

    Start with `riftwatch demo`. Every option can also be set as RIFTWATCH_<NAME>.
    """


def main() -> None:
    try:
        riftwatch()
    except (RiftwatchError, OSError) as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(2)
