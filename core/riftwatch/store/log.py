"""The log: one Delta Lake table, the record of truth."""

import json
import os
import time
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable, Schema
from deltalake.transaction import AddAction, RemoveAction

from riftwatch.arrays import integers
from riftwatch.days import to_datetime
from riftwatch.errors import RiftwatchError
from riftwatch.posts import padded
from riftwatch.store.schema import FORMAT_VERSION, LOG, POST, RECORDS

_PROPERTIES = {
    "riftwatch.format": str(FORMAT_VERSION),
    # Statistics on names or text would outlive the rows that they came from.
    "delta.dataSkippingStatsColumns": "created_at",
}
_FEW_VALUES = ["platform", "kind", "language", "targets.list.element.kind", "source", "reason"]


@dataclass(frozen=True)
class DataFile:
    record: str
    path: str  # within the log
    size: int
    rows: int


class Log:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._table = DeltaTable(folder)
        found = int(self._table.metadata().configuration.get("riftwatch.format", 0))
        if found != FORMAT_VERSION:
            raise RiftwatchError(
                f"{folder} has store format {found}, and this Riftwatch reads format {FORMAT_VERSION}; "
                "upgrade Riftwatch"
            )

    @staticmethod
    def exists(folder: Path) -> bool:
        return folder.is_dir() and DeltaTable.is_deltatable(str(folder))

    @staticmethod
    def create(folder: Path) -> None:
        DeltaTable.create(
            folder,
            LOG,
            mode="ignore",
            partition_by="record",
            configuration=_PROPERTIES,
            raise_if_key_not_exists=False,
        )

    def snapshot(self) -> "Snapshot":
        """The log as it now stands."""
        self._table.update_incremental()
        listing = pa.table(self._table.get_add_actions(flatten=True))
        names = ("modification_time", "partition.record", "path", "size_bytes", "num_records")
        rows = zip(*(listing[name].to_pylist() for name in names), strict=True) if len(listing) else ()
        return Snapshot(self, self._table.version(), [DataFile(*row[1:]) for row in sorted(rows)])

    def read(self, file: DataFile, columns: Sequence[str] | None = None) -> pa.Table:
        schema = RECORDS[file.record]
        schema = schema if columns is None else pa.schema(schema.field(name) for name in columns)
        with pq.ParquetFile(self._folder / file.path) as parquet:
            found = parquet.read(schema.names, use_threads=False)
        return padded({name: found[name] for name in found.column_names}, schema, file.rows)

    def stage(self, record: str, rows: pa.Table) -> list[AddAction]:
        """Write rows to a file that no reader sees until it is committed. Safe on any thread."""
        if len(rows) == 0:
            return []
        path = f"record={record}/{uuid.uuid4().hex}.parquet"
        filled = rows.select([name for name in rows.column_names if rows[name].null_count < len(rows)])
        (self._folder / path).parent.mkdir(exist_ok=True)
        with (self._folder / path).open("wb") as file:
            pq.write_table(
                filled,
                file,
                compression="zstd",
                use_dictionary=_FEW_VALUES,
                write_statistics=["created_at"],
                store_schema=False,
            )
            file.flush()
            os.fsync(file.fileno())
            size = file.tell()
        return [AddAction(path, size, {"record": record}, _now_ms(), True, _statistics(record, rows))]

    def commit(self, added: Iterable[AddAction], removed: Iterable[DataFile] = ()) -> None:
        """Add and remove files, all or nothing."""
        removals = [RemoveAction(f.path, True, _now_ms(), f.size, {"record": f.record}) for f in removed]
        self._table.update_incremental()
        self._table.create_write_transaction([*added, *removals], "append", self._schema, "record")

    @cached_property
    def _schema(self) -> Schema:
        return self._table.schema()


@dataclass(frozen=True)
class Snapshot:
    """One version of the log."""

    log: Log
    version: int
    all_files: list[DataFile]

    def files(self, record: str) -> list[DataFile]:
        return [file for file in self.all_files if file.record == record]

    def table(self, record: str, columns: Sequence[str] | None = None) -> pa.Table:
        """Every record of one kind, repeats included. Posts are read through `PostView`."""
        empty = RECORDS[record].empty_table()
        tables = [self.log.read(file, columns) for file in self.files(record)]
        return pa.concat_tables([empty.select(columns or empty.column_names), *tables])


def _now_ms() -> int:
    return time.time_ns() // 1_000_000


def _statistics(record: str, rows: pa.Table) -> str:
    statistics: dict[str, object] = {"numRecords": len(rows)}
    if record == POST:
        times = integers(rows["created_at"])
        # Delta keeps milliseconds, so the upper bound is rounded up.
        for name, time_us in (("minValues", times.min()), ("maxValues", times.max() + 999)):
            bound = to_datetime(int(time_us)).isoformat(timespec="milliseconds")
            statistics[name] = {"created_at": bound.replace("+00:00", "Z")}
        statistics["nullCount"] = {"created_at": 0}
    return json.dumps(statistics)
