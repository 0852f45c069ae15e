"""What is particular to nbgrader courses."""

from grader.notes.note import kind


@kind("staff")
def marked_differently(problem: str) -> str:
    return f"{problem} is marked differently in formgrader. Both were kept: make them agree"


@kind("staff")
def late(penalty: float) -> str:
    return f"late by nbgrader's rule: {round(penalty, 2):g} off"
