"""Layouts of tables as shapes of JSON: one object a row, whose keys or dotted paths are the columns."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any

import msgspec
import pyarrow as pa

from riftwatch.errors import RiftwatchError
from riftwatch.reading.cells import Scalar, as_text
from riftwatch.reading.formats import paths
from riftwatch.reading.formats.layout import TableLayout, canonical, closest_layout
from riftwatch.reading.formats.plain import FLAGS
from riftwatch.reading.formats.shape import FlatRows, JsonShape

UNUSED = "other_"  # starts the name of the field for a key that the layout does not use

_Decode = Callable[[bytes], Any]
_IsOfPlatform = Callable[[bytes, paths.Members], bool]
_UNNAMEABLE = re.compile(r'["\\\x00-\x1f]')  # in the name of a msgspec field
_MOST_UNUSED_KEYS = 200


def flat_shapes(layouts: Sequence[TableLayout], is_of_platform: _IsOfPlatform) -> list[JsonShape]:
    """Makes a shape for each name among the layouts. A row fits at most one, that of its closest layout.

    `is_of_platform` recognises the nested rows that must be left to a platform's own format.
    """
    formats = (
        _Format(name, layouts, is_of_platform) for name in dict.fromkeys(each.name for each in layouts)
    )
    return [
        JsonShape(
            f"{each.layout.name}_jsonl",
            b"{",
            each.decoder,
            partial(_columns, each.layout),
            flat=FlatRows(each.layout, each.row_type, each.keys),
        )
        for each in formats
    ]


class _Format:
    """The layouts that share a name. They have the same columns, but other signatures or names for them."""

    def __init__(self, name: str, layouts: Sequence[TableLayout], is_of_platform: _IsOfPlatform) -> None:
        self._layouts, self._is_of_platform = layouts, is_of_platform
        own = [layout for layout in layouts if layout.name == name]
        self.layout = own[0]
        self._known = paths.known_to(layouts)
        self._holders = paths.holders_of(paths.known_to(own))
        self._outcome = lru_cache(maxsize=256)(self._type_or_refusal)

    def decoder(self) -> _Decode:
        """Keys may be spelt as freely as a header's names, so a decoder is made for each set of keys met."""
        current: _Decode = _refuse
        unused: dict[str, None] = {}  # keys that no layout uses; they come and go, as in Reddit's dumps

        def decode(line: bytes) -> Any:
            nonlocal current, unused
            try:
                return current(line)
            except msgspec.ValidationError:
                members = paths.decode_members(line)
            flat = paths.flattened(members, self._holders)
            is_flat = flat.keys() == members.keys()
            if not is_flat and self._is_of_platform(line, flat):
                raise msgspec.ValidationError("it is a platform's own post, with a value of the wrong type")
            used = {key: value for key, value in flat.items() if canonical(key) in self._known}
            if not is_flat or _UNNAMEABLE.search("".join(flat)):
                used = {_UNNAMEABLE.sub(" ", key): value for key, value in used.items()}
                return _decoder_of(self.row_type(tuple(used)))(msgspec.json.encode(used))
            self.row_type(tuple(used))  # refuses another format's row before its keys are remembered
            unused = (unused if len(unused) < _MOST_UNUSED_KEYS else {}) | {
                key: None for key in flat if key not in used
            }
            current = _decoder_of(self.row_type((*used, *unused)))
            return current(line)

        return decode

    def keys(self, row: bytes) -> list[str]:
        return list(paths.flattened(paths.decode_members(row), self._holders))

    def row_type(self, keys: tuple[str, ...]) -> type[msgspec.Struct]:
        """Gives the Struct for rows with these keys."""
        if isinstance(outcome := self._outcome(keys), str):
            raise msgspec.ValidationError(outcome)
        return outcome

    def _type_or_refusal(self, keys: tuple[str, ...]) -> type[msgspec.Struct] | str:
        if any(map(_UNNAMEABLE.search, keys)):
            return "a key holds a quote, a backslash or a control character"
        layout = closest_layout([paths.with_usual_paths(each, keys) for each in self._layouts], keys)
        if missing := layout.missing(keys):
            return f"it lacks {', '.join(missing)}"
        try:
            found = {column: keys[place] for column, place in layout.locate(keys).items()}
        except RiftwatchError as error:
            return str(error)
        if layout.name != self.layout.name:
            return f"it has the keys of {layout.name}, with a value of the wrong type"
        others = {f"{UNUSED}{place}": key for place, key in enumerate(keys) if key not in found.values()}
        # A row may omit a key, unless it is required or a key of lower priority would then take its place.
        passed_over = layout.present(list(others.values()))
        stand_ins = [new for name, new in layout.substitutes.items() if layout.columns[name] not in found]
        needed = {layout.columns[name] for name in (*layout.required, *stand_ins, *passed_over)}
        signature = set(map(canonical, layout.signature))
        fields: list[Any] = []
        for name, key in (found | others).items():
            kind = self._type(name, key)
            fields.append(
                (name, kind) if name in needed or canonical(key) in signature else (name, kind, None)
            )
        return msgspec.defstruct(
            "Row", fields, rename=found | others, kw_only=True, forbid_unknown_fields=True, gc=False
        )

    def _type(self, name: str, key: str) -> Any:
        if not (name.startswith(UNUSED) or name in FLAGS):
            return Scalar
        if canonical(key) in self._holders:  # an object there must fail, so that its row is flattened
            return Scalar | bool | list[Any]
        return Any if name in FLAGS else msgspec.Raw


def _refuse(line: bytes) -> None:
    raise msgspec.ValidationError("no keys have been met yet")


@lru_cache(maxsize=256)
def _decoder_of(row: type[msgspec.Struct]) -> _Decode:
    return msgspec.json.Decoder(row).decode


def _columns(layout: TableLayout, rows: list[Any]) -> dict[str, pa.Array]:
    kinds: set[Any] = set(map(type, rows))
    cells = {}
    for column in layout.columns.values():
        held = [column in kind.__struct_fields__ for kind in kinds]
        if all(held):
            cells[column] = as_text(list(map(attrgetter(column), rows)))
        elif any(held):
            cells[column] = as_text([getattr(row, column, None) for row in rows])
    return refined(layout, cells)


def refined(layout: TableLayout, cells: dict[str, pa.Array]) -> dict[str, pa.Array]:
    return layout.refine(cells) if layout.refine else cells
