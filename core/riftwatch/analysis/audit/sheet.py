"""The spreadsheet that a labeller fills in: a row for each drawn account, with some of its posts."""

import codecs
import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from riftwatch.analysis.audit.census import Census
from riftwatch.analysis.audit.posts import QUOTED, posts_about, posts_of, quoted
from riftwatch.analysis.audit.ticket import Ticket
from riftwatch.errors import RiftwatchError
from riftwatch.reading.labels import plain_name
from riftwatch.support.array_types import Array
from riftwatch.support.arrays import integers
from riftwatch.support.csv_writer import write_csv
from riftwatch.support.files import replacing
from riftwatch.support.hashing import hash_rows

_SPARE_POSTS = 3  # read this many times as many posts as are shown, since some are repeats
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NOT_TEXT_TO_EXCEL = re.compile(rf"\d.*|{_MONTH}[-. ]?\d+|true|false", re.IGNORECASE)


def sheet(census: Census, tickets: dict[int, Ticket], posts_each: int, seed: int) -> pa.Table:
    def own_words_first(posts: pa.Table) -> Array:
        start = integers(posts["rank"]).astype(np.uint64) + np.uint64(seed)
        is_repost = pc.equal(posts["kind"], "repost").to_numpy()
        return np.asarray(is_repost + hash_rows(posts["kind"], start=start) / 2.0**64)

    accounts = np.array(list(tickets))
    most, is_silent, parts = _SPARE_POSTS * posts_each, census.silent[accounts], []
    if not is_silent.all():
        own = posts_of(census, accounts[~is_silent], most, own_words_first, QUOTED)
        parts.append(own.assign(line=quoted(own)))
    if is_silent.any():
        # Reposts carry the account's own words, so they come first.
        about = posts_about(census, accounts[is_silent], most, lambda posts: -own_words_first(posts))
        marks = np.where(about["kind"] == "repost", "", "Said to it: ")
        parts.append(about.assign(line=list(map(str.__add__, marks.tolist(), quoted(about)))))
    posts = pd.concat(parts).query("line != ''").drop_duplicates(["account", "line"])
    shown = posts.groupby("account").head(posts_each).sort_values(["created_at", "rank"])
    lines = shown.groupby("account")["line"].agg(list).to_dict()
    rows = [
        {
            "account": as_text_cell(name),
            "ticket": ticket.written_for(plain_name(name)),
            **{f"post_{number}": line for number, line in enumerate(lines.get(account, []), 1)},
        }
        for (account, ticket), name in zip(
            tickets.items(), census.names.take(accounts).to_pylist(), strict=True
        )
    ]
    most = max(map(len, lines.values()), default=0)
    columns = ["ticket", "account", "side", *(f"post_{number + 1}" for number in range(most))]
    return pa.Table.from_pylist(rows, pa.schema((name, pa.string()) for name in columns))


def as_text_cell(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would turn into a number, a date or a truth value."""
    return f"'{text}" if _NOT_TEXT_TO_EXCEL.fullmatch(text) else text


def check_destination(path: Path, overwrite: bool) -> None:
    if path.suffix.lower() != ".csv":
        raise RiftwatchError(f"{path}: the name must end in .csv")
    if path.exists() and not overwrite:
        raise RiftwatchError(f"{path} exists, and may hold your answers; choose another name or --force")


def write_sheet(rows: pa.Table, path: Path, overwrite: bool) -> None:
    text = io.BytesIO()
    write_csv(rows.to_reader(), text)
    check_destination(path, overwrite)
    with replacing(path, private=True) as file:
        file.write(codecs.BOM_UTF8 + text.getvalue())  # without the mark, Excel garbles all but ASCII
