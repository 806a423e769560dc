"""From what the user typed to a list of files."""

import glob
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from riftwatch.errors import RiftwatchError

# Whatever else a folder holds is opened, and refused if it is not posts: skipping it could lose data unseen.
_NOT_DATA_SUFFIXES = {
    *(".md", ".rst", ".pdf", ".doc", ".docx", ".html", ".log", ".toml", ".yaml", ".yml", ".ini"),
    *(".py", ".pyc", ".ipynb", ".r", ".rmd", ".sh", ".crc", ".md5", ".sha256", ".lock"),
    *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".mp4"),
}
_NOT_DATA_STEMS = {"readme", "license", "licence", "_success", "thumbs"}
_HIDDEN = (".", "~$", "__MACOSX")


def find_files(patterns: Sequence[str]) -> list[Path]:
    """The files named by some paths, folders and globs: sorted, and each once however it was reached."""
    found: dict[str, Path] = {}
    for pattern in patterns:
        files = sorted(_matches(Path(pattern).expanduser())) if pattern else []
        if not files:
            cause = "no data files in this folder" if pattern and Path(pattern).is_dir() else "no such file"
            raise RiftwatchError(f"{pattern}: {cause}")
        for path in files:
            found.setdefault(os.path.realpath(path), path)
    return sorted(found.values())


def _matches(pattern: Path) -> Iterator[Path]:
    if pattern.is_dir():
        yield from _walk(pattern)
    elif pattern.exists():
        yield pattern
    else:
        for path in map(Path, glob.glob(str(pattern), recursive=True)):  # noqa: PTH207 (may be absolute)
            if any(map(_is_store, path.parents[:4])):
                continue
            if path.is_dir():
                yield from _walk(path)
            elif _may_be_data(path):
                yield path


def _is_store(folder: Path) -> bool:
    return (folder / "log/_delta_log").is_dir() or (folder / "log.url").is_file()


def _walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    real = folder.resolve()
    if real in above or _is_store(folder):  # a link that leads back up, or our own output
        return
    try:
        paths = [path for path in folder.iterdir() if not path.name.startswith(_HIDDEN)]
    except OSError as error:
        raise RiftwatchError(f"{folder}: {error.strerror}") from error
    for path in paths:
        if path.is_dir():
            yield from _walk(path, (*above, real))
        elif _may_be_data(path):
            yield path


def _may_be_data(path: Path) -> bool:
    return path.suffix.lower() not in _NOT_DATA_SUFFIXES and path.stem.lower() not in _NOT_DATA_STEMS
