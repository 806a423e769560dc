"""An audit of the scorer: a blind sheet of posts to label for tone, and how the stored scores agree."""

import math
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.stats import binomtest

from riftwatch.analysis.audit.accuracy import Rate
from riftwatch.analysis.audit.left_out import left_out_in_words
from riftwatch.analysis.audit.sheet import as_text_cell
from riftwatch.analysis.audit.texts import stored_scores
from riftwatch.analysis.teaching.accuracy import auc
from riftwatch.analysis.teaching.labelled_file import LABELS
from riftwatch.errors import RiftwatchError
from riftwatch.reading.labels import UNSURE, refuse
from riftwatch.store.view import PostView
from riftwatch.support.array_types import Array, Bools
from riftwatch.support.arrays import cross_table
from riftwatch.support.small_tables import read_columns

TONES = tuple(LABELS)  # from negative to positive
FEWEST_EACH = 10  # posts in each of the two classes of an AUC

_POST = re.compile("p[0-7][0-9a-f]{15}")  # a post's rank; without the letter a spreadsheet might see a number
_LONGEST_TEXT = 10_000  # well within what a cell of Excel holds


class ToneAccuracy(NamedTuple):
    """How the stored scores agree with the labels. A figure is None if it has too few labels."""

    confusion: Array  # rows are labels, and columns are scores below, at and above 0
    left_out: dict[str, int]
    auc_negative_vs_rest: Rate | None
    auc_negative_vs_positive: Rate | None
    right_sign: Rate | None  # among the posts labelled negative or positive; a score of 0 is a miss


def tone_sheet(posts: pa.Table) -> pa.Table:
    """Lay out drawn posts for a labeller, without their authors, sides or scores."""
    lines = (" ".join(text.split())[:_LONGEST_TEXT] for text in posts["text"].to_pylist())
    return pa.table(
        {
            "post": [f"p{rank:016x}" for rank in posts["rank"].to_pylist()],
            "label": pa.nulls(len(posts), pa.string()),
            "text": list(map(as_text_cell, lines)),
        }
    )


def tone_accuracy(path: Path, view: PostView) -> ToneAccuracy:
    """Compare the labels of a filled-in sheet with the scores that the store has for those posts."""
    labels = _read_labels(path)
    stored = stored_scores(view, np.array(list(labels), np.int64))
    pairs: list[tuple[int, float]] = []
    left_out = {"unsure": 0, "not_found": 0, "unscored": 0}
    for rank, label in labels.items():
        if label is None or rank not in stored:
            left_out["unsure" if label is None else "not_found"] += 1
        elif math.isnan(stored[rank]):
            left_out["unscored"] += 1
        else:
            pairs.append((label, stored[rank]))
    if not pairs:
        why = left_out_in_words(left_out) or "the label column is empty"
        raise RiftwatchError(f"{path}: no label can be compared with a score: {why}")
    tones, scores = map(np.array, zip(*pairs, strict=True))
    confusion = cross_table(tones + 1, np.sign(scores).astype(int) + 1, len(TONES), len(TONES))
    return ToneAccuracy(
        confusion,
        left_out,
        _auc(scores, tones < 0),
        _auc(scores[tones != 0], tones[tones != 0] < 0),
        _share(int(confusion[0, 0] + confusion[2, 2]), int(np.count_nonzero(tones))),
    )


def _auc(scores: Array, is_negative: Bools) -> Rate | None:
    has_enough = min(is_negative.sum(), (~is_negative).sum()) >= FEWEST_EACH
    return Rate(*auc(scores, is_negative)) if has_enough else None


def _share(hits: int, total: int) -> Rate | None:
    return (
        Rate(hits / total, *map(float, binomtest(hits, total).proportion_ci(method="wilson")))
        if total
        else None
    )


def _read_labels(path: Path) -> dict[int, int | None]:
    """Read each post's label as -1, 0 or 1, by rank. None stands for an answer such as unsure."""
    labels: dict[int, int | None] = {}
    faults = []
    for line, (post, given) in read_columns(path, ("post", "label")):
        if not (answer := given.removeprefix("'").casefold()):
            continue
        label = TONES.index(answer) - 1 if answer in TONES else None
        if label is None and not UNSURE.fullmatch(answer):
            faults.append(f"line {line}: {given!r} is not one of {', '.join(TONES)} and unsure")
        elif not _POST.fullmatch(post.lower()):
            faults.append(f"line {line}: {post!r} is not a post's code from `audit tone-sample`")
        elif labels.setdefault(int(post[1:], 16), label) != label:
            faults.append(f"line {line}: the post {post} is given two labels")
    refuse(path, faults)
    return labels
