"""Runs the analyses of a night on what was read from the log."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pyarrow as pa

from riftwatch.analysis.subjects.account_names import AccountNames
from riftwatch.debate.topics import Topics
from riftwatch.present.findings.assessment import Assessment, assess
from riftwatch.support.progress import Progress
from riftwatch_batch.activity.section import activity_section
from riftwatch_batch.cascades import FollowerList, analyse_cascades
from riftwatch_batch.network import analyse_network
from riftwatch_batch.nightly.reading import Reading
from riftwatch_batch.report import Section
from riftwatch_batch.topics.counting import compare_weeks
from riftwatch_batch.topics.section import topics_section


class Analysis(NamedTuple):
    assessment: Assessment
    tables: dict[str, pa.Table]
    sections: list[Section]
    sections_with_names: list[Section]


def analyse(
    reading: Reading,
    topics: Topics,
    names: AccountNames,
    followers: FollowerList | None,
    last_communities: pa.Table | None,
    progress: Progress,
) -> Analysis:
    """Run the analyses of the period, while another thread tests the gaps of the whole study."""
    corpus, texts = reading.corpus, reading.texts
    with ThreadPoolExecutor(1) as beside:
        assessment = beside.submit(lambda: assess(reading.study_reader.study()))
        progress("Analysing", 0, 2)
        activity = activity_section(corpus, texts.hashtags.top(corpus, names))
        shares = compare_weeks(
            texts.topics.snapshot(), reading.results.weeks, list(corpus.debate.sides), corpus.period
        )
        cascades = analyse_cascades(corpus, texts.contents, followers)
        progress("Analysing", 1, 2)
        network = analyse_network(corpus, texts.network, last_communities)
    progress("Analysing", 2, 2)
    tables = {
        "communities": network.communities,
        "cascades": cascades.table,
        "mentions": network.mentions,
        "topics": shares,
    }
    on_topics = topics_section(shares, topics, corpus.debate)
    return Analysis(
        assessment.result(),
        tables,
        [activity, *network.sections, *cascades.sections, on_topics],
        [activity, *network.sections, *cascades.sections_with_names, on_topics],
    )
