"""A table in memory, which the readers take wherever they take a file."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Self

import pyarrow as pa

if TYPE_CHECKING:
    import pandas as pd

UNNAMED_FRAME = "DataFrame"


class Frame(type(Path())):  # type: ignore[misc]
    """Its name stands in messages and in the ledger, and gives the ticker as a file's name would."""

    table: pa.Table

    @classmethod
    def of(cls, table: pa.Table, name: str = UNNAMED_FRAME) -> Self:
        frame = cls(name)
        frame.table = table
        return frame


def table_of(frame: pd.DataFrame) -> pa.Table:
    """With the levels of its index as the first columns, unless they only number the rows."""
    levels = [frame.index.get_level_values(at) for at in range(frame.index.nlevels)]
    columns = [
        (str(level.name or _name_of_level(level)), level)
        for level in levels
        if (level.name or level.dtype.kind not in "iu") and level.name not in list(frame.columns)
    ]
    columns += [(str(name), values) for name, values in frame.items()]
    return pa.table([_array(values) for _, values in columns], [name for name, _ in columns])


def _name_of_level(level: pd.Index) -> str:
    return "date" if not len(level) or re.match(r"\d+[-/.]\d", str(level[0])) else "ticker"


def _array(values: pd.Series | pd.Index) -> pa.Array:
    """Mixed or unusual values go as text, so that the reader names the row that it cannot read."""
    try:
        array = pa.array(values, from_pandas=True)
        if not (pa.types.is_nested(array.type) or isinstance(array.type, pa.BaseExtensionType)):
            return array
    except pa.ArrowException, OverflowError:
        pass
    return pa.array(values.astype(object).map(str, na_action="ignore"), pa.string(), from_pandas=True)
