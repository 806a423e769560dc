"""The steps of `teach`: from a file of labels, or from a teacher and a store, to a lesson."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from riftwatch.analysis.teaching.labelled_file import read_labelled
from riftwatch.analysis.teaching.lesson import Lesson, teach
from riftwatch.analysis.teaching.teacher import load_teacher, sample_for, teach_student, teacher_scores
from riftwatch.debate.file import Debate
from riftwatch.debate.taught_file import read_model
from riftwatch.errors import RiftwatchError
from riftwatch.store import Store
from riftwatch.support.progress import Progress

Say = Callable[[str], None]  # tells the user something at once


def from_file(file: Path, debate: Debate | None, say: Say) -> Lesson:
    texts, scores, skipped = read_labelled(file)
    if skipped:
        say(f"Note: rows left out because they lack a text or a label: {skipped:,}.")
    return teach(texts, scores, debate)


def from_teacher(
    name: str,
    out: Path,
    debate: Debate | None,
    say: Say,
    progress: Progress,
    folder: Path,
    size: int,
    seed: int,
    **about: Sequence[str],
) -> Lesson:
    """`about` has the teacher's languages and labels. Its scores are kept beside `out`."""
    store, cache = Store.open(folder), out.with_name(f"{out.name}.scores")
    teacher = load_teacher(name, **about)
    texts, in_other_languages = sample_for(teacher, store, size, seed, progress)
    if in_other_languages:
        say(f"Note: posts left out because of their language: {in_other_languages:,}. See --language.")
    say(f"Posts for the teacher, at revision {teacher.revision}: {len(texts):,}.")
    say(f"Its scores are kept in {cache}. If you stop, the same command goes on from there.")
    scores = teacher_scores(texts, teacher, cache, progress)
    return teach_student(texts, scores, debate or store.settings.debate)


def require_free(out: Path, force: bool) -> None:
    """Allow an earlier model to be replaced, but no other file, such as the labels."""
    try:
        if os.path.lexists(out) and not force:
            read_model(out)
    except RiftwatchError as error:
        raise RiftwatchError(
            f"{out} exists and is not a model; choose another name with --out, or replace it with --force"
        ) from error
