"""Phrases that many sentences share."""

from collections.abc import Iterable

_MOST_LISTED = 6


def listing(names: Iterable[str]) -> str:
    ordered = sorted(names)
    shown = ", ".join(ordered[:_MOST_LISTED])
    if len(ordered) > _MOST_LISTED:
        return f"{shown} and {len(ordered) - _MOST_LISTED} more"
    return shown


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"
