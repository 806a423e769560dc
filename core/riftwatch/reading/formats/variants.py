"""Layouts for the platforms whose users choose their own columns: the plain layout, with some other names."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.reading.formats import plain
from riftwatch.reading.formats.layout import TableLayout
from riftwatch.reading.names import tidy
from riftwatch.reading.relations import Columns


def variants(
    name: str,
    names: Mapping[str, str],
    refine: Callable[[Columns], Columns],
    signatures: Sequence[tuple[str, ...]],
    **substitutes: str,
) -> list[TableLayout]:
    """Makes a layout for each signature. `names` are written as in `plain`, and come before its own."""
    ranked = {
        column: [*plain.ranks_of(ranks), *plain.LAYOUT.usual_names.get(column, ())]
        for column, ranks in names.items()
    }
    layout = replace(
        plain.LAYOUT,
        name=name,
        columns={column: column for column in names} | dict(plain.LAYOUT.columns),
        usual_names={**plain.LAYOUT.usual_names, **ranked},
        substitutes={**plain.LAYOUT.substitutes, **substitutes},
        refine=refine,
    )
    return [replace(layout, signature=signature) for signature in signatures]


def taken(columns: Columns, name: str) -> pa.Array:
    """Removes a column and returns it. It is all null if the file does not have it."""
    return columns.pop(name) if name in columns else pa.nulls(len(columns["created_at"]), pa.string())


def default_platform(columns: Columns, platform: str | pa.Array) -> pa.Array:
    """The platform of each row, for which the file's own column comes first."""
    return pc.coalesce(tidy(taken(columns, "platform")), platform)
