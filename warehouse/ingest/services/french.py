"""Kenneth French's data library: one ZIP for each set of factors and frequency, rewritten whole each month."""

from pathlib import Path

from foldhouse.settings.services import ServicesSettings
from foldhouse.warehouse.ingest.services import FRENCH
from foldhouse.warehouse.ingest.services.http import Client, RateLimit, RetryPolicy

FOLDER = "/pages/faculty/ken.french/ftp"
FILES = [
    f"F-F_{factors}{frequency}_CSV.zip"
    for factors in ("Research_Data_5_Factors_2x3", "Momentum_Factor", "ST_Reversal_Factor")
    for frequency in ("_daily", "")
]


class French:
    def __init__(self, settings: ServicesSettings) -> None:
        self._client = Client(FRENCH, str(settings.french_url), RateLimit(10, 1), RetryPolicy.of(settings))

    def close(self) -> None:
        self._client.close()

    def download(self, name: str, folder: Path) -> Path:
        self._client.download(f"{FOLDER}/{name}", folder / name)
        return folder / name
