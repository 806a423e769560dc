"""`riftwatch audit`"""

import click


@click.group()
def audit() -> None:
    """Check the inferred sides against your own judgement."""
