"""Why a run of the grader gave no result."""

from grader.notes.note import kind


@kind("staff", fault="grader")
def grader_fault(cause: str) -> str:
    return f"a fault of the grader, so grade it again: {cause}"


@kind("student", fault="grader")
def out_of_time() -> str:
    return "the autograder ran out of time before this problem had been given its full time limit"
