import pytest

from tests.stand_ins import KEY, FredStandIn, MassiveStandIn, YahooStandIn


@pytest.fixture
def services(monkeypatch):
    with YahooStandIn() as yahoo, FredStandIn() as fred, MassiveStandIn() as massive:
        settings = {
            "yahoo_url": yahoo.url,
            "fred_url": fred.url,
            "fred_api_url": fred.url,
            "massive_url": massive.url,
            "yahoo_requests_per_minute": 10**6,
            "massive_requests_per_minute": 10**6,
            "retry_seconds": 0,
            "attempts": 2,
        }
        for name, value in settings.items():
            monkeypatch.setenv(f"FOLDHOUSE_SERVICES__{name.upper()}", str(value))
        for variable in ("FRED_API_KEY", "MASSIVE_API_KEY"):
            monkeypatch.setenv(variable, KEY)
        monkeypatch.delenv("POLYGON_API_KEY", raising=False)
        yield yahoo, fred, massive
