"""Dates, times and durations, and pandas' missing values, periods and intervals."""

from __future__ import annotations

import importlib
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import TYPE_CHECKING, Any

from numpy import asarray, datetime64, timedelta64

from grader.values.entry import Difference, ValueType, is_library_class, shortened
from grader.values.types.numeric import as_python_times

if TYPE_CHECKING:
    from grader.values.behaviour import Digester
    from grader.values.compare import Comparer
    from grader.values.describe import Writer
    from grader.values.packing import Packer, Unpacker

_KINDS: dict[str, Any] = {"datetime": datetime, "date": date, "time": time}
_MICROSECOND = timedelta(microseconds=1)


def zone_name(zone: tzinfo | None) -> str:
    """Such as "Europe/Paris", or "UTC+01:00" for a fixed offset. Empty for no zone."""
    if zone is None:
        return ""
    name = getattr(zone, "key", None) or getattr(zone, "zone", None)
    return str(name or timezone(zone.utcoffset(None) or timedelta()))


def zone_named(name: str) -> tzinfo:
    if name == "UTC":
        return UTC
    if re.fullmatch(r"UTC[-+]\d\d:\d\d", name):
        return datetime.strptime(name[3:], "%z").tzinfo or UTC
    from zoneinfo import ZoneInfo

    return ZoneInfo(name)


def time_key(value: date | time | timedelta) -> str:
    """Equal for the same moment or duration, to the microsecond. A date is its midnight."""
    if isinstance(value, time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return count_key("duration", value // _MICROSECOND)
    if not isinstance(value, datetime):
        value = datetime.combine(value, time())
    epoch = datetime(1970, 1, 1, tzinfo=UTC if value.tzinfo else None)
    return count_key("zoned" if value.tzinfo else "naive", (value - epoch) // _MICROSECOND)


def count_key(kind: str, microseconds: int) -> str:
    """Keys of one kind sort as their times do."""
    return f"{kind} {microseconds + 10**20:021}"


class Missing(ValueType):
    """For comparing, `pd.NA` is NaN and `pd.NaT` is None."""

    tag = 16

    def claims(self, cls: type) -> bool:
        return cls.__module__.startswith("pandas") and cls.__name__ in ("NAType", "NaTType")

    def pack(self, value: Any, packer: Packer) -> Any:
        return [self.tag, type(value).__name__ == "NaTType"]

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        (is_time,) = parts
        if not unpacker.live:
            return None if is_time else math.nan
        return getattr(importlib.import_module("pandas"), "NaT" if is_time else "NA")


class Times(ValueType):
    """Python's, NumPy's and pandas' are interchangeable."""

    classes = (date, time, timedelta, datetime64, timedelta64)
    tag = 17

    def record(self, value: Any) -> Any:
        if isinstance(value, datetime64 | timedelta64):
            return as_python_times(asarray(value))
        if hasattr(value, "to_pydatetime"):
            return value.to_pydatetime(warn=False)
        return value.to_pytimedelta() if hasattr(value, "to_pytimedelta") else value

    def pack(self, value: Any, packer: Packer) -> Any:
        library, plain = type(value).__module__.partition(".")[0], self.record(value)
        if isinstance(plain, timedelta):
            return [self.tag, library, "timedelta", str(plain // _MICROSECOND), ""]
        for kind, cls in _KINDS.items():
            if isinstance(plain, cls):
                zone = getattr(plain, "tzinfo", None)
                is_named = hasattr(zone, "key") or hasattr(zone, "zone")
                return [
                    self.tag,
                    library,
                    kind,
                    plain.isoformat(),
                    zone_name(zone) if is_named else "",
                ]
        return plain  # NaT has become None.

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        library, kind, text, zone = parts
        value = (
            int(text) * _MICROSECOND if kind == "timedelta" else _KINDS[kind].fromisoformat(text)
        )
        if not unpacker.live:
            return value
        if zone and isinstance(value, datetime):
            value = value.astimezone(zone_named(zone))
        if library == "pandas":
            pandas = importlib.import_module("pandas")
            return pandas.Timedelta(value) if kind == "timedelta" else pandas.Timestamp(value)
        if library == "numpy":
            return timedelta64(value) if kind == "timedelta" else datetime64(value)
        return value

    def compare(
        self, returned: Any, expected: Any, comparer: Comparer, path: str
    ) -> Iterator[Difference]:
        fault, zone = "", getattr(expected, "tzinfo", None)
        if not isinstance(returned, date | time | timedelta):
            fault = f"should be a {type(expected).__name__}."
        elif time_key(returned) == time_key(expected):
            return
        elif bool(zone) != bool(getattr(returned, "tzinfo", None)):
            fault = "should have a time zone." if zone else "should have no time zone."
        yield Difference(path, returned, expected, fault=fault, secret_fault=fault)

    def show(self, value: Any, writer: Writer) -> str:
        if isinstance(value, datetime) and value.tzinfo:
            return f"datetime.fromisoformat('{value}')"
        return repr(value).removeprefix("datetime.")

    def digest(self, value: Any, digester: Digester) -> bytes:
        return time_key(value).encode()


@dataclass(frozen=True)
class Span:
    text: str

    def __repr__(self) -> str:
        return self.text


class Spans(ValueType):
    """pandas' periods and intervals, which label the results of `to_period` and `cut`."""

    tag = 18

    def claims(self, cls: type) -> bool:
        return cls is Span or is_library_class(cls, "pandas", "Period", "Interval")

    def pack(self, value: Any, packer: Packer) -> Any:
        if isinstance(value, Span):
            return [self.tag, value.text]
        if hasattr(value, "ordinal"):
            return [self.tag, str(value), value.ordinal, value.freqstr]
        # Whether the ends are written as floats does not matter.
        text = re.sub(r"\.0\b", "", str(value))
        return [self.tag, text, *packer.items([value.left, value.right]), value.closed]

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        text, *fields = (unpacker.value(part) for part in parts)
        if not unpacker.live or not fields:
            return Span(shortened(str(text)))
        unpacker.spend(1)
        pandas = importlib.import_module("pandas")
        if len(fields) == 2:
            return pandas.Period(ordinal=int(fields[0]), freq=str(fields[1])[:20])
        return pandas.Interval(*fields)
