"""A user's features/NAME.py: a function from staged rows, as pandas frames, to a frame of features."""

import ast
import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd
import pyarrow as pa

from foldhouse.errors import InputError
from foldhouse.user_code import blamed, module_of
from foldhouse.warehouse.build.feature_frames import Keys, as_frame, feature_rows
from foldhouse.warehouse.build.sandbox import BARS
from foldhouse.wording import suggestion


@dataclass(frozen=True)
class FeatureFunction:
    path: Path
    function: Callable[..., Any]
    relations: dict[str, str]  # by the argument that takes each
    text: str  # without its comments and layout

    @classmethod
    def read(cls, path: Path, readable: Collection[str]) -> Self:
        """An argument takes the staged relation of its name. A first one of any other name takes the daily bars."""
        file, source = f"features/{path.name}", path.read_bytes()
        with blamed(str(path), "the file", file):
            function = _function_of(module_of(str(path), source), path.stem, file)
        relations = {}
        for place, (name, parameter) in enumerate(inspect.signature(function).parameters.items()):
            if f"staging.{name}" in readable:
                relations[name] = f"staging.{name}"
            elif not place:
                relations[name] = BARS
            elif parameter.default is parameter.empty:
                hint = suggestion(name, (relation.removeprefix("staging.") for relation in readable))
                raise InputError(f"{file}: the argument {name} is no staged relation. {hint}")
        if not relations:
            raise InputError(f"{file}: the function takes no argument. Write `def features(bars):`.")
        return cls(path, function, relations, ast.unparse(ast.parse(source)))

    def __call__(self, tables: Mapping[str, pa.Table]) -> pa.Table:
        """Each call gets frames of its own to change. Columns that came with the first of them are no features."""
        file = f"features/{self.path.name}"
        frames = {name: _frame(tables[relation]) for name, relation in self.relations.items()}
        first = next(iter(frames.values()))
        given, own = Keys().of(first), {*first.columns, "ticker", "date", "feature_date"}
        with blamed(str(self.path), getattr(self.function, "__name__", "it"), file):
            result = as_frame(self.function(**frames), file, own, self.path.stem)
        names = [name for name in result.columns if name not in own]
        return feature_rows(result, names, Keys(), pd.DataFrame() if given is None else given, file)


def _function_of(module: Any, stem: str, file: str) -> Callable[..., Any]:
    own = [
        found
        for name, found in vars(module).items()
        if inspect.isfunction(found) and found.__module__ == module.__name__ and not name.startswith("_")
    ]
    for found in (getattr(module, "features", None), getattr(module, stem, None), *(own * (len(own) == 1))):
        if callable(found):
            return found
    raise InputError(
        f"{file} has no function called features. Add `def features(bars):`, or, if the file only "
        "holds helpers, start its name with an underscore."
    )


def _frame(rows: pa.Table) -> pd.DataFrame:
    instants = [
        field.with_type(pa.timestamp("us")) if field.type == pa.date32() else field for field in rows.schema
    ]
    return rows.cast(pa.schema(instants)).to_pandas()
