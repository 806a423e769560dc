"""A network's main results as sentences, for the report and the terminal."""

from collections.abc import Iterator

import numpy as np

from riftwatch.present.findings.phrases import counted, percent
from riftwatch_batch.network.camps import LEAST_ASSORTATIVITY
from riftwatch_batch.network.graph import reciprocated
from riftwatch_batch.network.mixing import NONE
from riftwatch_batch.network.randomisation import RandomisationTest
from riftwatch_batch.network.study import NetworkStudy

NO_CORE = "The network has no core: no two accounts that have a mutual mention can reach each other."
NO_SENTIMENT = "The core's accounts are too few, or too alike in sentiment, for a correlation."
NO_SCORES = "No link has a score for sentiment, so the figures that need sentiment are undefined."
NO_CUT = "The controversy scores are undefined: the network's giant component does not divide into two parts."
SCORE_TITLES = {
    "ei": "E-I index",
    "adaptive_ei": "Adaptive E-I index",
    "random_walk": "Random-walk controversy",
    "modularity": "Modularity",
}


def summary(study: NetworkStudy) -> Iterator[str]:
    yield from core_sentences(study)
    if len(study.core) or not study.has_sentiment:
        yield from sentiment_sentences(study)
    if len(study.core):
        yield from camp_sentences(study)
    yield from controversy_sentences(study)
    for name, (raw, normalised, _) in study.controversy.scores.items():
        if raw is not None:
            yield f"{SCORE_TITLES[name]}: raw {raw:.3f}, normalised {_or_undefined(normalised)}"
    for name, modularity, found, significant in study.comparison:
        result = f"modularity {modularity:.3f}, {significant} significant of {found}" if found else "failed"
        yield f"{name}: {result}"


def core_sentences(study: NetworkStudy) -> Iterator[str]:
    links = int(study.core_counts.sum())
    yield (
        f"The core of the mention network has {counted(len(study.core), 'account')} and "
        f"{counted(links, 'link')}, {int(reciprocated(study.core_counts).sum()):,} of them reciprocal."
        if links
        else NO_CORE
    )
    yield (
        f"The whole network has {counted(len(study.accounts), 'account')}, {len(study.mutual):,} with a "
        f"mutual mention, and {counted(len(study.mentions.sources), 'link')}."
    )


def sentiment_sentences(study: NetworkStudy) -> Iterator[str]:
    if test := study.correlation_test:
        yield f"The sentiment that accounts send and receive has a correlation of {_against_chance(test)}."
    else:
        yield NO_SENTIMENT if study.has_sentiment else NO_SCORES
    if fractions := study.link_fraction_test:
        unusual = sum(test.verdict != "within" for test in fractions.values())
        yield f"Of the nine kinds of link by sentiment, the number outside the range of chance is {unusual}."


def camp_sentences(study: NetworkStudy) -> Iterator[str]:
    held_out, test = study.split.held_out_assortativity, study.assortativity_test
    if test is None:
        yield "The mention network has no two camps."
        yield (
            "No division of its core leaves two large enough groups with most ties inside them."
            if held_out is None
            else f"On held-out ties, the best division has an assortativity of {held_out:.2f}. "
            f"Camps need at least {LEAST_ASSORTATIVITY}, and more in a small network."
        )
        return
    (first, second), groups = study.camps.names, study.camps.groups
    sizes = np.bincount(groups[study.core])
    yield (
        f"The mention network has two camps: {first}, with {sizes[0]:,} of the core's accounts, and "
        f"{second}, with {sizes[1]:,}."
    )
    yield f"Their assortativity is {_against_chance(test)}. On held-out ties it is {held_out:.2f}."
    if outside := len(study.accounts) - len(study.core):
        placed = int((groups != NONE).sum()) - len(study.core)
        yield f"Of the {counted(outside, 'account')} outside the core, {percent(placed, outside)} got a camp."
    if study.split.has_more_camps:
        yield "One camp divides as clearly as the whole does, so there may be more than two camps."
    if (stance := study.background.stance) and first not in stance.names:
        yield "These camps do not match the sides of the debate: they may be languages, places or topics."


def controversy_sentences(study: NetworkStudy) -> Iterator[str]:
    accounts, edges, parts, shuffles, scores = study.controversy
    if parts is None:
        yield NO_CUT
        return
    _, normalised, spread = scores["adaptive_ei"]
    chance = "" if spread is None else f", with a standard deviation of {spread:.3f}"
    yield (
        f"The normalised adaptive E-I index of controversy is {_or_undefined(normalised)}. "
        f"Random networks with the same degrees score 0{chance}."
    )
    yield (
        f"The giant component, of {accounts:,} accounts and {edges:,} undirected edges, was cut into parts "
        f"of {parts[0]:,} and {parts[1]:,} accounts, and compared with {counted(shuffles, 'shuffle')} of it."
    )


def _or_undefined(score: float | None) -> str:
    return "undefined" if score is None else f"{score:z.3f}"


def _against_chance(test: RandomisationTest) -> str:
    low, high = test.interval
    return f"{test.observed:.4f}, {test.verdict} the range of chance ({low:.3f} to {high:.3f})"
