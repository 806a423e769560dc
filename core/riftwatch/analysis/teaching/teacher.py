"""Has a Hugging Face classifier score a sample of a debate's posts, for a fast model to learn from."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import pyarrow as pa

from riftwatch.analysis.audit.texts import draw_texts
from riftwatch.analysis.teaching.lesson import Lesson, teach
from riftwatch.debate.file import Debate, Sentiment, checked_sentiment
from riftwatch.errors import RiftwatchError
from riftwatch.pipeline.strays import view_without_strays
from riftwatch.score import Scorer
from riftwatch.score.scorers.model import classify, masked, pinned
from riftwatch.score.vocabulary import covered_languages
from riftwatch.store import Store
from riftwatch.support.array_types import Array
from riftwatch.support.files import replacing
from riftwatch.support.progress import Progress, unwatched

_TEXTS_AT_ONCE = 200  # the most work that an interruption loses
_LARGEST_SCORE = 1 - 1e-6  # keeps log-odds finite


class Sample(NamedTuple):
    texts: list[str]
    in_other_languages: int  # posts that were drawn, and left out


def load_teacher(
    name: str, languages: Sequence[str] = (), negative: Sequence[str] = (), positive: Sequence[str] = ()
) -> Sentiment:
    """Load a classifier from the hub or a folder, and return its settings with its exact revision."""
    given = Sentiment(tuple(languages), model=name, negative=tuple(negative), positive=tuple(positive))
    try:
        return pinned(checked_sentiment(given, Path.cwd()))
    except RiftwatchError as error:
        if "[sentiment]" not in str(error):
            raise
        raise RiftwatchError(f"{error}. With `teach`, the options are --negative and --positive.") from error


def sample_for(
    teacher: Sentiment, store: Store, size: int, seed: int, progress: Progress = unwatched
) -> Sample:
    """Draw posts from a store, and keep those in the languages that the teacher reads."""
    posts = draw_texts(view_without_strays(store), size, seed, progress)
    texts = posts.filter(Scorer(Debate("", {}, sentiment=teacher)).covers(posts))["text"].to_pylist()
    # A few posts of any debate pass for English, and would teach nonsense.
    if len(texts) < (1 if teacher.languages else len(posts) / 2):
        languages = ", ".join(covered_languages(teacher))
        raise RiftwatchError(
            f"{len(texts):,} of the {len(posts):,} posts drawn are in {languages}; "
            "name the languages that the teacher reads with --language"
        )
    return Sample(texts, len(posts) - len(texts))


def teacher_scores(
    texts: Sequence[str], teacher: Sentiment, cache: Path, progress: Progress = unwatched
) -> Array:
    """Score each text from -1 to 1 with a teacher whose revision is pinned.

    Scores are saved in `cache` as they are made, by a hash of teacher and text, and are not made again.
    """
    known = _read_cache(cache)
    about = msgspec.json.encode([teacher.model, teacher.revision, teacher.negative, teacher.positive])
    as_read = masked(pa.array(texts, pa.string())).to_pylist()
    keys = {text: hashlib.blake2b(about + text.encode(), digest_size=12).hexdigest() for text in as_read}
    # Texts of like length fill the classifier's batches best.
    waiting = sorted((text for text, key in keys.items() if key not in known), key=len)
    total, left = sum(map(len, keys)), sum(map(len, waiting))  # time goes by length, not by count
    for start in range(0, len(waiting), _TEXTS_AT_ONCE):
        progress("Asking the teacher", total - left, total)
        some = waiting[start : start + _TEXTS_AT_ONCE]
        known.update(
            zip(map(keys.__getitem__, some), classify(pa.array(some), teacher).tolist(), strict=True)
        )
        with replacing(cache, private=True) as file:
            file.write(msgspec.json.encode(known))
        left -= sum(map(len, some))
    progress("Asking the teacher", total, total)
    return np.array([known[keys[text]] for text in as_read])


def teach_student(texts: Sequence[str], scores: Array, debate: Debate | None = None) -> Lesson:
    """Teach a scorer from a teacher's log-odds, which tell more than scores that crowd at -1 and 1."""
    log_odds = np.arctanh(np.clip(scores, -_LARGEST_SCORE, _LARGEST_SCORE))
    return teach(texts, (log_odds / (np.abs(log_odds).max() or 1)).tolist(), debate)


def _read_cache(path: Path) -> dict[str, float]:
    try:
        return msgspec.json.decode(path.read_bytes(), type=dict[str, float])
    except FileNotFoundError:
        return {}
    except msgspec.DecodeError as error:
        raise RiftwatchError(f"{path} does not hold a teacher's scores; move or delete it") from error
