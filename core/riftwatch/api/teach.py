"""`riftwatch.teach`, which learns a scorer from labelled texts or from a classifier."""

import json
from collections.abc import Sequence
from pathlib import Path

from riftwatch.analysis.teaching import Lesson
from riftwatch.analysis.teaching.steps import from_file, from_teacher, require_free
from riftwatch.api.arguments import AnyDebate, AnyPath, AnyTable, as_debate, as_file, as_path, require_within
from riftwatch.api.messages import say, warn, with_python_errors
from riftwatch.api.printed import Printed
from riftwatch.api.store import StoreReader
from riftwatch.debate.taught_file import write_model
from riftwatch.errors import RiftwatchError
from riftwatch.present.text.lesson import cautions, lesson_lines
from riftwatch.support.progress import unwatched


class TaughtScorer(Printed):
    """A model's `path`, and its held-out `auc` beside `built_in_auc`, each with an interval."""

    def __init__(self, lesson: Lesson, path: Path, teacher: str | None) -> None:
        self.path, self.auc, self.built_in_auc = path, lesson.auc, lesson.built_in_auc
        setting = json.dumps({"taught": str(path)}, ensure_ascii=False)
        use = f'Wrote {path}. To use it, add this to the debate: "sentiment": {setting}'
        super().__init__([*lesson_lines(lesson, teacher), "", use])


@with_python_errors
def teach(
    labelled: AnyTable | None = None,
    out: AnyPath | None = None,
    *,
    debate: AnyDebate | None = None,
    force: bool = False,
    teacher: AnyPath | None = None,
    store: AnyPath | StoreReader | None = None,
    size: int = 10_000,
    seed: int = 0,
    languages: Sequence[str] = (),
    negative: Sequence[str] = (),
    positive: Sequence[str] = (),
) -> TaughtScorer:
    """Teach a scorer in any language, and write its model to `out`.

    `labelled` is a frame or a file with `text`, and either `label` (negative, neutral or positive) or `score`
    (from -1 to 1). In its place, the Hugging Face classifier `teacher` labels `size` posts of `store`; the
    arguments after `store` are only for that. The words of `debate` are not learnt.
    """
    path, name = as_path("out", out, "the path of the model to write"), str(teacher) if teacher else None
    if (labelled is None) == (name is None) or (name is None) != (store is None):
        raise RiftwatchError("give either labelled, or teacher with store")
    require_within("size", size, 1, 100_000)
    require_within("seed", seed, 0, 2**32)
    require_free(path, force)
    settings = None if debate is None else as_debate(debate, with_taught=False)
    with as_file("labelled", labelled) as file:
        if file:
            lesson = from_file(file, settings, say)
        else:
            folder = store.folder if isinstance(store, StoreReader) else as_path("store", store)
            about = {"languages": languages, "negative": negative, "positive": positive}
            about = {key: [words] if isinstance(words, str) else words for key, words in about.items()}
            lesson = from_teacher(str(name), path, settings, say, unwatched, folder, size, seed, **about)
    write_model(lesson.model, path)
    warn(cautions(lesson))
    return TaughtScorer(lesson, path, name)
