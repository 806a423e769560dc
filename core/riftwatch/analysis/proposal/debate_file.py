"""A proposal as a commented debate.toml."""

import json
import re
import textwrap
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from riftwatch.analysis.proposal import wording
from riftwatch.analysis.proposal.result import Proposal, ProposedSide, Term
from riftwatch.debate.file import Input, debate_of
from riftwatch.errors import RiftwatchError

_WIDTH = 108
_NO_SIDES = [
    line for name in ("one", "other") for line in ("", f"[sides.{name}]", "hashtags = []", "accounts = []")
]


def debate_toml(
    proposal: Proposal,
    name: str | None = None,
    input: Input = Input(),  # noqa: B008
    *,
    accept_weak: bool = False,
) -> str:
    """Write the proposal as TOML. If no sides were found, it has two empty ones to fill in.

    The seeds of a weak split are only comments, unless `accept_weak` is set.
    """
    names = wording.side_names(proposal.sides)
    lines = [*_comments(["Proposed by `riftwatch init`.", *wording.findings(proposal)]), ""]
    lines.append(f"name = {_value(name or ' v '.join(names) or 'debate')}")
    if proposal.keywords:
        lines += [
            "",
            "# Hashtags that all sides use. The words of the topic carry no sentiment; add any others.",
        ]
        lines.append(f"keywords = {_value([f'#{tag.name}' for tag in proposal.keywords])}")
    for side_name, side in zip(names, proposal.sides, strict=True):
        lines += ["", *_side(side_name, side, proposal, proposal.is_ready(accept_weak))]
    if not proposal.sides:
        lines += ["", *_comments(wording.hints(proposal)), *_NO_SIDES]
    if proposal.rivals:
        lines += ["", *_comments(wording.rivals(proposal))]
    defaults = msgspec.structs.asdict(Input())
    given = {key: value for key, value in msgspec.structs.asdict(input).items() if value != defaults[key]}
    columns = given.pop("columns", {})
    return "\n".join([*lines, *_table("input", given), *_table("columns", columns), ""])


def load_input(path: Path) -> Input:
    """The [input] and [columns] of a debate file, which need have nothing else yet."""
    try:
        return input_of(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise RiftwatchError(f"{path}: not valid TOML in UTF-8: {error}") from error
    except RiftwatchError as error:
        raise RiftwatchError(f"{path}: {error}") from error


def input_of(document: dict[str, Any]) -> Input:
    given: dict[str, Any] = {key: document[key] for key in ("input", "columns") if key in document}
    return debate_of({"name": "any", "sides": {"one": {}, "other": {}}, **given}).input


def _side(name: str, side: ProposedSide, proposal: Proposal, is_ready: bool) -> Iterator[str]:
    yield f"# Rename this side after what it stands for. {wording.size_of(side, proposal)}, as in:"
    yield from (f"#   {wording.quoted(post)}" for post in side.examples)
    yield f"[sides.{_key(name)}]"
    if not is_ready:
        yield "# The split is weak, so these are only candidates. Remove the # before those you trust."
    verb = "reposted" if proposal.reply_strength is None else "answered"
    for key, seeds, others, how in (
        ("hashtags", side.hashtags, side.other_hashtags, "used"),
        ("accounts", side.accounts, side.other_accounts, verb),
        ("phrases", [], list(side.phrases), "used"),
    ):
        yield from _seeds(key, seeds, others, how) if is_ready else _seeds(key, [], seeds + others, how)


def _seeds(key: str, seeds: list[Term], runners_up: list[Term], verb: str) -> Iterator[str]:
    if not seeds and not runners_up:
        return
    yield f"{key} = ["
    yield from (f"    {_value(seed.name)},  # {verb} by {seed.users:,}" for seed in seeds)
    yield from (f"    # {_value(term.name)},  # {verb} by {term.users:,}" for term in runners_up)
    yield "]"


def _table(name: str, settings: dict[str, Any]) -> list[str]:
    lines = [f"{_key(key)} = {_value(value)}" for key, value in settings.items()]
    return ["", f"[{name}]", *lines] if lines else []


def _comments(paragraphs: Iterable[str]) -> Iterator[str]:
    for paragraph in paragraphs:
        yield from (f"# {line}" for line in textwrap.wrap(paragraph, _WIDTH))


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: object) -> str:
    r"""JSON's strings, lists and booleans are TOML's too, once what does not print is escaped.

    >>> print(_value({"a b": ['é"\x7f', True]}))
    {"a b" = ["é\"\U0000007f", true]}
    """
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_key(key)} = {_value(item)}" for key, item in value.items()) + "}"
    written = json.dumps(value, ensure_ascii=False, default=str)
    return "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in written)
