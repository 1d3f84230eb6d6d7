"""What a run of `foldhouse score` records. It has no section in foldhouse.toml."""

from enum import StrEnum

from foldhouse.settings.section import StudySettings


class Units(StrEnum):
    log = "log"
    simple = "simple"
    percent = "percent"
    price = "price"


class ScoreSettings(StudySettings):
    file: str
    units: Units | None = None
    horizons: list[int]
