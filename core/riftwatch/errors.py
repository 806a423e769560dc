"""The one error that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class RiftwatchError(Exception):
    """Bad input or settings. The message names the cause and, where there is one, the fix."""


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Whatever goes wrong in reading a file becomes one error that begins with its path."""
    try:
        yield
    except OSError as error:
        raise RiftwatchError(f"{path}: {error.strerror or error}") from error
    except RiftwatchError as error:
        raise RiftwatchError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from error
