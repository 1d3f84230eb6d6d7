"""The [services] section. Keys are no settings: they are read from the environment where they are sent."""

from pydantic import Field, HttpUrl

from foldhouse.settings.section import Section


class ServicesSettings(Section):
    timeout_seconds: float = Field(30, gt=0, le=3600)
    attempts: int = Field(4, ge=1, le=20)
    retry_seconds: float = Field(2, ge=0, le=120)

    # Yahoo publishes no quota. Massive's is that of its free plan.
    yahoo_requests_per_minute: int = Field(60, ge=1)
    massive_requests_per_minute: int = Field(5, ge=1)

    # The SEC requires a name and an email address. Only the user can give them.
    sec_user_agent: str = ""

    yahoo_url: HttpUrl | None = None
    fred_url: HttpUrl = HttpUrl("https://fred.stlouisfed.org")
    fred_api_url: HttpUrl = HttpUrl("https://api.stlouisfed.org")
    massive_url: HttpUrl = HttpUrl("https://api.massive.com")
    french_url: HttpUrl = HttpUrl("https://mba.tuck.dartmouth.edu")
    sec_url: HttpUrl = HttpUrl("https://www.sec.gov")
