"""A file's content, gzipped or not."""

import gzip
import zlib
from pathlib import Path

from foldhouse.errors import InputError

MAX_TEXT_BYTES = 2 * 10**9


def read_text(path: Path, encoding: str) -> str:
    try:
        return read_bytes(path).decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise InputError(
            f"{path} is not {encoding} text. Pass --encoding with its own, such as cp1252, gbk or utf-16."
        ) from None


def read_bytes(path: Path) -> bytes:
    if path.stat().st_size <= MAX_TEXT_BYTES:
        content = _unpacked(path) if path.suffix.lower() == ".gz" else path.read_bytes()
        if len(content) <= MAX_TEXT_BYTES:
            return content
    raise InputError(f"{path} holds over {MAX_TEXT_BYTES / 1e9:g} GB of text. Split it, or use Parquet.")


def _unpacked(path: Path) -> bytes:
    try:
        with gzip.open(path) as stream:
            return stream.read(MAX_TEXT_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not a whole gzip file ({error}). Download it again.") from None
