"""`course.toml`: the course's limits, assignments and rules. docs/course-settings.md lists them."""

import datetime as dt
import difflib
import re
import tomllib
import zoneinfo
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from grader.errors import GraderError
from grader.limits import Limits

Share = Annotated[float, Meta(ge=0, le=1)]
NotNegative = Annotated[float, Meta(ge=0, le=10**6)]

# It stands in where course.toml names no time zone. Times are shown as UTC, but cost no points.
_UNZONED = dt.timezone(dt.timedelta(0), "UTC, since no timezone is set")


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    """One `[assignments.NAME]` table."""

    title: str = ""
    problems: tuple[str, ...] = ()  # IDs or prefixes; by default, the assignment's name.
    timezone: str = ""  # By default, the course's.
    due: dt.datetime | None = None
    grace_minutes: NotNegative = 0
    late_penalty_per_day: Share = 0  # Of the score, for each day begun.
    late_penalty_most: Share = 1
    extensions: dict[str, dt.datetime] = {}
    handed_in: dict[str, dt.datetime] = {}  # In place of the time that came with a submission.
    weights: dict[str, NotNegative] = {}
    dropped: tuple[str, ...] = ()
    attempt: Literal["last", "first"] = "last"
    max_attempts: Annotated[int, Meta(gt=0)] = 50  # On the site.
    groups: bool = False  # One submission counts for all of a group in the roster.
    variants: bool = False  # Each student was handed their own numbers.

    def weight(self, problem: str) -> float:
        return 0.0 if problem in self.dropped else self.weights.get(problem, 1.0)

    @property
    def zone(self) -> dt.tzinfo:
        return zone_named(self.timezone)

    @property
    def lms_zone(self) -> dt.tzinfo:
        """That of the times in a download. A due date's own offset says more than a bare UTC."""
        if self.timezone in ("", "UTC") and self.due and self.due.utcoffset():
            return self.due.tzinfo or self.zone
        return self.zone


class TermRules(Struct, frozen=True, forbid_unknown_fields=True):
    """The `[term]` table: how the assignments add up."""

    weights: dict[str, NotNegative] = {}  # Factors on their points.
    drop_lowest: Annotated[int, Meta(ge=0)] = 0
    never_drop: tuple[str, ...] = ()


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    title: str = ""
    seed: str = ""
    timezone: str = ""
    roster: str = ""
    student_files: tuple[str, ...] = ()  # Patterns of shipped files whose student's copy counts.
    libraries: tuple[str, ...] = ()
    limits: Limits = Limits()
    assignments: dict[str, Rules] = {}
    term: TermRules = TermRules()

    @property
    def zone(self) -> dt.tzinfo:
        return zone_named(self.timezone)

    def rules(self, assignment: str) -> Rules:
        return self.assignments.get(assignment, Rules(timezone=self.timezone))


def load_settings(path: Path) -> Settings:
    if not path.exists():
        return Settings()
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        _check_table(table.get("limits", {}), Limits, "under [limits]")
        if isinstance(weights := table.get("term", {}).get("weights"), dict):
            table["term"]["weights"] = _rejoined(weights)
        _check_table(table.get("term", {}), TermRules, "under [term]")
        _check_table(table | {"assignments": {}}, Settings, "at the top")
        course = msgspec.convert(table | {"assignments": {}}, Settings)
        zone_named(course.timezone)
        for name, rules in table.get("assignments", {}).items():
            _complete(name, rules, course.timezone)
            _check_table(rules, Rules, f'under [assignments."{name}"]')
        return msgspec.convert(table, Settings)
    except UnicodeError:
        raise GraderError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, AttributeError, msgspec.ValidationError) as error:
        raise GraderError(f"{path}: {error}.") from None


def _check_table(table: dict[str, object], kind: type[Struct], where: str) -> None:
    for key, value in table.items():
        if key not in kind.__struct_fields__:
            raise ValueError(f"unknown key `{key}` {where}. {_meant(key, kind)}")
        try:
            msgspec.convert({key: value}, kind)
        except msgspec.ValidationError as error:
            wanted = re.sub(r" - at `.*", "", str(error))
            share = ". It is a share: write 0.1 for 10%" * key.startswith("late_penalty")
            raise ValueError(f"`{key}` {where} cannot be {value!r}. {wanted}{share}") from None


def _meant(key: str, kind: type[Struct]) -> str:
    homes: dict[type[Struct], str] = {
        Settings: "above the first line in [brackets]",
        Rules: "under [assignments.NAME]",
        Limits: "under [limits]",
        TermRules: "under [term]",
    }
    for home, place in homes.items():
        if key in home.__struct_fields__:
            return f"Move it {place}"
    close = difflib.get_close_matches(key, kind.__struct_fields__, 1)
    return f"Write `{close[0]}`" if close else f"The keys are {', '.join(kind.__struct_fields__)}"


def moment(value: object, zone: dt.tzinfo) -> dt.datetime:
    """A date means the end of that day, and a time with no offset is in the course's zone."""
    if isinstance(value, str):
        text = value.strip()
        try:
            value = (dt.datetime if len(text) > 10 else dt.date).fromisoformat(text)
        except ValueError:
            value = text
    if not isinstance(value, dt.date):
        raise ValueError(f"{value!r} is not a date. Write it as 2027-03-01 or 2027-03-01T17:00:00")
    if not isinstance(value, dt.datetime):
        value = dt.datetime.combine(value, dt.time.max)
    return value if value.tzinfo else value.replace(tzinfo=zone)


def is_unzoned(time: dt.datetime) -> bool:
    return time.tzinfo is _UNZONED


def zone_named(name: object) -> dt.tzinfo:
    if name == "":
        return _UNZONED
    try:
        return dt.UTC if name == "UTC" else zoneinfo.ZoneInfo(str(name))
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f'unknown timezone {name!r}. Write one like "Europe/Paris"') from None


def _rejoined(table: dict[str, object]) -> dict[str, object]:
    """TOML reads `I.3.X11 = 2` as tables within tables, where one ID was meant."""
    flat: dict[str, object] = {}
    for key, value in table.items():
        inner = _rejoined(value) if isinstance(value, dict) else {}
        flat |= {f"{key}.{rest}": each for rest, each in inner.items()} or {key: value}
    return flat


def _complete(name: str, rules: dict[str, object], timezone: str) -> None:
    for key, value in rules.items():
        if isinstance(value, dict) and key not in Rules.__struct_fields__:
            raise ValueError(f'a name with a dot needs quotes: [assignments."{name}.{key}"]')
    zone = zone_named(rules.setdefault("timezone", timezone))
    if "due" in rules:
        rules["due"] = moment(rules["due"], zone)
    if isinstance(weights := rules.get("weights"), dict):
        rules["weights"] = _rejoined(weights)
    for key in ("extensions", "handed_in"):
        if isinstance(times := rules.get(key), dict):
            rules[key] = {who: moment(time, zone) for who, time in _rejoined(times).items()}
