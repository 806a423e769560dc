"""`riftwatch explain`"""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from riftwatch_cli.options import option, store_option

if TYPE_CHECKING:
    from riftwatch.explain import Explanation


@click.command()
@store_option
@option("--week", type=click.DateTime(["%Y-%m-%d"]), required=True, help="Any day of the week.")
@option("--side", required=True, help="The side that speaks.")
@option("--top", type=click.IntRange(1, 100), default=5, help="How many of each to list.")
def explain(folder: Path, week: datetime, side: str, top: int) -> None:
    """Show the accounts, pairs, hashtags and posts that moved a week's l most, names included."""
    from riftwatch import explain
    from riftwatch.store import Store
    from riftwatch_cli.summary import harmless

    for line in _lines(side, explain.explain(Store.open(folder), week.date(), side, top)):
        click.echo(harmless(line))


def _lines(side: str, found: "Explanation") -> Iterator[str]:
    from riftwatch.findings import counted, long_date, shown, with_interval

    figures = found.figures
    l = with_interval(figures.l, figures.l_low, figures.l_high)
    yield f"{side}, week of {long_date(found.week)}: l is {l}."
    yield f"It has {counted(figures.out_pairs, 'pair')} across sides and {figures.in_pairs:,} within."
    if figures.l is None:
        yield "l needs both kinds of pair, and both positive and negative talk."
        return
    top = found.accounts[0]
    yield f"Without the top sender, {top.name}, l would be {shown(top.l_without)}."
    lists = {"account": found.accounts, "pair": found.pairs, "hashtag": found.hashtags, "post": found.posts}
    for title, movers in lists.items():
        if movers:
            yield ""
            yield f"{'moved l by':>10}{'l without':>11}{'interactions':>14}  {title}"
        for name, interactions, without in movers:
            moved = shown(None if without is None else figures.l - without)
            yield f"{moved:>10}{shown(without):>11}{interactions:>14,}  {' '.join(name.split())}"
