"""The notes of a gradebook of format 1, which stored them as sentences, and its upgrade's."""

from collections.abc import Sequence

from grader.notes.note import kind
from grader.notes.wording import listing


@kind("staff", naming=["earlier"])
def row_changed(earlier: Sequence[str]) -> str:
    return (
        f"the upgrade sorted the work of {listing(earlier)} by person, so this row's score or "
        "marks may have changed. Check them with `grader attempts` and `grader log`"
    )


@kind("student")
def student_flag(text: str) -> str:
    return text


@kind("staff")
def staff_flag(text: str) -> str:
    return text


@kind("student", fault="submission")
def unreadable_file(text: str) -> str:
    return text


@kind("staff", fault="submission")
def unusable_submission(text: str) -> str:
    return text


@kind("staff", fault="grader")
def grader_fault(text: str) -> str:
    return text
