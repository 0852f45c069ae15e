"""What a check found, as values. The judge makes them, and each view lays them out its own way.

A check's result holds a few details, in the order in which they are read: the call that was
tried, what came back, and a sentence on what is off.
"""

from typing import Literal

from msgspec import Struct


class _Detail(Struct, frozen=True, kw_only=True, omit_defaults=True, tag=str.lower):
    # A secret detail could give a graded case away. Students see it only after the deadline.
    secret: bool = False


class Message(_Detail, frozen=True):
    """A sentence or a few. What stands between backticks is code."""

    text: str


class Preformatted(_Detail, frozen=True):
    """Text whose line breaks and indentation matter, such as a test's own output."""

    text: str


class Call(_Detail, frozen=True):
    """The code that was tried: a call with its arguments, or a statement of a check."""

    source: str


class Mismatch(_Detail, frozen=True):
    """The student's value beside the expected one, each as it would be typed."""

    returned: str
    expected: str
    label: str = "returned"  # Stands before the student's value: "raised", "left xs as", ...


class Row(Struct, frozen=True, omit_defaults=True):
    label: str
    returned: tuple[str, ...] | None  # A cell for each column. None where the row is missing.
    expected: tuple[str, ...] | None  # None where the row should not be there, or is not told.


class TableDiff(_Detail, frozen=True):
    """The first few rows in which a table differs from the expected one."""

    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    more_rows: int = 0  # How many further rows differ.
    index_name: str = ""


class Line(Struct, frozen=True, array_like=True):
    found_in: Literal["both", "returned", "expected"]
    text: str


class TextDiff(_Detail, frozen=True):
    """The lines around the first difference between two texts."""

    subject: str  # Such as "What it printed".
    lines: tuple[Line, ...]


class Error(_Detail, frozen=True):
    """An exception, and the line of the student's notebook that raised it.

    Student code wrote `message`, perhaps while it could see graded cases. So it is shown only
    with the secret details, unless `public_message` says that no case had been seen.
    """

    kind: str  # Such as "ValueError", or "an exception" where the student named the class.
    message: str = ""  # Such as "ValueError: the list is empty".
    cell: int = 0  # 0 where the place is not known.
    line: int = 0
    source: str = ""  # The text of that line.
    public_message: bool = False


class Plot(_Detail, frozen=True):
    """The student's curve beside the expected one. None marks a gap."""

    answer: str
    x: tuple[float, ...]
    returned: tuple[float | None, ...]
    expected: tuple[float | None, ...]


class Picture(_Detail, frozen=True):
    """A figure that the student drew, for a marker to look at."""

    png: bytes


Detail = Message | Preformatted | Call | Mismatch | TableDiff | TextDiff | Error | Plot | Picture
