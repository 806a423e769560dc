"""A methods paragraph for a paper, written from a store's settings. It names no account and no folder."""

from collections.abc import Iterator
from importlib.metadata import version
from pathlib import PurePath

from riftwatch.debate.file import Sentiment, Side
from riftwatch.method.affect.measures import FEWEST_PAIRS
from riftwatch.present.findings import references
from riftwatch.present.findings.debate import SIMULATED, Findings
from riftwatch.present.findings.phrases import counted, listed, percent
from riftwatch.results import Results
from riftwatch.settings import NO_SIDE, Settings

_MOST_WORDS = 20
NIGHTLY_METHODS = (
    f"The mention network and repost cascades follow an earlier study ({references.COMMUNITIES.in_text}), "
    "except that the network was divided into camps by a degree-corrected stochastic block model. Its "
    f"controversy scores were normalised against random networks ({references.CONTROVERSY.in_text})."
)


def methods_sentences(results: Results, settings: Settings, is_tested: bool) -> list[str]:
    """`is_tested` says whether `compare` and `robustness` were run."""
    findings, debate = Findings(results), settings.debate
    return [
        *([SIMULATED] if debate.simulated else []),
        f"We used Riftwatch {version('riftwatch')} to analyse {findings.corpus_sentence}",
        *_keywords(settings),
        *_sides(results, settings, findings),
        f"Each mention, reply and quote was given a sentiment from -1 to +1 {_scorer(debate.sentiment)}.",
        *_neutral_words(settings),
        *_measures(findings, debate.timezone),
        *(_tests() if is_tested else ()),
    ]


def _keywords(settings: Settings) -> Iterator[str]:
    if keywords := settings.debate.keywords:
        yield f"The keywords of the debate were {listed(keywords, _MOST_WORDS)}."


def _sides(results: Results, settings: Settings, findings: Findings) -> Iterator[str]:
    pins, overview = list(settings.pins.values()), results.overview
    seeds = (
        f"for {name}, {_seeds(side, pins.count(number))}"
        for number, (name, side) in enumerate(settings.debate.sides.items())
    )
    yield f"The sides were defined by these seeds: {'; '.join(seeds)}."
    replies = ", and from who replied to whom" if overview.replies_go_to else ""
    yield f"Any side that was not given was inferred by co-training on words, links and reposts{replies}."
    sizes = listed(
        [f"{side.authors:,} on the side {side.name}" for side in findings.sides], len(findings.sides)
    )
    unknown = f"{overview.unknown_authors:,} ({percent(overview.unknown_authors, findings.authors)})"
    yield f"Of the accounts that posted, this placed {sizes}, and left {unknown} without a side."
    if left_out := len(settings.left_out):
        yield f"We excluded {counted(left_out, 'account')}."
    if neutral := pins.count(NO_SIDE) - left_out:
        yield f"We declared {counted(neutral, 'account')} neutral."


def _seeds(side: Side, given_accounts: int) -> str:
    seeds = [seed for seed in side.seeds if not seed.startswith("@")]
    if given_accounts:
        seeds.insert(0, f"{counted(given_accounts, 'account')} of known side")
    return listed(seeds, _MOST_WORDS) if seeds else "none"


def _scorer(sentiment: Sentiment) -> str:
    languages = f" (languages: {', '.join(sentiment.languages)})" if sentiment.languages else ""
    if sentiment.column:
        low, high = sentiment.range
        return f"by rescaling the data’s own column {sentiment.column}, which runs from {low:g} to {high:g}"
    if sentiment.model:
        path = PurePath(sentiment.model)
        revision = f", revision {sentiment.revision}" if sentiment.revision else ""
        return (
            f"by the classifier {path.name if path.is_absolute() else sentiment.model}{revision}{languages}"
        )
    if sentiment.taught:
        return f"by a linear model that was trained on labelled texts with riftwatch teach{languages}"
    if sentiment.valences:
        return f"by a custom lexicon of {counted(len(sentiment.valences), 'term')}{languages}"
    return (
        "by Riftwatch’s rule-based English scorer, which builds on the lexicons VADER "
        f"({references.VADER.in_text}) and AFINN ({references.AFINN.in_text})"
    )


def _neutral_words(settings: Settings) -> Iterator[str]:
    debate = settings.debate
    if debate.neutral_words and not debate.sentiment.scores_whole_posts:
        yield f"We declared these words neutral: {listed(debate.neutral_words, _MOST_WORDS)}."


def _measures(findings: Findings, timezone: str) -> Iterator[str]:
    yield (
        "A side’s tone is the mean sentiment of its interactions with its own side, or with the other sides, "
        "with a cap on the weight of any one sender. Its gap is the first tone minus the second."
    )
    by = (
        "over the whole study" if findings.period == "all" else f"by {findings.period} (time zone {timezone})"
    )
    yield (
        f"We computed these, and the affective polarization l ({references.AFFECTIVE_POLARIZATION.in_text}), "
        f"{by}. A {findings.unit} with fewer than {FEWEST_PAIRS} pairs of accounts across sides, or within "
        f"the side, was not interpreted."
    )
    yield (
        "The 95% intervals are from a jackknife that allows for interactions that share an account "
        f"({references.DYADIC_CLUSTERS.in_text})."
    )


def _tests() -> Iterator[str]:
    yield (
        f"Intervals for the whole study also allow for shared time ({references.TWO_WAY_CLUSTERS.in_text}), "
        "and each gap, and any difference in the tone toward opponents, was tested by permuting the sides "
        "over the accounts."
    )
    yield (
        "We checked the results without the busiest senders, without the busiest targets, without copied "
        "texts, with only the surest sides, with the sides redrawn by their confidence, and on half of "
        "the posts."
    )
