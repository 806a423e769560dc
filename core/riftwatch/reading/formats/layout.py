"""A table's format: which column is what."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import pyarrow as pa

from riftwatch.errors import NotPostsError, RiftwatchError
from riftwatch.reading.cells import decoded
from riftwatch.reading.extract import Extract
from riftwatch.reading.given_columns import GivenColumn
from riftwatch.reading.names import tidy
from riftwatch.reading.relations import Columns

_NAMES_SHOWN = 12
_IGNORED_SHOWN = 40
_SETTING = "under [columns] in the debate file"


@lru_cache(maxsize=1024)
def canonical(name: str) -> str:
    """Normalise the case and the separators of a column's name.

    >>> canonical(" Created At"), canonical("createdAt"), canonical("CREATED_AT")
    ('createdat', 'createdat', 'createdat')
    """
    return re.sub(r"(?<=[a-z])[-_ ](?=[a-z])", "", name.replace("\ufeff", "").strip().lower())


@dataclass(frozen=True, eq=False)
class TableLayout:
    """One layout serves delimited text, workbooks, flat JSON and Parquet alike."""

    name: str
    columns: Mapping[str, str]  # from the format's name for a column to the draft's
    required: tuple[str, ...]
    signature: tuple[str, ...] = ()  # columns that tell this format from the others
    refine: Callable[[Columns], Columns] | None = None  # gives the draft's columns from the cells
    # What files call each column, in ranks of falling priority. Two names of one rank are ambiguous.
    usual_names: Mapping[str, Sequence[Sequence[str]]] = field(default_factory=dict)
    substitutes: Mapping[str, str] = field(default_factory=dict)  # for a required column, one that will do
    given: Sequence[GivenColumn] = ()  # the user's own scores and seeds, which must then be there
    unchanged: "TableLayout | None" = None  # this layout without the user's names

    def count(self, names: Sequence[str]) -> int:
        """How many of the required columns are there."""
        return len(self.required) - len(self.missing(names))

    def present(self, names: Sequence[str]) -> list[str]:
        return list(self._candidates(names))

    def missing(self, names: Sequence[str]) -> list[str]:
        found = self._candidates(names)
        return [
            name for name in self.required if name not in found and self.substitutes.get(name) not in found
        ]

    def suggests_posts(self, names: Sequence[str]) -> bool:
        """Whether a table with these names seems to hold posts, even if it cannot be read as it is."""
        found = {self.columns[name] for name in self._candidates(names)}
        by_names = "text" in found and ("created_at" in found or found >= {"id", "author_handle"})
        return by_names or (self.unchanged is not None and self.unchanged.suggests_posts(names))

    def locate(self, names: Sequence[str]) -> dict[str, int]:
        """The place of each of the draft's columns among `names`."""
        if missing := self.missing(names):
            raise (RiftwatchError if self.suggests_posts(names) else NotPostsError)(
                self._missing_message(missing, names)
            )
        found = self._candidates(names)
        for name, places in found.items():
            if len(places) > 1:
                raise RiftwatchError(_ambiguity_message(name, [names[place].strip() for place in places]))
        located = {self.columns[name]: place for name, (place,) in found.items()}
        for column in self.given:
            located[column.in_draft] = _given_place(column, names, located.values())
        return located

    def guesses(self, names: Sequence[str]) -> tuple[str, ...]:
        """Tells the user which columns were taken by another name than their own, and which were ignored."""
        found = self._candidates(names)
        taken = [
            f"{names[place].strip()} as {name}"
            for name, (place, *_) in found.items()
            if canonical(names[place]) != canonical(name)
        ]
        notes = [f"Columns were read as follows: {', '.join(taken)}."] if taken else []
        used = {canonical(names[place]) for place, *_ in found.values()}
        used |= {"", *(canonical(column.name) for column in self.given)}
        ignored = [name for name in names if canonical(name) not in used]
        if ignored and "reply_to" in self.columns and self.usual_names:  # a tool's own columns are all known
            notes.append(
                f"Columns that were ignored: {_shown(ignored, _IGNORED_SHOWN)}. "
                f"If one of them marks replies or reposts, name it {_SETTING}."
            )
        return tuple(notes)

    def finish(self, extract: Extract) -> Extract:
        """Turns the extracted cells into a draft, with the format's own `refine` step."""
        if self.refine is None:
            return extract
        (cells,) = extract.drafts
        cells, undecodable = decoded(cells)
        # Most posts have no target, so NA there is a table's way to say so, and not a handle.
        columns = {
            name: tidy(column) if name.endswith("_author_handle") else column
            for name, column in zip(cells.schema.names, cells.columns, strict=True)
        }
        given = {column.in_draft: columns.pop(column.in_draft) for column in self.given}
        draft = pa.record_batch(self.refine(columns) | given)
        return extract._replace(drafts=[draft], faults=[*extract.faults, *undecodable])

    def with_names(self, chosen: Mapping[str, str]) -> "TableLayout":
        """Returns a copy with the user's names for some columns. An empty name means no such column."""
        given = [name for name in chosen if chosen[name]]
        return replace(
            self,
            unchanged=self,
            columns={
                name: self.columns[name] for name in (*given, *self.columns)
            },  # the user's are matched first
            required=tuple(dict.fromkeys([*self.required, *given])),
            usual_names={**self.usual_names, **{name: [[to]] if to else [] for name, to in chosen.items()}},
            substitutes={name: other for name, other in self.substitutes.items() if name not in given},
        )

    def spellings(self, name: str) -> Sequence[Sequence[str]]:
        return self.usual_names.get(name, [[name]])

    def _candidates(self, names: Sequence[str]) -> Mapping[str, list[int]]:
        return _candidates(self, tuple(names))

    def _missing_message(self, missing: list[str], names: Sequence[str]) -> str:
        sought = [ranks[0][0] if len(ranks := self.spellings(name)) == 1 else name for name in missing]
        advice = f"; if it has another name, give that {_SETTING}" if self.usual_names else ""
        return (
            f"no column named {' or '.join(sought)}; a table needs {', '.join(self.required)}, "
            f"and this one has {_shown(names)}{advice}"
        )


@lru_cache(maxsize=256)  # many files have the same header
def _candidates(layout: TableLayout, names: tuple[str, ...]) -> Mapping[str, list[int]]:
    """The places where each column may be. No place serves two columns."""
    free: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        free.setdefault(canonical(name), []).append(place)
    found = {}
    for name in layout.columns:
        for rank in layout.spellings(name):
            if places := [place for usual in rank for place in free.pop(canonical(usual), [])]:
                found[name] = sorted(places)
                break
    return found


def _shown(names: Sequence[str], most: int = _NAMES_SHOWN) -> str:
    shown = ", ".join(name.strip()[:40] for name in names[:most])
    return f"{shown}, ..." if len(names) > most else shown


def _given_place(column: GivenColumn, names: Sequence[str], taken: Collection[int]) -> int:
    sought, setting = column.name, column.setting
    places = [place for place, name in enumerate(names) if canonical(name) == canonical(sought)]
    if not places:
        raise RiftwatchError(f"no column named {sought}, {setting}; this table has {_shown(names)}")
    if len(places) > 1:
        raise RiftwatchError(_ambiguity_message(sought, [names[place].strip() for place in places]))
    if places[0] in taken:
        raise RiftwatchError(f"the column {sought}, {setting}, is already read as a part of the post")
    return places[0]


def _ambiguity_message(name: str, rivals: list[str]) -> str:
    if len(set(map(canonical, rivals))) == 1:
        return f"more than one column is named {rivals[0]}; rename or remove one"
    return (
        f"the columns {' and '.join(rivals)} could each be the {name}; "
        f'choose one {_SETTING}, as in {name} = "{rivals[-1]}"'
    )


def closest_layout(layouts: Sequence[TableLayout], names: Sequence[str]) -> TableLayout:
    """Among the layouts whose signature is present, picks the first that lacks the fewest columns."""
    present = set(map(canonical, names))
    signed = (layout for layout in layouts if present.issuperset(map(canonical, layout.signature)))
    return min(signed, key=lambda layout: len(layout.missing(names)))
