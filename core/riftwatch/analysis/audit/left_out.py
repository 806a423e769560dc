"""Why some of a labeller's answers cannot be used, in the audits of sides and of tone."""

from collections.abc import Mapping

_REASONS = {
    "unsure": "with an answer such as unsure",
    "not_found": "not in the store",
    "pinned": "pinned by --labels or the debate",
    "no_side": "without an inferred side",
    "no_posts": "without posts or a ticket",
    "unscored": "that the scorer leaves unscored",
}


def left_out_in_words(counts: Mapping[str, int]) -> str:
    """List the reasons that apply.

    >>> left_out_in_words({"unsure": 0, "not_found": 2, "no_side": 1})
    '2 not in the store, 1 without an inferred side'
    """
    return ", ".join(f"{count:,} {_REASONS[reason]}" for reason, count in counts.items() if count)
