"""Options that several commands share. Each can also be set as RIFTWATCH_<NAME>."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)


def option(flag: str, *names: str, **settings: Any) -> Callable[[Command], Command]:
    variable = "RIFTWATCH_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, *names, envvar=variable, show_default=True, **settings)


store_option = option("--store", "folder", type=FOLDER, required=True, help="The store's folder.")
debate_option = option("--debate", "debate_file", type=FILE, required=True, help="The debate's TOML file.")
