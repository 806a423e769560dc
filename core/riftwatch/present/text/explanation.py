"""What `explain` says."""

from collections.abc import Iterator
from datetime import date, timedelta

from riftwatch.analysis.explain import Explanation
from riftwatch.analysis.explain.days import ExplainedSide
from riftwatch.analysis.explain.ranking import FigureName
from riftwatch.analysis.explain.words import Words
from riftwatch.method.affect.measures import FEWEST_PAIRS
from riftwatch.present.findings.phrases import counted, long_date, shown, signed, with_interval

_WORDS_OF_A_POST = 5


def explanations_lines(explained: list[ExplainedSide], by: FigureName) -> Iterator[str]:
    for number, (side, found, surges, length) in enumerate(explained):
        if number:
            yield ""
        yield from _of_side(side, found, by, surges, length)


def _of_side(side: str, found: Explanation, by: FigureName, surges: list[date], length: int) -> Iterator[str]:
    yield from _figures(side, found, surges, length)
    if getattr(found.figures, by) is None:
        return
    for role, movers in (("sender", found.senders), ("target", found.targets)):
        if movers:
            name, gap, l = movers[0].name, shown(movers[0].without.gap), shown(movers[0].without.l)
            yield f"Without the top {role}, {name}, the gap would be {gap} and l would be {l}."
    yield ""
    yield f"Each list has what raised {'the gap' if by == 'gap' else by} most, and then what lowered it most."
    yield from _lists(found, by)
    yield ""
    yield from _words(found.words)


def _figures(side: str, found: Explanation, surges: list[date], length: int) -> Iterator[str]:
    figures, first, last = found.figures, found.first_day, found.last_day
    days = (
        f"week of {long_date(first)}"
        if (first.weekday(), length) == (0, 7)
        else f"{long_date(first)} to {long_date(last)}"
    )
    yield f"{side}, {days}: l is {with_interval(figures.l, figures.l_low, figures.l_high)}."
    if is_cut := (last - first).days < length - 1:
        asked = "seven" if length == 7 else f"{length:,}"
        yield f"The results end on {long_date(last)}, so these are fewer than {asked} days."
    for day in surges:
        if day == last and length == 7 and not is_cut:
            yield "These are the seven days of a surge."
        else:
            span = f"{long_date(day - timedelta(days=6))} to {long_date(day)}"
            yield f"A surge was raised for {span}. To explain those seven days, give --until {day}."
    yield f"Its tone is {shown(figures.tone_in)} to allies and {shown(figures.tone_out)} to opponents."
    yield f"The gap is {with_interval(figures.gap, figures.gap_low, figures.gap_high)}."
    yield f"It has {counted(figures.out_pairs, 'pair')} across sides and {figures.in_pairs:,} within."
    if figures.l is None:
        yield "l needs pairs across and within sides, and both positive and negative interactions."
    elif not figures.has_enough_pairs:
        yield f"With fewer than {FEWEST_PAIRS} of either, there is too little evidence to report."


def _lists(found: Explanation, by: FigureName) -> Iterator[str]:
    for title, movers in found.lists.items():
        if movers:
            yield ""
            yield _row(f"moved {by} by", "gap without", "l without", "across", "within", "mean score", title)
        for name, rows, across, score, moved, without in movers:
            figures = "undefined" if moved is None else signed(moved, 4), shown(without.gap), shown(without.l)
            yield _row(
                *figures, f"{across:,}", f"{len(rows) - across:,}", signed(score), " ".join(name.split())
            )
            if title == "post" and found.words and (words := found.words.of_posts[name]):
                strongest = [f"{word} {signed(effect)}" for word, effect in words.items()][:_WORDS_OF_A_POST]
                yield _row(*[""] * 6, f"words: {', '.join(strongest)}")


def _row(*cells: str) -> str:
    return "".join(map(str.rjust, cells, (12, 13, 11, 8, 8, 12))) + f"  {cells[-1]}"


def _words(words: Words | None) -> Iterator[str]:
    if words is None:
        yield "The scores come from a column or a classifier, so no words can be given for them."
        return
    yield "The words that raised the gap most, each with roughly what it added:"
    for whom, across in (("opponents", True), ("allies", False)):
        said = [f"{word.text} {signed(word.moved, 4)}" for word in words.raising if word.across == across]
        yield f"  to {whom}: {', '.join(said) or 'none found'}"
    if words.sampled < words.with_sentiment:
        sample = f"{words.sampled:,} of the {words.with_sentiment:,} interactions with sentiment"
        yield f"They come from a random sample of {sample}."
