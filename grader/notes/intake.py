"""What was found on collecting a student's files."""

from collections.abc import Sequence

from grader.notes.note import kind
from grader.notes.wording import listing


@kind("staff", fault="submission")
def unusable(reason: str) -> str:
    """`reason` may give paths on the instructor's machine."""
    return reason


@kind("student")
def several_attempts(count: int, rule: str, skipped_some: bool) -> str:
    which = f"the {rule} one with answers" if skipped_some else f"the {rule}"
    return f"{count} attempts: {which} is graded"


@kind("staff")
def files_left_out(names: Sequence[str]) -> str:
    return f"left out, as links or for size: {listing(names)}"


@kind("staff")
def unreadable_time(where: str) -> str:
    return f"time unknown: cannot read the date, time or zone in {where}"
