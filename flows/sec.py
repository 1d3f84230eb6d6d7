"""Bring SEC filings into the warehouse."""

import logging
from collections.abc import Iterable
from contextlib import closing
from datetime import date
from pathlib import Path

from foldhouse.flows.load import loading
from foldhouse.flows.run.tracking import flow
from foldhouse.progress import tracked
from foldhouse.settings.services import ServicesSettings
from foldhouse.warehouse.ingest.held import held_quarters
from foldhouse.warehouse.ingest.ledger import Entry, Load
from foldhouse.warehouse.ingest.sec.documents import holds_documents, load_documents
from foldhouse.warehouse.ingest.sec.fundamentals import load_table
from foldhouse.warehouse.ingest.sec.landing import Landing
from foldhouse.warehouse.ingest.sec.quarters import load_quarters
from foldhouse.warehouse.ingest.sec.symbols import lists_symbols, load_symbols
from foldhouse.warehouse.ingest.services import SEC
from foldhouse.warehouse.ingest.services.edgar import Edgar, finished_quarters
from foldhouse.warehouse.ingest.services.http import BlockedError, ServiceError
from foldhouse.warehouse.ingest.tables.folders import find_files
from foldhouse.warehouse.ingest.tables.options import ReadOptions
from foldhouse.warehouse.ingest.tables.table import NO_OPTIONS
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)


@flow("load-sec")
def load_sec(workspace: Workspace, paths: Iterable[Path]) -> Load:
    """A refused file is named in the result's `errors`, and the others are loaded."""
    files = find_files(paths, (".zip", ".json"))
    documents = dict.fromkeys(filter(holds_documents, files))
    with loading(workspace, "sec") as (draft, load):
        landing = Landing(draft.connection, load)
        load_quarters(landing, [file for file in files if file not in documents], draft.path.parent)
        for file in tracked(documents, "Loading"):
            (load_symbols if lists_symbols(file) else load_documents)(landing, file)
    return load


@flow("load-fundamentals")
def load_fundamentals(workspace: Workspace, paths: Iterable[Path], options: ReadOptions = NO_OPTIONS) -> Load:
    files = find_files(paths)
    with loading(workspace, "fundamentals") as (draft, load):
        landing = Landing(draft.connection, load)
        for file in files:
            with landing.file(file):
                load_table(landing, file, options)
    return load


@flow("fetch-sec")
def fetch_sec(
    workspace: Workspace, settings: ServicesSettings, first: str | None = None, last: str | None = None
) -> Load | None:
    """None if there was nothing to load. What an interrupted fetch had downloaded is not asked for again."""
    held = held_quarters(workspace)
    missing = [quarter for quarter in finished_quarters(first, last, date.today()) if quarter not in held]
    files = [workspace.sec / f"{quarter}.zip" for quarter in missing]
    with closing(Edgar(settings)) as edgar:
        failures = _download(edgar, [file for file in files if not file.exists()])
    if not (files := [file for file in files if file.exists()]) and not failures:
        return None
    with loading(workspace, "sec", ServiceError) as (draft, load):
        load_quarters(Landing(draft.connection, load), files, draft.path.parent)
        # Kept, a bad download would be refused again by every later fetch.
        for refused in (entry.source for entry in load.entries if entry.error):
            Path(refused).unlink()
        load.entries.extend(Entry(SEC, error=failure) for failure in failures)
    return load


def _download(edgar: Edgar, files: list[Path]) -> list[str]:
    """What went wrong, in words."""
    failures: list[str] = []
    newest = finished_quarters(None, None, date.today())[-1]
    for file in tracked(files, "Downloading from the SEC"):
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            found = edgar.download(file.stem, file)
        except BlockedError as error:
            return [*failures, f"{file.stem}: {error} Check --user-agent, wait 10 minutes, and fetch again."]
        except ServiceError as error:
            # The next quarter would only wait through the same tries.
            return [*failures, f"{file.stem}: {error} Fetch again to go on from here."]
        if not found and file.stem == newest:
            log.info("The SEC has not posted %s yet.", newest)
        elif not found:
            failures.append(
                f"{file.stem}: the SEC has no file at the usual address. Download it and `load sec`."
            )
    return failures
