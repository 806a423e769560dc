"""Turns a labeller's answers into an audit: selects the usable answers, and weights them."""

from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np

from riftwatch.analysis.audit.census import TIERS, Census
from riftwatch.analysis.audit.left_out import left_out_in_words
from riftwatch.analysis.audit.silent import SilentAnswer, silent_stratum
from riftwatch.analysis.audit.ticket import Ticket
from riftwatch.errors import RiftwatchError
from riftwatch.reading.labels import Label, refuse
from riftwatch.settings import Settings
from riftwatch.store.audits import Audit, Stratum

FEWEST_ANSWERS = 10  # in each activity tier of a side; with fewer, the two tiers form one stratum

_Match = tuple[Label, int | None, Ticket | None]  # with its account


class Answer(NamedTuple):
    inferred: int
    tier: int
    labelled: int
    ticket: Ticket | None


class Scored(NamedTuple):
    audit: Audit
    left_out: dict[str, int]  # answers, by reason
    lines_not_found: list[int]  # those whose account is not in the store
    notes: list[str]
    silent_share: float  # of the measured interactions, those aimed at accounts that never post


def score(census: Census, settings: Settings, labels: list[Label], path: Path) -> Scored:
    sides = list(settings.debate.sides)
    answers: list[Answer] = []
    corrected = 0
    left_out = dict.fromkeys(("unsure", "not_found", "pinned", "no_side", "no_posts"), 0)
    lines_not_found = []
    for label, account, ticket in _matched(census, labels, path):
        is_silent = ticket is not None and ticket.is_silent
        # "Neutral" is an answer only for a silent account. Precision and recall are about the sides.
        is_answer = label.side in sides or (is_silent and label.side is not None)
        if not is_answer:
            left_out["unsure"] += 1
            continue
        if account is None:
            left_out["not_found"] += 1
            lines_not_found.append(label.line)
            continue
        labelled = sides.index(label.side) if label.side in sides else len(sides)
        answer = Answer(census.sides[account], census.tiers[account], labelled, ticket)
        if census.auditable[account] or (is_silent and answer.inferred >= 0 and not census.pinned[account]):
            answers.append(answer)
        elif not census.pinned[account]:
            left_out["no_side" if answer.inferred < 0 else "no_posts"] += 1
        elif ticket and ticket.side != answer.labelled and ticket.side < len(sides):
            # The user corrected this error after the draw. Without it, any model would look perfect.
            answers.append(answer._replace(inferred=ticket.side))
            corrected += 1
        else:
            left_out["pinned"] += 1
    if len(answers) == corrected:
        left_out["pinned"] += corrected
        why = left_out_in_words(left_out) or "the side column is empty"
        raise RiftwatchError(f"{path}: no answer can be scored: {why}")

    sizes = {(side, tier): len(census.stratum(side, tier)) for side in range(len(sides)) for tier in TIERS}
    posting = [answer for answer in answers if not (answer.ticket and answer.ticket.is_silent)]
    strata, silent = stratify(posting, sizes, len(sides)), stratify_silent(census, answers)
    audit = Audit(settings.digest(), datetime.now(UTC), census.view.stored, sides, strata, silent)
    return Scored(audit, left_out, lines_not_found, _notes(posting, sizes, corrected), census.silent_share)


def stratify_silent(census: Census, answers: list[Answer]) -> list[Stratum]:
    """Group the answers about silent accounts by their inferred side."""
    strata = []
    for side in range(census.side_count):
        ours = [
            SilentAnswer(labelled, ticket.drawn, ticket.accounts)
            for inferred, _, labelled, ticket in answers
            if inferred == side and ticket and ticket.is_silent
        ]
        if ours:
            received = census.received[census.silent & (census.sides == side)]
            strata.append(silent_stratum(side, received, ours, census.side_count))
    return strata


def stratify(answers: list[Answer], sizes: dict[tuple[int, int], int], side_count: int) -> list[Stratum]:
    """Group the answers into weighted strata. `sizes` counts today's accounts by side and tier."""
    given = Counter((answer.inferred, answer.tier) for answer in answers)
    strata = []
    for side in range(side_count):
        apart = all(given[side, tier] >= FEWEST_ANSWERS for tier in TIERS)
        for tiers in [[tier] for tier in TIERS] if apart else [list(TIERS)]:
            if accounts := sum(sizes[side, tier] for tier in tiers):
                ours = [answer for answer in answers if answer.inferred == side and answer.tier in tiers]
                # An account keeps the design weight of its draw, whichever stratum it is in by now.
                weights = np.array(
                    [
                        ticket.accounts / ticket.drawn if ticket else sizes[side, tier] / given[side, tier]
                        for _, tier, _, ticket in ours
                    ]
                )
                if ours:
                    weights *= weights.sum() / (weights**2).sum()  # they then add up to Kish's effective size
                labelled = np.array([answer.labelled for answer in ours], int)
                counts = (np.bincount(labelled, each, side_count).tolist() for each in (None, weights))
                strata.append(Stratum(side, tiers, accounts, *counts))
    return strata


def _matched(census: Census, labels: list[Label], path: Path) -> list[_Match]:
    """Match labels to accounts. An account counts once, even if it is named by both id and handle."""
    matched: list[_Match] = []
    faults = []
    seen: dict[int, Label] = {}
    for label, accounts in zip(labels, census.find([label.account for label in labels]), strict=True):
        ticket = Ticket.read(label.ticket, label.account)
        if label.ticket and not ticket:
            faults.append(
                f"line {label.line}: the ticket is not that of {label.account!r}; "
                "was the name changed, or one column sorted without the others?"
            )
        elif len(accounts) > 1:
            faults.append(f"line {label.line}: {census.why_ambiguous(label.account, accounts)}")
        elif not accounts or not label.side:
            matched.append((label, None, ticket))
        elif (first := seen.setdefault(accounts[0], label)) is label:
            matched.append((label, accounts[0], ticket))
        elif first.side != label.side:
            faults.append(f"line {label.line}: {label.account!r} has another side on line {first.line}")
    refuse(path, faults)
    return matched


def _notes(answers: list[Answer], sizes: dict[tuple[int, int], int], corrected: int) -> list[str]:
    notes = []
    if any(t and (t.side, t.accounts) != (side, sizes[side, tier]) for side, tier, _, t in answers):
        notes.append(
            "The store has changed since the sample was drawn. The answers are compared with today's sides, "
            "and accounts that could not be drawn then are taken to be like those that could."
        )
    if corrected:
        notes.append(
            f"Errors that have been pinned since they were drawn still count as errors: {corrected:,}. "
            "A new sample would be fairer to the model."
        )
    if not all(answer.ticket for answer in answers):
        notes.append(
            "Answers without a ticket from `audit sample` are taken to be a random choice from each inferred "
            "side. If you chose them by their true side, read the figure without weights. If they are the "
            "clearest accounts, every figure is too high."
        )
    return notes
