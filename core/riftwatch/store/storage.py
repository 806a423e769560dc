"""Where the log's files are: a folder, or a bucket of S3-compatible storage."""

import os
from pathlib import Path
from typing import Protocol

import pyarrow as pa
from deltalake.fs import DeltaStorageHandler

from riftwatch.errors import RiftwatchError

BUCKET_SCHEME = "s3://"


class Storage(Protocol):
    uri: str

    def open(self, path: str) -> pa.NativeFile: ...

    def write(self, path: str, content: pa.Buffer) -> None:
        """Returns once the content would survive a power cut."""

    def delete(self, path: str) -> None: ...


class Folder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self.uri = str(self._folder)

    def open(self, path: str) -> pa.NativeFile:
        return pa.OSFile(str(self._folder / path))

    def write(self, path: str, content: pa.Buffer) -> None:
        (self._folder / path).parent.mkdir(exist_ok=True)
        try:
            with (self._folder / path).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        except OSError:
            self.delete(path)  # the disk may be full
            raise

    def delete(self, path: str) -> None:
        (self._folder / path).unlink(missing_ok=True)


class Bucket:
    """Uses Delta Lake's own client, so that one set of AWS_* variables serves for everything."""

    def __init__(self, uri: str) -> None:
        if not uri.startswith(BUCKET_SCHEME) or "@" in uri:
            raise RiftwatchError("--log must be like s3://bucket/path, with credentials in AWS_* variables")
        self.uri = uri.rstrip("/")
        self._client = DeltaStorageHandler(self.uri)

    def open(self, path: str) -> pa.NativeFile:
        return self._client.open_input_file(path)

    def write(self, path: str, content: pa.Buffer) -> None:
        with self._client.open_output_stream(path) as stream:
            stream.write(content.to_pybytes())

    def delete(self, path: str) -> None:
        self._client.delete_file(path)
