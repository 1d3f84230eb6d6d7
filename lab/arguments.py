"""Check what a method was given, and word its errors for Python."""

import os
import re
import reprlib
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from inspect import signature
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pydantic import ConfigDict, ValidationError, validate_call

from foldhouse.errors import InputError
from foldhouse.warehouse.ingest.tables.frames import UNNAMED_FRAME, Frame, table_of
from foldhouse.warehouse.ingest.tables.options import ReadOptions
from foldhouse.wording import suggestion

Names = str | list[str]
COLLECTIONS = (np.ndarray, pd.Index, pd.api.extensions.ExtensionArray, tuple, set, range)
# An option, with the value after it if that is written as one. A quoted command stays as it is.
OPTION = re.compile(
    r"`[^`]*`|(?<![\w-])--(column|where|set) (\w+)=([^\s,;]*\w)|(?<![\w-])--([a-z][a-z-]*)(?: ([A-Z]+\b|\d[\d.-]*\b))?"
)
SWITCHES = ("replace", "wide", "real", "bad_bar", "new_series", "fetch", "dry_run")


def checked[**Parameters, Result](function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """An argument that does not fit its annotation raises InputError."""
    config = ConfigDict(arbitrary_types_allowed=True, defer_build=True)
    validated = validate_call(config=config)(function)

    @wraps(function)
    def call(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        try:
            return validated(*map(_plain, arguments), **{k: _plain(v) for k, v in keywords.items()})
        except ValidationError as error:
            raise InputError(_explain(function, error)) from None
        except InputError as error:
            error.args = (in_python(str(error)),)
            raise

    return call


def in_python(message: str) -> str:
    """`--lag 2` is `lag=2`, and `--column close=NAME` is `column={"close": "NAME"}`."""

    def reword(match: re.Match[str]) -> str:
        pairs, key, value, option, argument = match.groups()
        if pairs:
            return f"{key}={value}" if pairs == "set" else f'{pairs}={{"{key}": "{value}"}}'
        if not option:
            return match[0]
        name = "try_features" if option == "try" else option.replace("-", "_")
        given = "True" if name in SWITCHES else argument
        return f"{name}={given}" if given else f"`{name}`"

    return OPTION.sub(reword, message)


@checked
def read_options(
    encoding: str = "utf-8",
    date_format: str | None = None,
    decimal: str | None = None,
    column: dict[str, str] | None = None,
    timezone: str | None = None,
    where: dict[str, Names] | None = None,
    wide: bool = False,
) -> ReadOptions:
    columns = [f"{name}={header}" for name, header in (column or {}).items()]
    kept = [f"{header}={value}" for header, values in (where or {}).items() for value in listed(values)]
    return ReadOptions.from_flags(encoding, date_format, decimal, columns, timezone, where=kept, wide=wide)


def listed(given: Any) -> list[Any]:
    """One thing stands for a list of it."""
    return given if isinstance(given, list) else [] if given is None else [given]


def sources_of(data: object) -> list[Path]:
    """Of a frame, a path, several of them, or frames by name."""
    if isinstance(data, Mapping):
        sources: list[Path] = [_frame(each, str(name)) for name, each in data.items()]
    else:
        given = list(data) if isinstance(data, Iterable) and _is_several(data) else [data]
        sources = [
            Path(each)
            if isinstance(each, str | os.PathLike)
            else _frame(each, f"{UNNAMED_FRAME} {number}" if len(given) > 1 else UNNAMED_FRAME)
            for number, each in enumerate(given, 1)
        ]
    if not sources:
        raise InputError("There is nothing to load. Pass a DataFrame, a path, or a list of them.")
    return sources


def paths_of(data: object) -> list[Path]:
    """For the files that only come as downloads."""
    sources = sources_of(data)
    if any(isinstance(source, Frame) for source in sources):
        raise InputError("These files are read as they were downloaded. Pass their paths, not a DataFrame.")
    return sources


def _is_several(data: object) -> bool:
    return not isinstance(data, str | bytes | pd.Series) and not hasattr(data, "__arrow_c_stream__")


def _frame(data: object, name: str) -> Frame:
    if isinstance(data, pd.Series):
        data = data.to_frame(data.name or "value")
    if isinstance(data, pd.DataFrame):
        table = table_of(data)
    elif hasattr(data, "__arrow_c_stream__"):  # Arrow, Polars and DuckDB
        table = pa.table(data)
    else:
        raise InputError(
            f"Cannot load a value of type {type(data).__name__}. Pass a DataFrame, a path, a list of them, "
            "or a dict of DataFrames by name."
        )
    if not len(table):
        raise InputError(f"{name} has no rows. Check the step that made it.")
    return Frame.of(table, name)


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    return list(value) if isinstance(value, COLLECTIONS) and getattr(value, "ndim", 1) == 1 else value


def _explain(function: Callable[..., Any], error: ValidationError) -> str:
    problem, names = error.errors()[0], list(signature(function).parameters)
    place = (*problem["loc"], "")[0]
    name = names[place] if isinstance(place, int) and place < len(names) else place
    if problem["type"] == "unexpected_keyword_argument":
        return f"Unknown argument {name}. {suggestion(str(name), (n for n in names if n != 'self'))}"
    if problem["type"] == "unexpected_positional_argument":
        return f"{function.__name__} got too many arguments by position. Name them, as in {names[-1]}=..."
    if problem["type"].startswith("missing"):
        return f"{function.__name__} needs the argument {name}."
    return f"{name} = {reprlib.repr(problem['input'])}: {problem['msg']}."
