"""A run's notes under headings, with the counts first."""

from collections.abc import Iterable
from dataclasses import dataclass

from foldhouse.warehouse.results.notes import LEFT_OUT, StoredNote
from foldhouse.wording import counted

# In the order in which they are shown. A kind that is not listed comes under the last.
HEADINGS = {
    "Left out of the study": LEFT_OUT,
    "Price moves in doubt, which count as no return": ("doubtful_move",),
    "Features left out, late or filled in": ("feature_left_out", "feature_starts_late", "values_filled"),
    "Gaps in the data": ("no_target", "missing_minutes", "missing_values", "off_calendar"),
    "Other notes": (),
}


@dataclass(frozen=True)
class NoteGroup:
    heading: str
    notes: list[StoredNote]

    @property
    def size(self) -> str:
        tickers = tickers_in(self.notes)
        is_of_tickers = all(note.tickers for note in self.notes)
        return counted(len(tickers), "ticker") if is_of_tickers else counted(len(self.notes), "note")


def grouped(notes: Iterable[StoredNote]) -> list[NoteGroup]:
    """What stopped a run is not among them, since it leads the page."""
    heading_of = {kind: heading for heading, kinds in HEADINGS.items() for kind in kinds}
    groups = {heading: NoteGroup(heading, []) for heading in HEADINGS}
    for note in notes:
        if note.kind != "failure":
            groups[heading_of.get(note.kind, "Other notes")].notes.append(note)
    return [group for group in groups.values() if group.notes]


def tickers_in(notes: Iterable[StoredNote]) -> set[str]:
    return {ticker for note in notes for ticker in note.tickers}
