"""The report's section on the size and shape of cascades (Pena et al., Figures 3.9 and 3.10)."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from riftwatch.method.accounts.interactions import NOBODY
from riftwatch.posts.days import time_zone
from riftwatch.present.charts import GREY, Chart, colour_key, scatter, side_colour
from riftwatch.present.findings.phrases import counted, long_date, percent
from riftwatch.support.array_types import Array
from riftwatch_batch.cascades.drawing import draw_tree
from riftwatch_batch.cascades.inference import Inferred
from riftwatch_batch.cascades.measures import NO_SIDE
from riftwatch_batch.report import Figure, Headline, Section, Table
from riftwatch_batch.report.parts import tail

TITLE = "Inferred cascades"
TREES_DRAWN = 4
MOST_NODES_DRAWN = 2_000
FEWEST_FOR_A_DISTRIBUTION = 10
FEWEST_DISTINCT_VALUES = 3

_MEASURES = {
    "size": ("Size", "Accounts in a cascade, the seed included."),
    "max_depth": ("Maximum depth", "Steps from the seed to the furthest account."),
    "mean_depth": ("Mean depth", "Steps from the seed, averaged over all accounts. A pair scores 0.5."),
    "virality": ("Structural virality", "Mean steps between two accounts. A pure broadcast stays below 2."),
}


def shape_section(found: Inferred, follower_links: int | None, names: bool) -> Section:
    """Build the section. `follower_links` counts the links used from a follower list, if there is one."""
    trees, count = found.trees, len(found.trees.seeds)
    headlines = [
        Headline("The number of inferred cascades", count),
        Headline("The size of the largest inferred cascade", int(trees.size.max()) if count else None),
        Headline("The mean structural virality", float(trees.virality.mean()) if count else None, ".2f"),
    ]
    if not count:
        contact = "mentions or reposts" if follower_links is None else "follows"
        why = f"No account shared the same content after an account that it {contact}."
        return Section(TITLE, headlines=headlines, too_little=why)
    parts: list[Figure | Table] = [_summary(found)]
    if count >= FEWEST_FOR_A_DISTRIBUTION:
        parts += (_distribution(found, measure) for measure in _MEASURES if _varies(found, measure))
    parts += (_drawn(found, rank, names) for rank in range(min(count, TREES_DRAWN)))
    return Section(TITLE, list(_sentences(found, follower_links)), parts, headlines)


def side_styles(found: Inferred) -> dict[int, tuple[str, str]]:
    """The label and colour of each side, and of having none."""
    styles = {side: (name, side_colour(side)) for side, name in enumerate(found.corpus.debate.sides)}
    return styles | {NO_SIDE: ("no known side", GREY)}


def _sentences(found: Inferred, follower_links: int | None) -> Iterator[str]:
    trees, count = found.trees, len(found.trees.seeds)
    yield (
        f"Content spread in {counted(count, 'inferred cascade')}; the largest reached "
        f"{trees.size.max():,} accounts, and the deepest went {counted(trees.max_depth.max(), 'step')}."
    )
    contact = "it mentions or reposts in the period"
    if follower_links is not None:
        contact = f"it follows, by the {counted(follower_links, 'link')} of the follower list that apply here"
    yield (
        "Posts do not say through whom they were seen, so an account's parent is taken to be the latest "
        f"earlier sharer whom {contact}. Where many sharers know each other, this overstates depth and "
        "virality."
    )
    if alone := np.count_nonzero(trees.of_node == NOBODY):
        yield f"Not listed: {counted(int(alone), 'tree')} of a single account."
    if copies := np.count_nonzero(found.table["reposts"].to_numpy() == 0):
        yield f"{percent(int(copies), count)} of the cascades hold no repost, only posts with the same words."


def _summary(found: Inferred) -> Table:
    rows = [
        {
            "Seed's side": label,
            "Cascades": len(trees),
            "Mean size": found.trees.size[trees].mean(),
            "Largest": found.trees.size[trees].max(),
            "Deepest": found.trees.max_depth[trees].max(),
            "Mean virality": found.trees.virality[trees].mean(),
            "Highest virality": found.trees.virality[trees].max(),
        }
        for label, _, trees in _by_seed_side(found)
    ]
    return Table("Cascades by the side of their seed", "", pa.Table.from_pylist(rows))


def _by_seed_side(found: Inferred) -> Iterator[tuple[str, str, Array]]:
    for side, (label, colour) in side_styles(found).items():
        if len(trees := np.flatnonzero(found.spread.seed_sides == side)):
            yield label, colour, trees


def _varies(found: Inferred, measure: str) -> bool:
    """With fewer values, a chart is a dot or two, and the table says as much."""
    return len(np.unique(getattr(found.trees, measure))) >= FEWEST_DISTINCT_VALUES


def _distribution(found: Inferred, measure: str) -> Figure:
    name, meaning = _MEASURES[measure]
    values = getattr(found.trees, measure)
    series = [
        tail(label, colour, values[trees], joined=True) for label, colour, trees in _by_seed_side(found)
    ]
    title = f"{name} by the seed's side"
    chart = scatter(title, series, name, "Share with at least that", log_x=measure == "size", log_y=True)
    return Figure(title, meaning, chart, narrow=True)


def _drawn(found: Inferred, rank: int, names: bool) -> Figure:
    [row] = found.table.slice(rank, 1).to_pylist()
    nodes = np.flatnonzero(found.trees.of_node == found.largest_first[rank])[:MOST_NODES_DRAWN]
    parents = np.searchsorted(nodes, found.forest.parents[nodes]).astype(np.int32)
    parents[0] = NOBODY
    sides, styles = found.node_sides[nodes], side_styles(found)

    title = f"Cascade {row['cascade']}: {row['size']:,} accounts"
    started = row["started_at"].astimezone(time_zone(found.corpus.debate.timezone))
    seed = f", {row['seed']}," if names else ""
    caption = (
        f"From {long_date(started)}; depth {row['max_depth']}, virality {row['virality']:.2f}. "
        f"The seed{seed} is in the middle."
    )
    if row["size"] > len(nodes):
        caption += f" Only the first {len(nodes):,} accounts are drawn."
    key = colour_key(dict(style for side, style in styles.items() if side in sides))
    tree = draw_tree(f"{title}. {caption}", parents, [styles[side][1] for side in sides.tolist()])
    data = {
        "node": np.arange(len(nodes)),
        "parent": pa.array(parents, mask=parents == NOBODY),
        "side": found.side_names(sides),
    }
    return Figure(title, caption, Chart([tree], pa.table(data), key), narrow=True, name=f"cascade-{rank + 1}")
