"""What the methods share: the workspace, and a way to run a command that has more to it than one flow."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

import pandas as pd
import typer

from foldhouse.errors import InputError
from foldhouse.lab.arguments import listed
from foldhouse.workspace import Workspace


@dataclass(frozen=True, repr=False)
class Commands:
    workspace: Workspace

    def __repr__(self) -> str:
        return f"foldhouse.open({str(self.workspace.root)!r})"

    def _command(self, name: str, arguments: object = None, /, **options: object) -> Any:
        """Run it in this process as the command line would, with its checks and its printing. Returns its result."""
        from foldhouse.cli.main import app

        words = ["--workspace", str(self.workspace.root), *name.split()]
        for option, value in options.items():
            flag = f"--{option.replace('_', '-')}"
            if isinstance(value, tuple):
                words += [flag, *map(_word, value)]
            elif value is not False:
                words += [flag] if value is True else [f"{flag}={_word(each)}" for each in listed(value)]
        command = typer.main.get_command(app)
        try:
            with command.make_context("foldhouse", [*words, "--", *map(_word, listed(arguments))]) as context:
                return command.invoke(context)
        except typer.BadParameter as error:
            raise InputError(error.format_message()) from None


def frame_of(records: Iterable[Any], kind: type) -> pd.DataFrame:
    """Of instances of a dataclass, with its columns even if there are none."""
    return pd.DataFrame(map(asdict, records), columns=list(kind.__annotations__))


def _word(value: object) -> str:
    return str(value.date() if isinstance(value, datetime) else value)
