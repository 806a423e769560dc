"""`riftwatch audit`"""

from pathlib import Path

import click

from riftwatch.present.text.harmless import harmless
from riftwatch_cli.options import FILE, option, store_option
from riftwatch_cli.safe_text import print_lines

_out_option = option("--out", type=FILE, required=True, help="The .csv file to write.")
_seed_option = option(
    "--seed", type=click.IntRange(0, 2**32), default=0, help="Another seed draws another sample."
)
_force_option = click.option("--force", "overwrite", is_flag=True, help="Replace the file if it exists.")
_json_option = option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")


@click.group()
def audit() -> None:
    """Check the inferred sides and the scores against your own judgement."""


@audit.command()
@store_option
@_out_option
@option("--size", type=click.IntRange(1, 10_000), default=200, help="How many accounts.")
@option("--posts", type=click.IntRange(1, 50), default=10, help="The most posts to show of each.")
@_seed_option
@_force_option
def sample(folder: Path, out: Path, size: int, posts: int, seed: int, overwrite: bool) -> None:
    """Write a blind sample of accounts with their posts, for you to label in a spreadsheet."""
    from riftwatch.analysis.audit.census import Census
    from riftwatch.analysis.audit.sample import draw
    from riftwatch.analysis.audit.sheet import check_destination, sheet, write_sheet
    from riftwatch.present.findings.phrases import counted
    from riftwatch.store import Store
    from riftwatch_cli.terminal import progress_bars, say

    check_destination(out, overwrite)
    store = Store.open(folder)
    with progress_bars() as progress:
        census = Census.of(store, progress)
        rows = sheet(census, draw(census, size, seed), posts, seed)
    write_sheet(rows, out, overwrite)
    answers = harmless(", ".join(store.settings.debate.sides))
    frame = census.auditable.sum() + census.silent.sum()
    say(f"{out} has {counted(len(rows), 'account')}, of {frame:,} with an inferred side.")
    if census.silent.any():
        say("Some never post here. Their rows show reposts of them, and what others say to them.")
    say(f"In its side column, from the top, write {answers}, neutral or unsure.")
    say("Then give it to `audit score`.")


@audit.command()
@click.argument("file", type=FILE)
@store_option
@_json_option
def score(file: Path, folder: Path, as_json: bool) -> None:
    """Compare your labels with the inferred sides, and keep the error rates for the report.

    FILE is a filled-in sample, or any CSV file or workbook with the columns account and side.
    """
    import msgspec

    from riftwatch.analysis.audit import answers
    from riftwatch.analysis.audit.accuracy import accuracy
    from riftwatch.analysis.audit.census import Census
    from riftwatch.reading.labels import read_labels
    from riftwatch.store import Store
    from riftwatch_cli.audit_text import score_document, score_lines
    from riftwatch_cli.terminal import progress_bars, say

    store = Store.open(folder)
    labels = read_labels(file, store.settings.debate, "utf-8")
    with progress_bars() as progress:
        scored = answers.score(Census.of(store, progress), store.settings, labels, file)
    found = accuracy(scored.audit.strata, len(scored.audit.sides))
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(score_document(scored, found))))
    else:
        print_lines(score_lines(scored, found))
    if all(any(stratum.answers) for stratum in scored.audit.strata):
        store.audits.keep(scored.audit)
        say("Kept in the store: `report` and `nightly` now show what these errors do to l and the gap.")
    else:
        say("Not kept in the store: label some accounts of every inferred side first.")


@audit.command()
@click.argument("name")
@store_option
@option("--top", type=click.IntRange(1, 100), default=5, help="How many of each kind to list.")
def account(name: str, folder: Path, top: int) -> None:
    """Show the evidence for one account's side. NAME is its handle or id."""
    from riftwatch.analysis.audit.account import case_of
    from riftwatch.analysis.audit.census import Census
    from riftwatch.store import Store
    from riftwatch_cli.audit_text import case_lines
    from riftwatch_cli.terminal import progress_bars

    store = Store.open(folder)
    with progress_bars() as progress:
        case = case_of(Census.of(store, progress), store.settings.debate, name)
    print_lines(case_lines(case, top))


@audit.command("tone-sample")
@store_option
@_out_option
@option("--size", type=click.IntRange(1, 100_000), default=300, help="How many posts.")
@_seed_option
@_force_option
def tone_sample(folder: Path, out: Path, size: int, seed: int, overwrite: bool) -> None:
    """Write a blind sample of posts, for you to label for tone in a spreadsheet."""
    from riftwatch.analysis.audit.sheet import check_destination, write_sheet
    from riftwatch.analysis.audit.texts import draw_texts
    from riftwatch.analysis.audit.tone import tone_sheet
    from riftwatch.pipeline.strays import view_without_strays
    from riftwatch.present.findings.phrases import counted
    from riftwatch.store import Store
    from riftwatch_cli.terminal import progress_bars, say

    check_destination(out, overwrite)
    with progress_bars() as progress:
        posts = draw_texts(view_without_strays(Store.open(folder)), size, seed, progress)
    write_sheet(tone_sheet(posts), out, overwrite)
    say(f"{out} has {counted(len(posts), 'post')}. Judge the tone of each toward the people it addresses.")
    say("In its label column, from the top, write negative, neutral, positive or unsure.")
    say("Then give it to `audit tone-score`, or to `teach`.")


@audit.command("tone-score")
@click.argument("file", type=FILE)
@store_option
@_json_option
def tone_score(file: Path, folder: Path, as_json: bool) -> None:
    """Compare your labels of tone with the store's scores. FILE is a filled-in tone sample."""
    import msgspec

    from riftwatch.analysis.audit.tone import tone_accuracy
    from riftwatch.pipeline.strays import view_without_strays
    from riftwatch.store import Store
    from riftwatch_cli.audit_text import tone_document, tone_lines
    from riftwatch_cli.terminal import say

    store = Store.open(folder)
    found = tone_accuracy(file, view_without_strays(store))
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(tone_document(found))))
    else:
        print_lines(tone_lines(found))
    if store.settings.debate.sentiment.taught:
        say("Note: this scorer was taught. If it learnt from these labels, the figures are far too high.")
