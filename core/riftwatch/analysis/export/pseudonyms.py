"""Replaces names and ids in a table with keyed pseudonyms, and removes what could identify them."""

import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.errors import RiftwatchError
from riftwatch.method.accounts.names import ACCOUNT_COLUMNS
from riftwatch.store.tombstones import keyed_hash

_PREFIXES = dict.fromkeys(ACCOUNT_COLUMNS, "account") | dict.fromkeys(("id", "post_id"), "post")
# Any other text is left out, so a new column cannot leak by being overlooked.
_HARMLESS = {"side", "change", "source_side", "target_side", "seed_side", "community", "kind", "platform"}
_HARMLESS |= {"topic", "measure"}
_POST_TIMES = ("created_at", "started_at")  # exact times would identify the post


def is_personal(schema: pa.Schema) -> bool:
    """Return whether a table may describe single accounts or posts, even if only under pseudonyms."""
    return any(field.name in _PREFIXES or not _may_stay(field) for field in schema)


def pseudonymised(table: pa.RecordBatchReader, key: bytes) -> pa.RecordBatchReader:
    if "raw" in table.schema.names:
        raise RiftwatchError("rejects are raw rows and where to find them, so they cannot be pseudonymised")
    schema = pa.schema(field for field in table.schema if _may_stay(field))

    def disguise(batch: pa.RecordBatch) -> pa.RecordBatch:
        return pa.record_batch([_disguised(name, batch[name], key) for name in schema.names], schema=schema)

    rows = pa.RecordBatchReader.from_batches(schema, map(disguise, table))
    # The order of the real names would help to identify the accounts.
    return rows.read_all().sort_by("account").to_reader() if "account" in schema.names else rows


def _may_stay(field: pa.Field) -> bool:
    return field.name in _PREFIXES or field.name in _HARMLESS or pa.types.is_primitive(field.type)


def _disguised(name: str, column: pa.Array, key: bytes) -> pa.Array:
    if name in _POST_TIMES:
        return pc.floor_temporal(column, unit="hour")
    if prefix := _PREFIXES.get(name):
        coded = column.dictionary_encode()
        hashes = (
            keyed_hash(key, "pseudonym", prefix, real, size=10) for real in coded.dictionary.to_pylist()
        )
        return pa.array([f"{prefix}-{hashed.hex()}" for hashed in hashes], pa.string()).take(coded.indices)
    return column
