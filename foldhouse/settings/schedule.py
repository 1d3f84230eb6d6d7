"""The [schedule] section. What the scheduled runs study is set in each study's section."""

from datetime import datetime
from zoneinfo import ZoneInfo

from pydantic import Field, field_validator

from foldhouse.settings.section import Section


class ScheduleSettings(Section):
    """Each schedule is a cron line, or empty for never."""

    refresh: str = "30 18 * * 1-5"
    daily_study: str = "0 8 * * 6"
    revenue_study: str = "0 9 10 * *"
    ranking_study: str = ""
    timezone: str = "America/New_York"
    fetch: bool = True
    name: str | None = Field(None, pattern=r"^[\w. -]+$")

    @field_validator("refresh", "daily_study", "revenue_study", "ranking_study")
    @classmethod
    def is_cron(cls, line: str) -> str:
        from cronsim import CronSim, CronSimError

        try:
            if line and (len(line.split()) != 5 or not next(CronSim(line, datetime.now()), None)):
                raise CronSimError
        except CronSimError:
            raise ValueError('write minute, hour, day, month and weekday, as in "30 18 * * 1-5"') from None
        return line

    @field_validator("timezone")
    @classmethod
    def is_a_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except KeyError, ValueError, OSError:
            raise ValueError("name a zone such as America/New_York or UTC") from None
        return name
