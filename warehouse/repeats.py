"""A stored run against its repetition."""

import json
from dataclasses import dataclass
from pathlib import Path

from foldhouse.warehouse.runs import library_versions
from foldhouse.warehouse.store import Connection

# For each table of forecasts, the query that compares it.
DIFFERENCES = {"predictions": "repeat_differences.sql", "revenue_scores": "repeat_revenue_differences.sql"}


@dataclass(frozen=True)
class Repeat:
    models: list[
        tuple[str, int, int, float | None]
    ]  # name, predictions, those that differ, the largest difference
    changed_libraries: list[str]

    @property
    def matched(self) -> bool:
        return not any(differing for _, _, differing, _ in self.models)


def compare_with_stored(
    connection: Connection, run_id: str, folder: Path, table: str = "predictions"
) -> Repeat:
    """`folder` holds the repetition's result tables, as training wrote them."""
    parts = [str(part) for part in (folder / table).iterdir()]
    models = connection.execute(
        (Path(__file__).parent / "sql" / DIFFERENCES[table]).read_text(encoding="utf-8"),
        {"run_id": run_id, "parts": parts},
    ).fetchall()
    return Repeat(models, changed_libraries(connection, run_id))


def changed_libraries(connection: Connection, run_id: str) -> list[str]:
    [(then,)] = connection.execute("select versions from results.runs where run_id = ?", [run_id]).fetchall()
    now = library_versions()
    return [
        f"{name} {was} is now {now.get(name)}"
        for name, was in json.loads(then).items()
        if now.get(name) != was
    ]
