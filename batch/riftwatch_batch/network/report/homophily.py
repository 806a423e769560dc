"""Sentiment homophily: whether linked accounts have similar sentiment (Pena et al., Figures 3.3 and 3.4)."""

import numpy as np

from riftwatch.present.charts import GREY, SLATE, Series
from riftwatch_batch.network.findings import sentiment_sentences
from riftwatch_batch.network.report.parts import chance_figure
from riftwatch_batch.network.study import NetworkStudy
from riftwatch_batch.report import Figure, Headline, Section, Table
from riftwatch_batch.report.parts import curves, table

_TITLE = "Sentiment in the network"
_SCORES = {
    "targeted": "Scores are Riftwatch's own, from -1 to 1, and a repost scores 0.",
    "afinn": "Scores are the paper's rescaled AFINN, from -5 to 5.",
}


def homophily_section(study: NetworkStudy) -> Section:
    if (test := study.correlation_test) is None:
        return Section(_TITLE, too_little=next(sentiment_sentences(study)))
    parts: list[Figure | Table] = [
        _distributions(study),
        chance_figure("Correlation", "every link takes the score of a random link", test),
        _fractions(study),
    ]
    headlines = [Headline("The correlation of sentiment sent and received", test.observed, ".2f")]
    return Section(_TITLE, list(sentiment_sentences(study)), parts, headlines)


def _distributions(study: NetworkStudy) -> Figure:
    known = [means[~np.isnan(means)] for means in study.sentiment]
    edges = np.histogram_bin_edges(np.concatenate(known), 40)
    series = [
        Series(label, colour, (edges[:-1] + edges[1:]) / 2, np.histogram(means, edges)[0], joined=True)
        for label, colour, means in zip(("sent", "received"), (GREY, SLATE), known, strict=True)
    ]
    scale = _SCORES[study.options.scoring] if study.background.stance else "Scores are the edge list's."
    caption = f"Each account's mean over its scored links in the core. {scale}"
    return curves("Sentiment per account", caption, series, "Mean sentiment", "Accounts")


def _fractions(study: NetworkStudy) -> Table:
    return table(
        "Links by the sentiment of their ends",
        "An account is negative or positive by the mean of what it sends, and unknown at exactly 0 or "
        f"with no score. The range of chance holds 95% of {study.options.draws:,} draws in which accounts "
        "get a random class.",
        ("Links", "Fraction", "Chance, from", "Chance, to", "Against chance"),
        [
            (f"{source} to {target}", test.observed, *test.interval, test.verdict)
            for (source, target), test in study.link_fraction_test.items()
        ],
    )
