"""The notes of a gradebook of format 1, which stored them as sentences."""

from grader.notes.note import kind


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
