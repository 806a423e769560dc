"""`riftwatch demo`"""

import shutil
from pathlib import Path

import click

from riftwatch_cli.nightly import analyse_and_announce
from riftwatch_cli.options import FOLDER, option
from riftwatch_cli.run import run_and_summarise


@click.command()
@option("--out", type=FOLDER, default="riftwatch-demo", help="The folder for the posts, store and report.")
def demo(out: Path) -> None:
    """Run a simulated climate debate through the whole pipeline, ending in a report."""
    from riftwatch.simulation import Scenario, write_simulation
    from riftwatch.store import Store
    from riftwatch_batch.nightly import Request
    from riftwatch_cli.terminal import say

    say("Simulating a climate debate: every account and post in it is invented.")
    posts = write_simulation(Scenario(), out)
    store = out / "store"
    if store.exists() and Store.open(store).settings.debate.simulated:
        shutil.rmtree(store)  # an earlier demo's
    run_and_summarise([str(posts)], out / "debate.toml", store)
    analyse_and_announce(store, out / "report", Request())
