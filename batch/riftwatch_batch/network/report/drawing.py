"""The core, drawn (Pena et al., Figure 3.6)."""

from collections.abc import Iterator
from typing import NamedTuple

import igraph
import numpy as np
import pyarrow as pa

from riftwatch.present.charts import (
    ALARM,
    GREY,
    PALE_GREY,
    PAPER,
    SLATE,
    Chart,
    Markup,
    Panel,
    colour_key,
    element,
)
from riftwatch.present.findings.phrases import percent
from riftwatch.support.array_types import Array
from riftwatch_batch.network.algorithms import seeded, undirected
from riftwatch_batch.network.graph import among, neighbours
from riftwatch_batch.network.naming import Grouping
from riftwatch_batch.network.report.parts import camp_colours
from riftwatch_batch.network.sentiment import CLASSES
from riftwatch_batch.network.study import NetworkStudy
from riftwatch_batch.report import Figure

_MOST_ACCOUNTS = 500
_MOST_TIES = 4000
_SIZE = np.array([900, 520])
_MARGIN = 14
_SENTIMENT_COLOURS = dict(zip(CLASSES, (ALARM, PALE_GREY, GREY), strict=True))  # they differ in lightness too


class _Layout(NamedTuple):
    shown: Array  # places in the core
    places: Array
    degrees: Array
    graph: igraph.Graph


def drawings(study: NetworkStudy) -> Iterator[Figure]:
    """Draw the core by camp and by sentiment. One layout serves both, so that they can be compared."""
    camps = study.of_core(study.camps)
    layout = _lay_out(study, camps.groups)
    choice = "the best connected of each camp" if camps.names else "the best connected"
    caption = (
        f"{len(layout.shown):,} of the core's {len(study.core):,} accounts, {choice}, and "
        f"{layout.graph.ecount():,} of their ties. Larger dots have more neighbours. "
        "The layout uses only the ties."
    )
    yield Figure("The core", caption, _chart(layout, "camp", camps, camp_colours(study)))
    if study.has_sentiment and np.nan_to_num(study.sentiment.sent).any():
        classes = study.sentiment.classes
        negative, _, positive = np.bincount(classes, minlength=len(CLASSES)).tolist()
        caption = (
            "The core's best connected accounts. One is negative or positive by the mean score of the links "
            "that it sends, and unknown at exactly 0 or with no score. In the whole core, "
            f"{percent(negative, len(classes))} are negative and {percent(positive, len(classes))} positive."
        )
        chart = _chart(layout, "sentiment", Grouping(CLASSES, classes), _SENTIMENT_COLOURS)
        yield Figure("The core by sentiment", caption, chart)


def _lay_out(study: NetworkStudy, camps: Array) -> _Layout:
    rng = np.random.default_rng(study.options.seed)
    simple = neighbours(study.core_counts)
    degrees = np.diff(simple.indptr)
    shown = _best_connected(degrees, camps)
    graph = undirected(among(simple, shown))
    if graph.ecount() > _MOST_TIES:
        graph.delete_edges(rng.permutation(graph.ecount())[_MOST_TIES:].tolist())
    graph.vs["node"] = shown.tolist()
    graph = graph.connected_components().giant()  # loose pieces would drift off and shrink the rest
    shown = np.array(graph.vs["node"])
    with seeded(study.options.seed):
        places = _fitted(np.array(graph.layout_fruchterman_reingold(niter=300, grid=False).coords))
    return _Layout(shown, places, degrees[shown], graph)


def _chart(layout: _Layout, coloured_by: str, grouping: Grouping, colours: dict[str, str]) -> Chart:
    shown, places, degrees, graph = layout
    groups = grouping.groups[shown]
    ends = np.array(graph.get_edgelist(), np.int64).reshape(-1, 2)
    marks = _marks(places, ends, degrees, groups, [*colours.values(), SLATE])
    description = f"The core of the mention network, coloured by {coloured_by}"
    panel = Panel(description, marks, int(_SIZE[1]), view_box="0 0 {} {}".format(*_SIZE))
    nodes = {
        "node": np.arange(len(shown)),
        "x": places[:, 0],
        "y": places[:, 1],
        coloured_by: Grouping(grouping.names, groups).labels(),
        "neighbours": degrees,
        "tied_to": [" ".join(map(str, others)) for others in graph.get_adjlist()],
    }
    return Chart([panel], pa.table(nodes), colour_key(colours))


def _best_connected(degrees: Array, camps: Array) -> Array:
    """Choose the accounts of highest degree, from each camp in proportion to its size."""
    share = min(1, _MOST_ACCOUNTS / len(degrees))
    order = np.argsort(-degrees, kind="stable")
    ranked = (order[camps[order] == camp] for camp in np.unique(camps))
    return np.sort(np.concatenate([members[: round(share * len(members))] for members in ranked]))


def _fitted(places: Array) -> Array:
    """Rotate the layout so that its long axis is horizontal, and scale it to fill the figure."""
    centred = places - places.mean(axis=0)
    turned = centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1]
    unit = (turned - turned.min(axis=0)) / np.maximum(np.ptp(turned, axis=0), 1e-6)
    return np.asarray(np.rint(_MARGIN + unit * (_SIZE - 2 * _MARGIN)).astype(np.int64))


def _marks(places: Array, ends: Array, degrees: Array, groups: Array, colours: list[str]) -> list[Markup]:
    inks = np.array(colours)[groups]
    tie_inks = np.where(groups[ends[:, 0]] == groups[ends[:, 1]], inks[ends[:, 0]], GREY)
    ties = []
    for ink in np.unique(tie_inks).tolist():
        lines = "".join("M{},{} {},{}".format(*line) for line in places[ends[tie_inks == ink]].reshape(-1, 4))
        ties.append(element("path", d=lines, stroke=ink, stroke_width=0.5, opacity=0.25, fill="none"))
    radii = 2 + 8 * np.sqrt(degrees / degrees.max())
    dots = (
        element("circle", cx=int(places[n, 0]), cy=int(places[n, 1]), r=float(radii[n]), fill=str(inks[n]))
        for n in np.argsort(-degrees, kind="stable")
    )
    return [*ties, element("g", *dots, stroke=PAPER, stroke_width=0.7)]
