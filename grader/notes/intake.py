"""What was found on collecting a student's files, and on deciding whose they are."""

from collections.abc import Sequence

from grader.notes.note import Note, kind
from grader.notes.wording import listing


@kind("staff", fault="submission")
def unusable(reason: str) -> str:
    """`reason` may give paths on the instructor's machine."""
    return reason


@kind("staff", fault="submission")
def same_id(student: str, places: Sequence[str]) -> str:
    return (
        f"Different submissions have the id {student}: {listing(places)}. "
        "Rename or remove all but one."
    )


@kind("staff")
def not_on_roster() -> str:
    return "not on the roster"


@kind("staff", naming=["sender", "candidates"])
def unsettled(sender: str, candidates: Sequence[str]) -> str:
    return f"{sender} could be {' or '.join(candidates)}. Say whose it is with `grader settle`"


@kind("staff", naming=["sender", "candidates"])
def namesake_joined(sender: str, candidates: Sequence[str]) -> str:
    return (
        f"{sender} was linked by name, and could now be {' or '.join(candidates)} too. "
        "Say whose it is with `grader settle`"
    )


@kind("staff")
def other_work_on_lms(lms: str) -> str:
    return f"handed in other work on {lms} too; the upload to the site counts"


@kind("staff", naming=["origin", "error"])
def passed_over(attempt: int, origin: str, error: Note | None) -> str:
    why = str(error).rstrip(".") if error else f"{origin} has no answers that can be read"
    return f"attempt {attempt} does not replace the earlier work: {why}"


@kind("staff", naming=["counted", "other"])
def no_later_attempt(counted: str, other: str) -> str:
    return (
        f"{counted} counts, but nothing says that it is later than {other}, which differs. "
        "Choose with `grader attempts`"
    )


@kind("staff")
def choice_stands(attempt: int, source: str) -> str:
    return (
        f"attempt {attempt} has since come from {source}, but the one that staff gave or chose "
        "still counts. `grader attempts` can change that"
    )


@kind("staff")
def files_not_carried_over(names: Sequence[str]) -> str:
    return f"it came without these files of the attempt that it replaces: {listing(names)}"


@kind("student")
def several_attempts(count: int, rule: str, skipped_some: bool) -> str:
    which = f"the {rule} one with answers" if skipped_some else f"the {rule}"
    return f"{count} attempts: {which} is graded"


@kind("staff")
def files_left_out(names: Sequence[str]) -> str:
    return f"left out, as links or for size: {listing(names)}"


@kind("staff", naming=["where"])
def unreadable_time(where: str) -> str:
    return f"time unknown: cannot read the date, time or zone in {where}"
