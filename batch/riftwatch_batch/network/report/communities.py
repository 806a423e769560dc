"""The camps and their communities (Pena et al., Tables 3.3 and A.1, Figures 3.5 to 3.7)."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

import numpy as np

from riftwatch.present.charts import Series
from riftwatch.support.array_types import Array
from riftwatch_batch.network.algorithms import SIGNIFICANT
from riftwatch_batch.network.findings import camp_sentences
from riftwatch_batch.network.mixing import balanced_agreement, confusion, memberships
from riftwatch_batch.network.naming import Grouping
from riftwatch_batch.network.report.drawing import drawings
from riftwatch_batch.network.report.parts import camp_colours, chance_figure
from riftwatch_batch.network.statistics import shape
from riftwatch_batch.network.study import NetworkStudy
from riftwatch_batch.report import Figure, Headline, Section, Table
from riftwatch_batch.report.parts import curves, table

_MOST_LISTED = 20


def communities_section(study: NetworkStudy, over_time: Sequence[Figure]) -> Section:
    parts: list[Figure | Table] = [*drawings(study)]
    if test := study.assortativity_test:
        chance = chance_figure("Assortativity", "every account takes the camp of a random account", test)
        parts += [_blocks(study), chance, _own_camp_shares(study), *over_time]
    parts += [*agreement_table(study), *_communities(study), *_algorithms(study)]
    camps = study.of_core(study.camps)
    headlines = [
        Headline("The assortativity of the network's camps", test.observed if test else None, ".2f"),
        *(
            Headline(f"The number of core accounts in the camp {name}", int((camps.groups == n).sum()))
            for n, name in enumerate(camps.names)
        ),
    ]
    return Section("Camps and communities", list(camp_sentences(study)), parts, headlines)


def _blocks(study: NetworkStudy) -> Table:
    names, camps = study.of_core(study.camps)
    rows = []
    for source, target in ((0, 0), (1, 1), (0, 1), (1, 0)):
        senders, receivers = np.flatnonzero(camps == source), np.flatnonzero(camps == target)
        block = study.core_counts[senders][:, receivers]
        links, sent = int(block.sum()), block.sum(axis=1)
        if source == target:
            mean = _mean(shape(block).clustering)
            accounts, pairs = len(senders), block.nnz - np.count_nonzero(block.diagonal())
        else:
            mean, pairs = None, block.nnz
            accounts = int(np.count_nonzero(sent) + np.count_nonzero(block.sum(axis=0)))
        density = pairs / (len(senders) * (len(receivers) - (source == target)))
        label = f"{names[source]} to {names[target]}"
        rows.append((label, accounts, links, links / sent.size, mean, 1000 * density))
    return table(
        "Links within and between the camps",
        "In the core. Between camps, accounts are those at either end of such a link. Out-degree is over all "
        "of the sending camp, and density is the share of possible pairs that have a link.",
        ("From and to", "Accounts", "Links", "Mean out-degree", "Mean clustering", "Density, ‰"),
        rows,
    )


def _own_camp_shares(study: NetworkStudy) -> Figure:
    camps = study.of_core(study.camps).groups
    sent = study.core_counts @ memberships(camps, 2).astype(np.float64)
    tenths = np.rint(10 * sent[np.arange(len(camps)), camps] / sent.sum(axis=1)).astype(np.int64)
    series = []
    for camp, (name, colour) in enumerate(camp_colours(study).items()):
        counts = np.bincount(tenths[camps == camp], minlength=11)
        series.append(Series(name, colour, np.arange(11) / 10, counts / counts.sum(), joined=True))
    caption = "The share of each core account's links that go to its own camp, to the nearest tenth."
    return curves("Links to one's own camp", caption, series, "Share of links sent", "Share of accounts")


def _communities(study: NetworkStudy) -> Iterator[Table]:
    (names, groups), paper = study.communities, study.paper
    rows = [
        (name, int((groups == n).sum()), *(_mean(means[groups == n]) for means in study.sentiment))
        for n, name in enumerate(names[:_MOST_LISTED])
    ]
    if rows:
        basis = "a random sample of the core's links" if paper.sampled else "the core"
        method = f"sentiment-weighted {paper.algorithm}" if study.has_sentiment else paper.algorithm
        yield table(
            "The largest communities",
            f"Found by {method} on {basis}, and cut where they span both camps. "
            f"There are {len(names):,} of at least {SIGNIFICANT} accounts.",
            ("Community", "Accounts", "Sentiment sent", "Sentiment received"),
            rows,
        )


def _mean(values: Array) -> float | None:
    return float(np.nanmean(values)) if np.isfinite(values).any() else None


def _algorithms(study: NetworkStudy) -> Iterator[Table]:
    if study.comparison:
        core = "sentiment-weighted core" if study.has_sentiment else "core"
        yield table(
            "Eight algorithms compared",
            f"On the {core}. A significant community has at least {SIGNIFICANT} accounts. "
            "An algorithm without figures did not converge.",
            ("Algorithm", "Modularity", "Communities", "Significant"),
            study.comparison,
        )


def agreement_table(study: NetworkStudy) -> Iterator[Table]:
    """Show how far the ways of finding camps agree (Pena et al., Appendix B.2)."""
    stance, hashtags, _ = study.background
    paper = Grouping(("positive", "negative"), study.paper.camps)
    methods = {
        "Sides of the debate": stance and study.of_core(stance),
        "Camps": study.of_core(study.camps) if study.camps.names else None,
        "The paper's method": paper if study.has_sentiment else None,
        "Seed hashtags": hashtags and study.of_core(hashtags),
    }
    known = [(name, grouping) for name, grouping in methods.items() if grouping]
    rows = [
        (f"{name} against {reference_name.lower()}", *agreement(reference, grouping))
        for (reference_name, reference), (name, grouping) in combinations(known, 2)
    ]
    if rows:
        yield table(
            "How far the methods agree",
            "Among core accounts that both place: the share of each group of the second method that "
            "the first matches, averaged over the best pairing of groups. Chance gives about 0.5. The "
            f"paper's method is sentiment-weighted {study.paper.algorithm}, then k-means on the communities' "
            "sentiment."
            + (" The sides are learned from the seed hashtags and from reposts." if stance else ""),
            ("Methods", "Accounts", "Balanced agreement"),
            rows,
        )


def agreement(reference: Grouping, other: Grouping) -> tuple[int, float | None]:
    """The accounts compared, and the balanced agreement on the reference's two largest groups."""
    shared = confusion(reference.groups, other.groups, len(reference.names), len(other.names))
    shared = shared[np.argsort(-shared.sum(axis=1), kind="stable")[:2]]
    columns = range(len(other.names))
    pairings = (shared[:, [*two, *np.delete(columns, two)]] for two in permutations(columns, 2))
    figures = [figure for pairing in pairings if (figure := balanced_agreement(pairing)) is not None]
    return int(shared.sum()), max(figures, default=None)
