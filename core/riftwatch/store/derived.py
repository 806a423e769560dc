"""Derived tables. They change together: each set is a generation, and one manifest names the current one."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from riftwatch.debate import Debate
from riftwatch.errors import RiftwatchError
from riftwatch.files import replacing
from riftwatch.results import Overview, Results
from riftwatch.settings import Settings
from riftwatch.store.schema import FORMAT_VERSION

Found = TypeVar("Found")

_RESULT_TABLES = ("weeks", "windows", "activity", "coverage", "alerts")


class Manifest(msgspec.Struct, frozen=True):
    format: int
    generation: int
    settings: str  # their digest
    debate: Debate
    overview: Overview


class Derived:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def manifest(self) -> Manifest | None:
        try:
            return msgspec.json.decode((self._folder / "manifest.json").read_bytes(), type=Manifest)
        except FileNotFoundError:
            return None
        except msgspec.DecodeError as error:
            raise self._damaged() from error

    def publish(self, results: Results, accounts: pa.Table, settings: Settings) -> None:
        previous = self.manifest()
        generation = previous.generation + 1 if previous else 1
        tables = {name: getattr(results, name) for name in _RESULT_TABLES} | {"accounts": accounts}
        for name, table in tables.items():
            with replacing(self._path(generation, name)) as file:
                pq.write_table(table, file, write_statistics=False, use_dictionary=["side"])
        with replacing(self._folder / "manifest.json") as file:
            file.write(
                msgspec.json.encode(
                    Manifest(FORMAT_VERSION, generation, settings.digest(), results.debate, results.overview)
                )
            )
        for old in self._folder.glob("generation-*"):
            if old != self._path(generation, "accounts").parent:
                shutil.rmtree(old)

    def results(self) -> Results:
        def read(manifest: Manifest) -> Results:
            tables = (self._read(manifest, name) for name in _RESULT_TABLES)
            return Results(manifest.debate, manifest.overview, *tables)

        return self._of_one_generation(read)

    def table(self, name: str) -> pa.Table:
        return self._of_one_generation(lambda manifest: self._read(manifest, name))

    def _of_one_generation(self, read: Callable[[Manifest], Found]) -> Found:
        while manifest := self.manifest():
            try:
                return read(manifest)
            except (FileNotFoundError, pa.ArrowInvalid) as error:
                if self.manifest() == manifest:  # otherwise it was replaced while we read
                    raise self._damaged() from error
        raise RiftwatchError(f"{self._folder.parent} has no results yet; `run` or `monitor` works them out")

    def _damaged(self) -> RiftwatchError:
        return RiftwatchError(f"{self._folder} is damaged; delete it, and `run` will write it again")

    def _read(self, manifest: Manifest, name: str) -> pa.Table:
        with pq.ParquetFile(self._path(manifest.generation, name)) as parquet:
            return parquet.read()

    def _path(self, generation: int, name: str) -> Path:
        return self._folder / f"generation-{generation}" / f"{name}.parquet"
