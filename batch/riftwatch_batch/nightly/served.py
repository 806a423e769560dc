"""The few rows of a night that the monitor serves. They hold no names."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from riftwatch_batch.report import Section

MOST_COMMUNITIES = 50

Row = dict[str, Any]


def served_figures(tables: Mapping[str, pa.Table], sections: Sequence[Section]) -> dict[str, list[Row]]:
    headlines = [headline for section in sections for headline in section.headlines]
    return {
        "communities": _communities(tables["communities"]),
        "cascades": _cascades(tables["cascades"]),
        "topics": tables["topics"].to_pylist(),
        "headlines": [
            {"label": h.label, "value": None if h.value is None else float(h.value)} for h in headlines
        ],
    }


def _communities(members: pa.Table) -> list[Row]:
    sizes = members.group_by(["community", "side"]).aggregate([([], "count_all")])
    order = [("count_all", "descending"), ("community", "ascending"), ("side", "ascending")]
    rows: list[Row] = sizes.sort_by(order).rename_columns({"count_all": "accounts"}).to_pylist()
    return rows[:MOST_COMMUNITIES]


def _cascades(cascades: pa.Table) -> list[Row]:
    measures = {
        "cascades": ("size", "count"),
        "mean_size": ("size", "mean"),
        "largest": ("size", "max"),
        "deepest": ("max_depth", "max"),
        "mean_virality": ("virality", "mean"),
    }
    # One thread adds floats in one order.
    by_side = cascades.group_by("seed_side", use_threads=False).aggregate(list(measures.values()))
    rows: list[Row] = by_side.rename_columns(["side", *measures]).sort_by("side").to_pylist()
    return rows
