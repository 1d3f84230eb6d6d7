"""The [daily] section."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator
from pydantic_settings import NoDecode

from foldhouse.settings.section import (
    COST_BPS,
    Cost,
    DatedSettings,
    FeatureSettings,
    Names,
    StudySettings,
    split_commas,
)

Horizons = Annotated[list[Annotated[int, Field(ge=1, le=252)]], NoDecode, BeforeValidator(split_commas)]

REFIT_ROWS = {"yearly": 252, "quarterly": 63, "monthly": 21}


class BarStudySettings(DatedSettings):
    """Which daily bars a study uses, and what it costs to trade them."""

    flags: ClassVar[dict[str, str]] = (
        {"tickers": ""} | DatedSettings.flags | {"cost_bps": "The cost of a round trip. [default: 7.5]"}
    )

    tickers: Names = Field(default_factory=list)
    cost_bps: Cost = COST_BPS


class DailySettings(BarStudySettings, FeatureSettings):
    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "quick": {"last_folds": 5},
        "reference": {"same_day_market": True, "short_last_fold": False, "first_scored_fold": 2},
    }
    flags: ClassVar[dict[str, str]] = BarStudySettings.flags | {
        "models": "Model names, FILE.py:Class, or the groups baselines, default and all (with networks and stacks).",
        "features": "The sets and columns that models see, and -NAME to drop one. [default: daily and your own]",
        "try_features": "",
        "target": "return, excess (over the market) or volatility. [default: return]",
        "market": "The loaded index behind the market features and excess returns. [default: ^GSPC]",
        "horizons": "",
        "seeds": "Repeat with this many seeds.",
        "offsets": "Repeat on this many grids of fold boundaries.",
        "tune": "Optuna trials inside each fold's training window.",
    }

    target: Literal["return", "excess", "volatility", "price"] = "return"
    market: str | None = None
    horizons: Horizons = Field([1], min_length=1)
    window: Literal["expanding", "rolling"] = "expanding"
    refit: Literal["yearly", "quarterly", "monthly"] = "yearly"
    train_rows: int = Field(1008, ge=126)
    last_folds: int | None = Field(None, ge=1)
    short_last_fold: bool = True
    first_scored_fold: int = Field(0, ge=0)
    same_day_market: bool = False
    seeds: int = Field(1, ge=1, le=100)
    offsets: int = Field(1, ge=1, le=21)
    tune: int = Field(0, ge=0, le=1000)

    def of_its_study(self) -> StudySettings:
        if self.target != "volatility":
            return self
        from foldhouse.settings.volatility import VolatilitySettings

        return VolatilitySettings(**dict(self))

    @model_validator(mode="after")
    def horizons_fit_the_window(self) -> Self:
        if self.train_rows < 4 * max(self.horizons):
            raise ValueError(
                f"a horizon of {max(self.horizons)} needs train_rows of four times that, or more"
            )
        return self
