"""What is found when results, marks and the course's rules are made into a grade."""

from collections.abc import Sequence

from grader.notes.note import Note, kind
from grader.notes.wording import counted


@kind("student")
def handed_in_nothing() -> str:
    return "handed in nothing"


@kind("student")
def not_graded_yet() -> str:
    return "not graded yet"


@kind("staff", fault="grader")
def problem_not_judged(fault: str) -> str:
    return f"a fault of the grader: {fault}"


@kind("staff")
def no_answers() -> str:
    return "no answers"


@kind("student")
def late(days: int, share: float) -> str:
    how_late = f"late by {counted(days, 'day')}"
    return f"{how_late}: {share:.0%} off" if share else how_late


@kind("staff")
def late_with_no_time() -> str:
    return "late by the LMS, which gives no time: no penalty was applied"


@kind("staff")
def zone_unknown() -> str:
    return "the late penalty depends on the time zone: set `timezone` in course.toml"


@kind("staff")
def marked_problem_gone(assignment: str, problem: str) -> str:
    return (
        f"the marks of {problem} do not count, as that problem is gone. If it has another id now, "
        f"run `grader rename {assignment} {problem} NEW`"
    )


@kind("staff")
def rubric_changed(problem: str, ticked: Sequence[str]) -> str:
    lines = "; ".join(ticked)
    return f"the rubric of {problem} has changed since this was ticked: {lines}. The score was kept"


@kind("staff")
def changed_since_marked(problem: str) -> str:
    return f"{problem} has changed since it was marked by hand; the mark was kept"


@kind("staff")
def marked_check_gone(problem: str, check: str) -> str:
    return f"{problem} no longer has the check {check}, so its mark by hand does not count"


@kind("staff")
def mark_above_maximum(problem: str) -> str:
    return f"{problem} is now worth less than its mark by hand, so it has full points"


@kind("staff")
def held(problem: str, reason: Note) -> str:
    return f"{problem} is held for review: {reason}"
