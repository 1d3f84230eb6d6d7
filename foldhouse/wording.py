"""Phrases that messages share."""

from collections.abc import Sequence


def some_of(names: Sequence[str], most: int) -> str:
    """`a, b and 3 more`, where `most` is 2."""
    left_off = len(names) - most
    return ", ".join(names[:most]) + (f" and {left_off:,} more" if left_off > 0 else "")
