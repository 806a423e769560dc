"""`riftwatch export`"""

from datetime import datetime
from pathlib import Path

import click

from riftwatch_cli.options import DAY, FILE, option, store_option

TABLES = (
    "weeks",
    "windows",
    "alerts",
    "accounts",
    "posts",
    "interactions",
    "network",
    "rejects",
    "activity",
    "coverage",
    "communities",
    "cascades",
    "mentions",
    "topics",
)


@click.command()
@click.argument("table", type=click.Choice(TABLES, case_sensitive=False))
@store_option
@option("--out", type=FILE, help="A .csv, .parquet, .gexf or .graphml file, in place of CSV on stdout.")
@option("--week", type=DAY, help="For network: any day of the week.")
def export(table: str, folder: Path, out: Path | None, week: datetime | None) -> None:
    """Write out one of the store's tables, names included."""
    from riftwatch.export.tables import read_table
    from riftwatch.export.writers import write_csv, write_file
    from riftwatch.store import Store

    rows = read_table(Store.open(folder), table, week.date() if week else None)
    if out:
        write_file(rows, out)
    else:
        write_csv(rows, click.get_binary_stream("stdout"))
