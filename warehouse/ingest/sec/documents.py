"""The SEC's JSON files: companyfacts, for the figures, and submissions, for a filer's name and industry."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

import pyarrow as pa

from foldhouse.errors import InputError
from foldhouse.warehouse.ingest.sec.landing import COMPANY, FACT, UNREADABLE, Landing
from foldhouse.warehouse.ingest.sec.quarters import open_member, opened
from foldhouse.warehouse.ingest.tables.text import read_bytes

# The largest filers' documents are under 30 MB.
LARGEST_DOCUMENT = 2**29
FACTS_PER_BATCH = 500_000
OTHER_TABLES = "A table of your own goes in with `foldhouse load fundamentals`."


@dataclass
class Batch:
    facts: list[dict[str, Any]] = field(default_factory=list)
    companies: list[dict[str, Any]] = field(default_factory=list)
    rejected: int = 0


def holds_documents(path: Path) -> bool:
    """True for a JSON file, and for the nightly companyfacts.zip and submissions.zip."""
    if path.suffix.lower() != ".zip":
        return True
    with suppress(InputError), opened(path) as archive:
        return any(map(_is_company_file, archive.namelist()))
    return False


def load_documents(landing: Landing, path: Path) -> None:
    with landing.file(path):
        for batch in _batches(_documents(path), landing.tags):
            landing.land_companies(pa.Table.from_pylist(batch.companies, COMPANY))
            landing.land_dated_facts(pa.Table.from_pylist(batch.facts, FACT))
            landing.counts[UNREADABLE] += batch.rejected


def _is_company_file(name: str) -> bool:
    return Path(name).match("CIK??????????.json")


def _documents(path: Path) -> Iterator[tuple[str, bytes]]:
    if path.suffix.lower() != ".zip":
        yield str(path), read_bytes(path)
        return
    with opened(path) as archive:
        for info in archive.infolist():
            if _is_company_file(info.filename):
                with open_member(archive, info) as member:
                    yield f"{path}, {info.filename}", member.read(LARGEST_DOCUMENT)


def _batches(documents: Iterable[tuple[str, bytes]], tags: set[str]) -> Iterator[Batch]:
    batch = Batch()
    for place, text in documents:
        try:
            _read(json.loads(text), tags, batch)
        except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
            raise InputError(
                f"{place} is cut short or is not JSON ({error}). Download it again. {OTHER_TABLES}"
            ) from None
        except KeyError, TypeError, AttributeError, ValueError:
            raise InputError(
                f"{place} is neither a companyfacts nor a submissions file of the SEC's. {OTHER_TABLES}"
            ) from None
        if len(batch.facts) >= FACTS_PER_BATCH:
            yield batch
            batch = Batch()
    yield batch


def _read(document: dict[str, Any], tags: set[str], batch: Batch) -> None:
    # The older pages of a submissions file list filings and nothing else; the bulk archive has empty entries.
    if document == {} or "accessionNumber" in document:
        return
    cik = int(document["cik"])
    if not 0 < cik < 10**10:
        raise ValueError(cik)
    if "filings" in document:
        batch.companies.append(_profile(cik, document))
        return
    name = str(document["entityName"] or "") or None
    batch.companies.append({"cik": cik, "name": name})
    taxonomies = document.get("facts") or {}
    for tag, concept in (taxonomies.get("us-gaap", {}) | taxonomies.get("dei", {})).items():
        for unit, facts in concept["units"].items() if tag in tags else ():
            for fact in facts:
                try:
                    batch.facts.append({"cik": cik, "name": name, "tag": tag, "unit": unit} | _fact(fact))
                except KeyError, TypeError, ValueError, OverflowError:
                    batch.rejected += 1


def _fact(fact: dict[str, Any]) -> dict[str, Any]:
    """`fy`, `fp` and `frame` describe the filing, or move when a later one arrives, so they are not read."""
    return {
        "accession": str(fact["accn"]),
        "form": str(fact["form"]),
        "filed": date.fromisoformat(fact["filed"]),
        "period_start": date.fromisoformat(fact["start"]) if fact.get("start") else None,
        "period_end": date.fromisoformat(fact["end"]),
        "value": float(fact["val"]),
    }


def _profile(cik: int, document: dict[str, Any]) -> dict[str, Any]:
    # EDGAR writes a US state as two letters, and any other place as a letter and a digit.
    place = ((document.get("addresses") or {}).get("business") or {}).get("stateOrCountry") or None
    return {
        "cik": cik,
        "name": str(document["name"]),
        "ticker": next(map(str, filter(None, document.get("tickers") or [])), None),
        "sic": int(document.get("sic") or 0) % 10_000 or None,
        "country": "US" if place and (place.isalpha() or place == "X1") else place,
    }
