"""What `riftwatch audit` prints."""

from collections.abc import Iterator, Sequence
from typing import Any

from riftwatch.analysis.audit import tone
from riftwatch.analysis.audit.account import KINDS, MOST_POSTS, SEEDS, Case
from riftwatch.analysis.audit.accuracy import Accuracy
from riftwatch.analysis.audit.answers import Scored
from riftwatch.analysis.audit.left_out import left_out_in_words
from riftwatch.analysis.audit.silent import silent_accuracy
from riftwatch.present.findings.phrases import counted

_MOST_LINES = 10


def score_document(scored: Scored, found: Accuracy) -> dict[str, Any]:
    sides = scored.audit.sides

    def by_side(values: Sequence[object]) -> dict[str, object]:
        return dict(zip(sides, values, strict=True))

    return {
        "sides": sides,
        "scored": int(found.answers.sum()),
        "left_out": scored.left_out,
        "confusion": by_side([by_side(row) for row in found.answers.tolist()]),
        "weighted_confusion": by_side([by_side(row) for row in found.accounts.tolist()]),
        "precision": by_side(found.precision),
        "recall": by_side(found.recall),
        "balanced_accuracy": found.balanced_accuracy,
        "unweighted_recall": found.unweighted_recall,
        "unweighted_precision": found.unweighted_precision,
        "silent_share": scored.silent_share,
        "silent": {
            sides[stratum.side]: {"scored": sum(stratum.answers), **silent_accuracy(stratum)._asdict()}
            for stratum in scored.audit.silent
        },
        "notes": scored.notes,
    }


def score_lines(scored: Scored, found: Accuracy) -> Iterator[str]:
    sides, strata = scored.audit.sides, scored.audit.strata
    accounts = [sum(s.accounts for s in strata if s.side == side) for side in range(len(sides))]
    answers = counted(found.answers.sum(), "answer")
    yield f"{answers} scored, for {counted(sum(accounts), 'account')} with posts."
    if left_out := left_out_in_words(scored.left_out):
        yield f"Left out: {left_out}."
    if lines := scored.lines_not_found:
        more = ", …" if len(lines) > _MOST_LINES else ""
        yield f"Not in the store: line {', '.join(map(str, lines[:_MOST_LINES]))}{more}."
    yield ""
    yield from _aligned(
        ["inferred", *(f"you: {side}" for side in sides), "accounts"],
        *([s, *(f"{n:,}" for n in (*found.answers[at], accounts[at]))] for at, s in enumerate(sides)),
    )
    yield ""
    rates = zip(sides, found.precision, found.recall, strict=True)
    yield from _aligned(
        ["side", "precision (95% interval)", "recall (95% interval)"],
        *([str(cell or "undefined") for cell in row] for row in rates),
    )
    yield ""
    yield f"Balanced accuracy: {found.balanced_accuracy or 'undefined'}"
    weighted = found.balanced_accuracy and f"{found.balanced_accuracy.value:.1%}"
    for title, value in (
        ("Without weights", found.unweighted_recall),
        ("As Pena et al. work it out, the mean of the unweighted precisions", found.unweighted_precision),
    ):
        if value is not None and f"{value:.1%}" != weighted:
            yield f"{title}: {value:.1%}"
    yield from _silent_lines(scored)
    for note in scored.notes:
        yield from ("", note)


def _silent_lines(scored: Scored) -> Iterator[str]:
    if not (scored.silent_share or scored.audit.silent):
        return
    yield ""
    yield f"Accounts that never post receive {scored.silent_share:.0%} of the measured interactions."
    if not scored.audit.silent:
        yield "None of them was scored. `audit sample` draws them by what they receive."
        return
    yield "These are shares of what they receive, with 95% intervals:"
    yield from _aligned(
        ["inferred", "answers", "you: same side", "you: another side", "you: neutral"],
        *(
            [
                scored.audit.sides[stratum.side],
                f"{sum(stratum.answers):,}",
                *map(str, silent_accuracy(stratum)),
            ]
            for stratum in scored.audit.silent
        ),
    )


def tone_document(found: tone.ToneAccuracy) -> dict[str, Any]:
    rows = zip(tone.TONES, found.confusion.tolist(), strict=True)
    confusion = {label: dict(zip(tone.TONES, row, strict=True)) for label, row in rows}
    return {"scored": int(found.confusion.sum()), **found._asdict(), "confusion": confusion}


def tone_lines(found: tone.ToneAccuracy) -> Iterator[str]:
    yield f"{counted(found.confusion.sum(), 'label')} compared with the store's scores."
    if left_out := left_out_in_words(found.left_out):
        yield f"Left out: {left_out}."
    yield ""
    rows = zip(tone.TONES, found.confusion, strict=True)
    yield from _aligned(
        ["you", "score below 0", "score 0", "score above 0"],
        *([label, *(f"{count:,}" for count in row)] for label, row in rows),
    )
    yield from ("", "With 95% intervals:")
    too_few = f"undefined; it needs {tone.FEWEST_EACH} posts of each kind"
    for others, auc in (
        ("the rest", found.auc_negative_vs_rest),
        ("positive", found.auc_negative_vs_positive),
    ):
        figure = f"{auc.value:.3f} ({auc.low:.3f} to {auc.high:.3f})" if auc else too_few
        yield f"ROC AUC, negative against {others}: {figure}"
    yield f"Right sign, of the posts you call negative or positive: {found.right_sign or 'undefined'}"
    yield from ("", "An AUC of 0.5 is chance, and 1 is a perfect ranking.")


def case_lines(case: Case, top: int) -> Iterator[str]:
    yield f"{case.name}: {_verdict(case)}"
    if not case.posts:
        yield "It has no posts here. Being mentioned is no evidence of a side, but being reposted is."
    else:
        read = f"; the latest {MOST_POSTS:,} were read" if case.posts > MOST_POSTS else ""
        yield f"It has {counted(case.posts, 'post')}{read}."
    if case.replies_with:
        counts = ", ".join(f"{count:,} with {side}" for side, count in case.replies_with.items())
        yield f"Replies exchanged: {counts}."
    for side, seeds in case.seed_uses.items():
        lists = {SEEDS: [f"#{tag} ×{uses:,}" for tag, uses in seeds.most_common()]}
        for kind in KINDS:
            items = [f"{r.name} {r.log_odds:+.2f}" for r in case.reasons if (r.kind, r.side) == (kind, side)]
            lists[kind] = lists.get(kind, []) + items[:top]
        if any(lists.values()):
            yield from ("", f"Toward {side}")
            yield from (f"  {kind:<10}{', '.join(items)}" for kind, items in lists.items() if items)
    if case.reasons:
        yield from ("", "Each figure is the log-odds that the side would lose without that one item.")
    if case.latest:
        yield from ("", "Latest posts", *(f"  {day}  {text}" for day, text in case.latest))


def _verdict(case: Case) -> str:
    if case.is_pinned:
        return f"{case.side or 'neutral'}, pinned by --labels or the debate, whatever the evidence says."
    if case.side:
        return f"{case.side}, with confidence {case.confidence:.3f}."
    if case.leaning:
        return f"side unknown. It leans to {case.leaning}, but confidence {case.confidence:.3f} is too low."
    return "side unknown. Nothing points to any side."


def _aligned(*rows: list[str]) -> Iterator[str]:
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *cells in rows:
        yield "   ".join([name.ljust(first), *map(str.rjust, cells, others)])
