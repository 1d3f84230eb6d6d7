"""The [reports] section."""

from pydantic import Field

from foldhouse.settings.section import Section


class ReportSettings(Section):
    draw: bool = True
    ticker_pages: int = Field(3, ge=0)
