"""The [ranking] section."""

from typing import ClassVar, Literal

from pydantic import Field

from foldhouse.settings.section import COST_BPS, Cost, DatedSettings, FeatureSettings, Names


class RankingSettings(DatedSettings, FeatureSettings):
    flags: ClassVar[dict[str, str]] = (
        {
            "signals": "",
            "features": "The sets and columns that models see, and -NAME to drop one. [default: classic and your own]",
            "try_features": "",
            "rebalance": "monthly, weekly or daily. [default: monthly]",
            "cost_bps": "The cost of a round trip. [default: 7.5]",
        }
        | DatedSettings.flags
        | {
            "models": "ridge, boosted, mlp, ensemble or FILE.py:Class. [default: ridge,boosted]",
            "start": "Rank on no date before this day, as YYYY-MM-DD. Features still read earlier bars.",
        }
    )

    signals: Names = Field(default_factory=list)
    rebalance: Literal["monthly", "weekly", "daily"] = "monthly"
    lag: int = Field(1, ge=0, le=21)
    neutral: Literal["none", "sector"] = "none"
    train_years: int = Field(5, ge=1, le=100)
    refit: Literal["yearly", "never"] = "yearly"
    cost_bps: Cost = COST_BPS
    top_k: int = Field(50, ge=1)
    buffer: float = Field(0.5, ge=0, le=100)
