"""What `foldhouse score` is asked, and what its run records. It has no section in foldhouse.toml."""

from datetime import date
from enum import StrEnum
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, field_validator

from foldhouse.errors import InputError
from foldhouse.settings.section import COST_BPS, Cost, Section, StudySettings


class Units(StrEnum):
    log = "log"
    simple = "simple"
    percent = "percent"
    price = "price"
    daily = "daily"
    annual = "annual"
    annual_percent = "annual_percent"
    variance = "variance"


class Kind(StrEnum):
    returns = "return"
    signal = "signal"
    position = "position"
    volatility = "volatility"


class Dated(StrEnum):
    target = "target"
    made = "made"


UNITS_OF = {
    Kind.returns: (Units.log, Units.simple, Units.percent, Units.price),
    Kind.volatility: (Units.daily, Units.percent, Units.annual, Units.annual_percent, Units.variance),
}


class Asked(Section):
    """The options as the user gave them. The file and [daily] settle those that are left out."""

    kind: Kind | None = None
    units: Units | None = None
    dated: Dated | None = None
    horizon: int | None = Field(None, ge=1, le=252)
    ticker: str | None = None
    cost_bps: Cost | None = None
    test_start: date | None = None

    @field_validator("kind", "units", "dated", mode="before")
    @classmethod
    def in_any_case(cls, value: Any) -> Any:
        return value.lower() if isinstance(value, str) else value

    @classmethod
    def of(cls, **given: Any) -> Self:
        try:
            asked = cls(**given)
        except ValidationError as error:
            problem = error.errors()[0]
            option = str(problem["loc"][0]).replace("_", "-")
            raise InputError(f"--{option} {problem['input']}: {problem['msg']}.") from None
        kind = asked.kind or Kind.returns
        if asked.units and asked.units not in UNITS_OF.get(kind, ()):
            remedy = f"Choose from {', '.join(UNITS_OF[kind])}" if kind in UNITS_OF else "Leave it out"
            raise InputError(f"--units {asked.units} is not for --kind {kind}. {remedy}.")
        return asked


class ScoreSettings(StudySettings):
    file: str
    units: Units | None = None
    kind: Kind = Kind.returns
    dated: Dated = Dated.target
    cost_bps: Cost = COST_BPS
    horizons: list[int]
    test_start: date | None = None
    # The views and pages that judge the file.
    shown_as: Literal["daily", "search", "volatility", "ranking"] = "daily"


class RankedScoreSettings(ScoreSettings):
    """With what the ranking views read: the file's own frequency, and the rest as in [ranking]."""

    rebalance: Literal["monthly", "weekly", "daily"]
    lag: int
    top_k: int
    buffer: float
    neutral: Literal["none"] = "none"
