"""Phrases that messages share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


def some_of(names: Sequence[str], most: int) -> str:
    """`a, b and 3 more`, where `most` is 2."""
    left_off = len(names) - most
    return ", ".join(names[:most]) + (f" and {left_off:,} more" if left_off > 0 else "")


def counted(number: int, noun: str) -> str:
    """`1 day`, `2,500 days`."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists some."""
    names = sorted(known)
    if nearest := get_close_matches(word, names, n=1):
        return f"Did you mean {nearest[0]}?"
    return f"Choose from {', '.join(names[:20])}{', ...' if len(names) > 20 else '.'}"
