"""Why a run of the grader gave no result."""

from grader.notes.note import kind


@kind("staff", fault="grader")
def grader_fault(cause: str) -> str:
    return f"a fault of the grader, so grade it again: {cause}"
