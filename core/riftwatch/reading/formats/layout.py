"""A table's format: which column is what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from riftwatch.errors import RiftwatchError

_NAMES_SHOWN = 12


def canonical(name: str) -> str:
    """
    >>> canonical(" Created At"), canonical("createdAt"), canonical("CREATED_AT")
    ('createdat', 'createdat', 'createdat')
    """
    return re.sub(r"(?<=[a-z])[-_ ](?=[a-z])", "", name.replace("\ufeff", "").strip().lower())


@dataclass(frozen=True, eq=False)
class Layout:
    """One layout serves delimited text, flat JSON and Parquet alike."""

    name: str
    columns: Mapping[str, str]  # from the file's name for a column to the draft's
    required: tuple[str, ...]

    def count(self, names: Sequence[str]) -> int:
        """How many of the required columns are there."""
        return len(self.required) - len(self.missing(names))

    def missing(self, names: Sequence[str]) -> list[str]:
        present = set(map(canonical, names))
        return [name for name in self.required if canonical(name) not in present]

    def locate(self, names: Sequence[str]) -> dict[str, int]:
        """The place of each of the draft's columns among `names`."""
        if missing := self.missing(names):
            shown = ", ".join(name.strip()[:40] for name in names[:_NAMES_SHOWN])
            raise RiftwatchError(
                f"no column named {' or '.join(missing)}; a table needs {', '.join(self.required)}, "
                f"and this one has {shown}{', ...' if len(names) > _NAMES_SHOWN else ''}"
            )
        present = list(map(canonical, names))
        for name in self.columns:
            if present.count(canonical(name)) > 1:
                raise RiftwatchError(f"more than one column is named {name}; rename or remove one")
        return {
            column: present.index(canonical(name))
            for name, column in self.columns.items()
            if canonical(name) in present
        }


def closest_layout(layouts: Sequence[Layout], names: Sequence[str]) -> Layout:
    """The first of those that lack the fewest columns."""
    return min(layouts, key=lambda layout: len(layout.missing(names)))
