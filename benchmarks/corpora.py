"""Large inputs of real text: a public corpus, repeated under new ids and account names."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

RIFTWATCH = [sys.executable, "-m", "riftwatch_cli"]


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_gb: float


def public_corpora(data: Path) -> Iterator[tuple[str, Path, Path, Path]]:
    """Each one's name, posts and debate file, and a scratch folder that lasts until the next."""
    for name in ("brexit", "congress"):
        with tempfile.TemporaryDirectory() as scratch:
            yield name, data / name / "posts.csv.gz", data / name / "debate.toml", Path(scratch)


def read_corpus(path: Path) -> pa.Table:
    return pyarrow.csv.read_csv(
        path,
        parse_options=pyarrow.csv.ParseOptions(newlines_in_values=True),
        convert_options=pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(["id", "author", "created_at", "text", "reply_to"], pa.string())
        ),
    )


def write_repeated(corpus: pa.Table, posts: int, path: Path) -> int:
    """Write whole copies until there are at least `posts`, and return how many there are."""
    copies = -(-posts // len(corpus))
    with pyarrow.csv.CSVWriter(path, corpus.schema) as writer:
        for copy in range(copies):
            renamed = {
                "id": pc.binary_join_element_wise(f"{copy + 100}", corpus["id"], ""),
                "author": pc.binary_join_element_wise(f"c{copy}_", corpus["author"], ""),
                "text": pc.replace_substring_regex(corpus["text"], r"@(\w)", rf"@c{copy}_\1"),
            }
            writer.write_table(
                pa.table({name: renamed.get(name, corpus[name]) for name in corpus.column_names})
            )
    return copies * len(corpus)


def time_command(*arguments: object) -> Timing:
    """A Riftwatch command, from process start to exit."""
    # A child inherits its parent's peak memory, so a small go-between starts it and reports.
    go_between = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "use = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(time.perf_counter() - start, use.ru_utime + use.ru_stime, use.ru_maxrss * 1024 / 1e9)"
    )
    done = subprocess.run(
        [sys.executable, "-c", go_between, *RIFTWATCH, *map(str, arguments)], capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(done.stderr)
    return Timing(*map(float, done.stdout.split()))
