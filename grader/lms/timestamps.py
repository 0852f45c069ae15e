"""Reads times of handing in: as an LMS writes them, and as nbgrader's exchange does."""

import re
from datetime import UTC, datetime, tzinfo


def read_clock(text: str) -> datetime | None:
    """Reads `Friday, 8 May 2026, 6:21 PM`, which names no zone. Anything unclear gives None."""
    if not re.search(r"\d{4}.*\d:\d\d", text):
        return None
    from dateutil import parser

    try:
        time = parser.parse(text, ignoretz=True)
        # 05-08-2026 could be May or August. A year that comes first is followed by the month.
        is_clear = text[:4].isdigit() or time == parser.parse(text, ignoretz=True, dayfirst=True)
    except (ValueError, OverflowError):
        return None
    return time if is_clear else None


def read_timestamp(text: str, zone: tzinfo) -> datetime:
    """Reads `2027-01-02 17:00:50.123456 UTC`. Raises ValueError for anything unclear."""
    from dateutil import parser, tz

    match = re.fullmatch(r"(\d{4}.*\d)(?: ?([A-Za-z][\w/+-]*))?", text.strip())
    if not match:
        raise ValueError(text)
    time, name = parser.parse(match[1]), match[2]
    if time.tzinfo:
        return time
    if name in (None, "Z", "UTC", "GMT"):  # nbgrader takes a time without a zone as UTC.
        return time.replace(tzinfo=UTC)
    # An abbreviation such as CEST or PST is known only if it is the course's own.
    for fold in (0, 1):
        if (local := time.replace(tzinfo=zone, fold=fold)).tzname() == name:
            return local
    if named := tz.gettz(name):
        return time.replace(tzinfo=named)
    raise ValueError(text)
