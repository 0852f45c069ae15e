"""Tells which LMS exported a gradebook, and finds an assignment's column and its points."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.errors import GraderError
from grader.lms.headers import identify
from grader.lms.roster import is_moodle_worksheet
from grader.lms.tables import CsvStyle, Table

_HEADERS = {
    "Blackboard": re.compile(r"(?P<title>.*?) *(?:\[[^\[\]:]*:(?P<max>[^\[\]]*)\])? *\|\d+"),
    "Brightspace": re.compile(
        r"(?P<title>.*?) Points Grade(?: *<(?:.*?Max ?Points: *(?P<max>[\d.,]+))?.*>)?", re.I
    ),
    "Moodle": re.compile(r"(?:[^:]+: )?(?P<title>.*) \((?:Real|(?P<percent>Percentage))\)", re.I),
    "Canvas": re.compile(r"(?P<title>.*) \(\d+\)"),
}
_NUMBER = re.compile(r"\d+(?:[.,'\s]\d+)*")
_DECIMAL = re.compile(r"-?\d+([.,])(\d\d?|\d{4,})")


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    lms: str | None = None
    maximum: str = ""  # As the file writes it.
    is_certain: bool = True  # If not, its title only contains the assignment's.


class NoColumn(GraderError):
    """The gradebook has no column for the assignment."""


def find_column(table: Table, titles: Sequence[str], wanted: str | None) -> Column:
    """Takes the column that is `wanted`, or else the one column that bears one of the titles."""
    if is_moodle_worksheet(table) and not wanted:
        return _worksheet_column(table)
    columns = list(_columns(table))
    graded = [column for column in columns if column.lms] or columns
    if wanted:
        same = [c for c in columns if table.header[c.index].casefold() == wanted.strip().casefold()]
        found = same or _titled(graded, [wanted]) or _titled(columns, [wanted])
    else:
        found = _titled(graded, titles)
    if len(found) == 1:
        return replace(found[0], is_certain=bool(wanted or _called(found, titles)))
    sought = " or ".join(repr(title) for title in dict.fromkeys([wanted] if wanted else titles))
    choices = ", ".join(repr(table.header[column.index]) for column in (found or graded)[:40])
    advice = f"Choose with --column from: {choices}. " if choices else ""
    if found:
        raise GraderError(f"{table.path} has several columns for {sought}. {advice}".rstrip())
    raise NoColumn(
        f"{table.path} has no column for {sought}. {advice}"
        "If the assignment is missing, add it in the LMS and export again."
    )


def decimal_mark(table: Table) -> str | None:
    """The mark that the table's numbers use, if any of them shows it."""
    others = set(range(len(table.header))) - identify(table.header).columns
    cells = (table.cell(row, index) for row in table.body for index in others)
    if marks := Counter(match[1] for cell in cells if (match := _DECIMAL.fullmatch(cell))):
        return marks.most_common(1)[0][0]
    for column in _columns(table):
        if match := _DECIMAL.fullmatch(column.maximum):
            return match[1]
    return "," if isinstance(table.source, CsvStyle) and table.source.separator == ";" else None


def maximum_points(table: Table, column: Column, mark: str | None) -> float | None:
    if not (match := _NUMBER.search(column.maximum)):
        return None
    if re.fullmatch(r"\d[.,]?\d*E[+-]\d\d", column.maximum, re.I):
        return float(column.maximum.replace(",", "."))
    whole, *rest = re.split(r"([.,])(?=\d+$)", match[0])
    if rest and len(rest[1]) == 3 and not mark:
        raise GraderError(
            f"{table.path}: the points of {column.title!r} are {match[0]}, which can be read in "
            f"two ways. Write them without the {rest[0]!r}, or with two decimals."
        )
    if rest and len(rest[1]) == 3 and rest[0] != mark:
        whole, rest = match[0], []
    return float(re.sub(r"\D", "", whole) + "." + "".join(rest[1:]))


def _columns(table: Table) -> Iterator[Column]:
    identity = identify(table.header).columns
    points = next((row for row in table.body if _is_points_row(table, row)), None)
    is_canvas = points is not None or "section" in map(str.casefold, table.header)
    worksheet = _worksheet_column(table) if is_moodle_worksheet(table) else None
    for index, header in enumerate(table.header):
        if index in identity or not header:
            continue
        maximum = "" if points is None else table.cell(points, index)
        column = Column(index, header, "Canvas" if _NUMBER.match(maximum) else None, maximum)
        for lms, pattern in _HEADERS.items():
            if (match := pattern.fullmatch(header[:500])) and (is_canvas or lms != "Canvas"):
                parts = match.groupdict()
                stated = "100" if parts.get("percent") else parts.get("max")
                column = Column(index, match["title"], lms, stated or maximum)
                break
        yield worksheet if worksheet and worksheet.index == index else column


def _is_points_row(table: Table, row: int) -> bool:
    return any(table.cell(row, index).casefold() == "points possible" for index in range(8))


def _worksheet_column(table: Table) -> Column:
    """A worksheet is for one assignment. In any language, its maximum follows its grade."""
    header = [title.casefold() for title in table.header]
    identity = identify(table.header)
    rows = [row for row in table.body if table.cell(row, identity.ids[0])[-1:].isdigit()]
    constant = [
        index
        for index in range(1, len(header))
        if len(values := {table.cell(row, index) for row in rows}) == 1
        and _NUMBER.fullmatch(values.pop())
        and index not in identity.columns
    ]
    maximum = header.index("maximum grade") if "maximum grade" in header else None
    maximum = maximum or max(constant, default=None)
    stated = [text for row in rows if _NUMBER.match(text := table.cell(row, maximum))]
    if maximum is None or not stated:
        raise GraderError(
            f"{table.path} gives no Maximum grade. In Moodle, set the assignment's grade "
            "type to Point, and download the grading worksheet again."
        )
    index = header.index("grade") if "grade" in header else maximum - 1
    return Column(index, table.header[index], "Moodle", stated[0])


def _titled(columns: list[Column], titles: Sequence[str]) -> list[Column]:
    """A column that is called just that comes first, then one that holds the most titles."""
    if exact := _called(columns, titles):
        return exact
    patterns = [pattern for title in titles if (pattern := _title_pattern(title))]
    counts = [sum(bool(p.search(column.title)) for p in patterns) for column in columns]
    most = max(counts, default=0)
    return [column for column, count in zip(columns, counts, strict=True) if count == most > 0]


def _called(columns: list[Column], titles: Sequence[str]) -> list[Column]:
    patterns = [pattern for title in titles if (pattern := _title_pattern(title))]
    return [c for c in columns if any(pattern.fullmatch(c.title.strip()) for pattern in patterns)]


def _title_pattern(title: str) -> re.Pattern[str] | None:
    """Finds I.3 in "Homework i-3", but not in II.3, I.30 or I.3.X11."""
    parts = re.findall(r"\d+|[^\W\d_]+", title)
    body = r"(?:[\W_]+|(?<!\d)|(?!\d))".join(parts)
    edge = r"[^\W_]"
    pattern = rf"(?<!{edge})(?<!{edge}\.){body}(?!\.?{edge})"
    return re.compile(pattern, re.I) if parts else None
