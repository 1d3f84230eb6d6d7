"""The [volatility] section. It has the keys of [daily]."""

from typing import ClassVar, Literal

from foldhouse.settings.daily import DailySettings


class VolatilitySettings(DailySettings):
    flags: ClassVar[dict[str, str]] = {
        name: text for name, text in DailySettings.flags.items() if name not in ("target", "cost_bps")
    } | {
        "models": "ridge, trees, bilstm, transformer, FILE.py:Class, or the groups baselines and all. The historical "
        "mean, EWMA, GARCH and HAR always run. [default: ridge]"
    }

    target: Literal["volatility"] = "volatility"
