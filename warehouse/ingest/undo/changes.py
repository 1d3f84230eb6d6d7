"""The changes that stand, and taking one back."""

from dataclasses import dataclass

from foldhouse import clock
from foldhouse.errors import InputError
from foldhouse.progress import tracked
from foldhouse.warehouse.db.database import Connection, quote_text
from foldhouse.warehouse.ingest.sessions import judge_calendars_again
from foldhouse.warehouse.ingest.undo import rewinding
from foldhouse.warehouse.ingest.undo.families import PRICES
from foldhouse.warehouse.ingest.undo.replaying import replay
from foldhouse.warehouse.ingest.undo.trail import Trail
from foldhouse.warehouse.store import Draft

OF_FILINGS = ("sec", "fundamentals")


@dataclass(frozen=True)
class Change:
    load_id: str
    position: int
    kind: str
    summary: str
    is_traced: bool

    @property
    def can_be_made_again(self) -> bool:
        """What a load of filings delivered is not kept: each download repeats nearly all of the last."""
        return self.is_traced and self.kind not in OF_FILINGS

    def __str__(self) -> str:
        return f"{self.load_id} ({self.kind}: {self.summary})"


def standing(connection: Connection) -> list[Change]:
    """Newest first."""
    rows = connection.sql(
        "select * exclude (undone_at) from meta.changes where undone_at is null order by 2 desc"
    )
    return [Change(*row) for row in rows.fetchall()]


def find_change(connection: Connection, name: str) -> Change:
    """By its id or the start of it. `latest` is the newest."""
    changes = standing(connection)
    if not changes:
        raise InputError("There is no load to undo.")
    found = changes[:1] if name == "latest" else [c for c in changes if name and c.load_id.startswith(name)]
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(f"{len(found)} loads begin with {name}. `foldhouse undo --list` shows them.")
    if connection.execute("from meta.changes where load_id = ?", [name]).fetchall():
        raise InputError(f"Load {name} has been undone already.")
    raise InputError(f"No load {name} changed this warehouse. `foldhouse undo --list` shows those that did.")


def take_back(draft: Draft, change: Change) -> list[Change]:
    """Returns the later changes to the same data, which were made again without it."""
    connection, load_id = draft.connection, quote_text(change.load_id)
    connection.execute(
        f"create or replace temp table undone as "
        f"select family, subject from meta.change_subjects where load_id = {load_id}"
    )
    later = _later_changes(connection, change)
    _require_a_way_back(connection, change, later)
    for each in reversed(later):
        for family in rewinding.families_of(connection, each.load_id):
            if family.bars:
                Trail(each.load_id).copy_out(connection, family, rewinding.subjects_of(family))
        rewinding.rewind(connection, each.load_id)
    rewinding.rewind(connection, change.load_id)
    Trail(change.load_id).erase(connection)
    if not change.is_traced:
        connection.execute(f"delete from raw.bar_conflicts where load_id = {load_id}")
        judge_calendars_again(connection, rewinding.subjects_of(PRICES))
    connection.execute(f"delete from meta.loads where load_id = {load_id}")
    connection.execute(f"update meta.changes set undone_at = ? where load_id = {load_id}", [clock.now()])
    for each in tracked(later, "Making the later changes again"):
        try:
            replay(draft, each.load_id, each.kind)
        except InputError as error:
            raise InputError(
                f"Nothing was undone, since {each} would be refused without {change.load_id}:\n{error}\n"
                f"To take back both: foldhouse undo {each.load_id} {change.load_id}"
            ) from None
    return later


def _later_changes(connection: Connection, change: Change) -> list[Change]:
    """Oldest first. Made-up filings must not come back among real ones, so then all later filings count."""
    sharing = connection.sql(
        "select distinct load_id from meta.change_subjects semi join undone using (family, subject)"
    )
    ids = {load_id for (load_id,) in sharing.fetchall()}
    made_up = "from meta.change_rows where load_id = ? and family = 'filings' and (content ->> 'simulated') = 'true'"
    kinds = OF_FILINGS if connection.execute(f"{made_up} limit 1", [change.load_id]).fetchall() else ()
    later = (each for each in reversed(standing(connection)) if each.position > change.position)
    return [each for each in later if each.load_id in ids or each.kind in kinds]


def _require_a_way_back(connection: Connection, change: Change, later: list[Change]) -> None:
    if blocking := [each for each in later if not each.can_be_made_again]:
        names = " ".join(each.load_id for each in (*reversed(blocking), change))
        raise InputError(
            f"Nothing was undone, since {blocking[-1]} came later and has some of the same data. "
            f"Take back that too, and load it again: foldhouse undo {names}"
        )
    if change.is_traced:
        return
    # Before format 3, only daily bars kept their earlier versions.
    [(all_new, replaced)] = connection.execute(
        "select (select bool_and(is_new) from meta.change_subjects where load_id = $1), sum(replaced) "
        "from meta.loads where load_id = $1",
        [change.load_id],
    ).fetchall()
    if not (change.kind == "prices" or all_new or (change.kind == "minutes" and not replaced)):
        way_out = (
            "Load the right filings over them, or start another workspace."
            if change.kind in OF_FILINGS
            else "Drop the data with `foldhouse remove`, and load it again."
        )
        raise InputError(f"{change} was loaded by a release that did not keep what it changed. {way_out}")
