"""Frozen rows in blocks of a ticker's quarter. A run's folder lists its blocks, and holds only those that are new."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from foldhouse.errors import InputError
from foldhouse.warehouse.store import Connection, quote_name, quote_text

# A reader of a few tickers skips the other groups of rows.
ROW_GROUP = 65_536
LISTED = pa.schema({"ticker": pa.string(), "block": pa.uint64(), "is_here": pa.bool_()})


def list_of(folder: Path, name: str) -> Path:
    return folder / f"{name}.blocks"


def between(tickers: Sequence[str]) -> pc.Expression:
    return (pc.field("ticker") >= min(tickers)) & (pc.field("ticker") <= max(tickers))


def holds_blocks(folder: Path) -> bool:
    return any(pc.any(pq.read_table(file)["is_here"]).as_py() for file in folder.glob("*.blocks"))


def with_hashes(
    connection: Connection, query: str, parameters: dict[str, object], is_exact: bool
) -> pa.Table:
    """The rows, which must be in order of ticker, any horizon, and date, each with its block's hash.

    Window sums move in their last bits when a bar is appended. Unless `is_exact`, such rows count as the same.
    """
    rows = connection.sql(query, params=parameters).to_arrow_table()
    names = ", ".join(map(quote_name, rows.column_names))
    values = ", ".join(
        f"coalesce(try_cast({name} as float)::double, {name})"
        if kind == pa.float64() and not is_exact
        else name
        for name, kind in zip(map(quote_name, rows.column_names), rows.schema.types, strict=True)
    )
    series = "ticker, horizon" if "horizon" in rows.column_names and is_exact else "ticker"
    hashes = f"hash({series}, year(feature_date), quarter(feature_date)), hash({quote_text(names)}, {values})"
    keys, contents = (each.to_numpy() for each in connection.from_arrow(rows).select(hashes).to_arrow_table())
    starts = np.flatnonzero(np.diff(keys, prepend=~keys[:1]))
    blocks = np.repeat(np.add.reduceat(contents, starts), np.diff(starts, append=len(rows)))
    return rows.append_column("_block", pa.array(blocks, pa.uint64()))


class Shelf:
    """The table `name` in every folder under `parent`."""

    def __init__(self, parent: Path, name: str) -> None:
        self.parent, self.name = parent, name

    @cached_property
    def _held(self) -> dict[Path, pa.ChunkedArray]:
        """The blocks in each folder. A file that is lost or cut short holds none."""
        held = {}
        for folder in sorted(self.parent.glob("[!.]*")):
            with suppress(OSError, pa.ArrowInvalid):
                pq.read_metadata(self._file(folder))
                listed = self.listed(folder)
                held[folder] = listed["block"].filter(listed["is_here"])
        return held

    def listed(self, folder: Path) -> pa.Table:
        with pq.ParquetFile(list_of(folder, self.name)) as file:
            return file.read()

    def write(self, folder: Path, batches: Iterable[pa.Table]) -> pa.Table:
        """Takes what `with_hashes` gives, and returns the list of blocks."""
        held = pa.chunked_array(
            [chunk for blocks in self._held.values() for chunk in blocks.chunks], pa.uint64()
        )
        first, lists = next(rest := iter(batches)), []
        with pq.ParquetWriter(
            self._file(folder),
            first.schema,
            compression="zstd",
            compression_level=1,
            use_byte_stream_split=[field.name for field in first.schema if pa.types.is_floating(field.type)],
            use_dictionary=["ticker", "_block"],
            write_statistics=["ticker"],
            write_page_checksum=True,
        ) as writer:
            for rows in chain([first], rest):
                is_new, blocks = pc.invert(pc.is_in(rows["_block"], held)), rows["_block"].to_numpy()
                writer.write_table(rows if pc.all(is_new).as_py() else rows.filter(is_new), ROW_GROUP)
                starts = np.flatnonzero(np.diff(blocks, prepend=~blocks[:1]))
                lists.append(pa.table([rows["ticker"], rows["_block"], is_new], schema=LISTED).take(starts))
        pq.write_table(
            listed := pa.concat_tables(lists), list_of(folder, self.name), use_dictionary=["ticker"]
        )
        return listed

    def holders(self, folder: Path, blocks: pa.ChunkedArray) -> dict[Path, pa.ChunkedArray]:
        """Where to read each of `blocks`: from `folder` itself if it can be. Those that are lost are left out."""
        found = {}
        for holder in sorted(self._held, key=lambda other: other != folder):
            is_held = pc.is_in(blocks, self._held[holder])
            if pc.any(is_held).as_py():
                found[holder], blocks = blocks.filter(is_held), blocks.filter(pc.invert(is_held))
        return found

    def read(self, folder: Path, tickers: Sequence[str]) -> pa.Table:
        span = between(tickers)
        wanted = self.listed(folder).filter(span)["block"]
        holders = self.holders(folder, wanted)
        if sum(map(len, holders.values())) < len(wanted):
            raise InputError(f"Some of the run's frozen rows are gone from {self.parent}.")
        parts = [self._read(holder, span, blocks) for holder, blocks in (holders or {folder: wanted}).items()]
        rows = pa.concat_tables(parts)
        if len(parts) > 1:
            rows = rows.take(pc.sort_indices(pc.index_in(rows["_block"], wanted)))
        return rows.drop_columns("_block")

    def _read(self, folder: Path, span: pc.Expression, blocks: pa.ChunkedArray) -> pa.Table:
        try:
            only = span & pc.field("_block").isin(blocks.combine_chunks())
            return pq.read_table(self._file(folder), filters=only, page_checksum_verification=True)
        except OSError as error:
            raise InputError(
                f"{self._file(folder)} is damaged ({error}). Delete it, and run again."
            ) from None

    def _file(self, folder: Path) -> Path:
        return folder / f"{self.name}.parquet"


def with_lenders(parent: Path, folders: Collection[str]) -> set[str]:
    """These folders' names, and those of the others that hold their blocks."""
    needed, shelves = set(folders), dict[str, Shelf]()
    for file in (file for name in folders for file in (parent / name).glob("*.blocks")):
        shelf = shelves.setdefault(file.stem, Shelf(parent, file.stem))
        with suppress(OSError, pa.ArrowInvalid):
            needed |= {
                holder.name for holder in shelf.holders(file.parent, shelf.listed(file.parent)["block"])
            }
    return needed
