"""All that a peer does with a tweet. It needs only the standard library, so any environment can run it."""

import json
import os
import re
from datetime import date
from functools import cache
from pathlib import Path

_MENTION, _WORD = re.compile(r"@(\w+)"), re.compile(r"[a-z']+")
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


@cache
def _lexicon() -> dict[str, int]:
    return json.loads(Path(os.environ["PEER_LEXICON"]).read_text())


@cache
def _week(day: str) -> int:
    year, month, number = day.split("-")
    month = month if month.isdecimal() else _MONTHS.index(month) + 1
    return (date(int(year), int(month), int(number)).toordinal() - 1) // 7


def edges(created_at: str, text: str) -> list[tuple[int, str, int]]:
    """The week, target and score of each mention. A tweet with none is not even scored."""
    if not (targets := _MENTION.findall(text)):
        return []
    is_iso = created_at[0].isdecimal()
    week = _week(created_at[:10] if is_iso else f"{created_at[-4:]}-{created_at[4:7]}-{created_at[8:10]}")
    score = sum(filter(None, map(_lexicon().get, _WORD.findall(text.lower()))))
    return [(week, target, score) for target in targets]
