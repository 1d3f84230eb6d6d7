"""How tickers are spelt."""

import unicodedata

from foldhouse.errors import InputError
from foldhouse.features import MARKET_SERIES

MAX_LENGTH = 100


def ticker_name(written: str) -> str:
    """In capitals, without the marks that keep a spreadsheet from reading a code as a number."""
    name = unicodedata.normalize("NFKC", written).strip().lstrip("'=").strip('"').upper()
    if not name or len(name) > MAX_LENGTH or not name.isprintable():
        raise InputError(
            f"{written[:MAX_LENGTH]!r} cannot be a ticker. Use 1 to {MAX_LENGTH} visible characters."
        )
    return f"^{name}" if f"^{name}" in MARKET_SERIES else name
