"""The ledger: what each load or fetch read, changed and refused."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import date
from pathlib import Path

import pyarrow as pa

from foldhouse.warehouse.store import Connection, quote_text
from foldhouse.workspace import new_id


@dataclass(frozen=True)
class Entry:
    """What happened to one ticker or series, or why a file or request gave nothing."""

    source: str
    subject: str | None = None
    rows_before: int = 0
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    first_date: date | None = None
    last_date: date | None = None
    note: str | None = None
    error: str | None = None


@dataclass
class Load:
    kind: str
    load_id: str = field(default_factory=new_id)
    entries: list[Entry] = field(default_factory=list)
    report: Path | None = None

    @property
    def errors(self) -> list[str]:
        return [entry.error for entry in self.entries if entry.error]

    @property
    def changed(self) -> bool:
        return any(entry.added or entry.replaced for entry in self.entries)

    def record(self, connection: Connection) -> None:
        if self.entries:
            rows = [{"load_id": self.load_id, "kind": self.kind} | asdict(entry) for entry in self.entries]
            append(connection, "meta.loads", pa.Table.from_pylist(rows))


@contextmanager
def registered(connection: Connection, name: str, rows: object) -> Iterator[None]:
    """Let SQL read an Arrow table or a data frame as `name` within the block."""
    connection.register(name, rows)
    try:
        yield
    finally:
        connection.unregister(name)


@contextmanager
def appending(connection: Connection, **settings: object) -> Iterator[None]:
    """Many inserts as one transaction, which fills whole row groups and compresses each once, under `settings`."""
    # These methods never win on bars or features, and take time to try.
    settings["disabled_compression_methods"] = "fsst,rle,zstd"
    connection.execute(
        "".join(f"set {name} = {quote_text(value)}; " for name, value in settings.items()) + "begin"
    )
    reset = "".join(f"; reset {name}" for name in settings)
    try:
        yield
    except BaseException:
        connection.execute(f"rollback{reset}")
        raise
    connection.execute(f"commit{reset}")


def append(connection: Connection, relation: str, rows: pa.Table) -> None:
    with registered(connection, "appended", rows):
        connection.execute(f"insert into {relation} by name from appended")
