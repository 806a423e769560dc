"""`riftwatch teach`: a fast scorer for any language, learnt from labelled texts or from a large model."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from riftwatch_cli.options import FILE, FOLDER, option


@click.command()
@click.argument("file", type=FILE, required=False)
@option("--out", type=FILE, required=True, help="The model file to write.")
@option("--debate", "debate_file", type=FILE, help="A debate file, whose own words are then not learnt.")
@click.option("--force", is_flag=True, help="Replace the file at --out even if it is not a model.")
@click.option("--teacher", metavar="NAME", help="In place of FILE: a Hugging Face classifier, or its folder.")
@option("--store", "folder", type=FOLDER, help="The store whose posts the teacher scores.")
@option(
    "--size", type=click.IntRange(1, 100_000), default=10_000, help="How many posts to draw for the teacher."
)
@option("--seed", type=click.IntRange(0, 2**32), default=0, help="Another seed draws other posts.")
@click.option(
    "--language", "languages", multiple=True, help="A language that the teacher reads; en if none is given."
)
@click.option(
    "--negative", multiple=True, help="A hostile label of the teacher, if its name does not say so."
)
@click.option("--positive", multiple=True, help="A friendly label of the teacher.")
def teach(
    file: Path | None, out: Path, debate_file: Path | None, force: bool, teacher: str | None, **asking: Any
) -> None:
    """Teach a scorer in any language, from labelled texts or from a large model.

    FILE is a table with the column `text`, and either `label` (negative, neutral or positive) or `score`
    (from -1 to 1). With --teacher and --store, a classifier labels a sample of the store's posts.
    """
    from riftwatch.analysis.teaching.steps import from_file, from_teacher, require_free
    from riftwatch.debate.file import load_debate
    from riftwatch.debate.taught_file import write_model
    from riftwatch.present.text.lesson import lesson_lines
    from riftwatch_cli.safe_text import print_lines
    from riftwatch_cli.terminal import progress_bars, say

    source_of = click.get_current_context().get_parameter_source
    if bool(file) == bool(teacher) or (teacher and not asking["folder"]):
        raise click.UsageError("Give either FILE, or --teacher with --store.")
    if file and any(source_of(name) is ParameterSource.COMMANDLINE for name in asking):
        raise click.UsageError(
            "--store, --size, --seed, --language, --negative and --positive need --teacher."
        )
    require_free(out, force)
    debate = load_debate(debate_file, with_taught=False) if debate_file else None
    if file:
        lesson = from_file(file, debate, say)
    else:
        with progress_bars() as progress:
            lesson = from_teacher(str(teacher), out, debate, say, progress, **asking)
    write_model(lesson.model, out)
    print_lines([*lesson_lines(lesson, teacher), *_how_to_use(out)])


def _how_to_use(out: Path) -> Iterator[str]:
    yield ""
    yield f"Wrote {out}. To use it, add this to the debate file, with the path from that file's folder:"
    yield "  [sentiment]"
    yield f"  taught = {json.dumps(str(out), ensure_ascii=False)}"
