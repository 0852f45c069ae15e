"""What is particular to Otter courses."""

from grader.notes.note import kind


@kind("staff")
def numpy_scalar(question: str) -> str:
    return (
        f"{question}: differs from Otter, which fails a test: "
        "a NumPy value such as np.True_ counts as the plain one"
    )


@kind("staff")
def test_stopped(question: str, how: str) -> str:
    return f"{question}: differs from Otter, which gives no grade: a test {how}"


@kind("staff")
def better_at_the_end(question: str, counts: bool) -> str:
    found = f"{question} does better at the end of the notebook than at its check"
    if counts:
        return f"{found}. That counts, as Otter tests a renamed file at the end"
    return f"{found}: is the answer below the check?"


@kind("staff")
def worse_at_the_end(question: str) -> str:
    return (
        f"{question}: differs from Otter, which tests a renamed file at the end and gives less: "
        "it was tested at its check"
    )


@kind("staff")
def never_checked(question: str) -> str:
    return f"{question} was tested at the end, as its `grader.check` is missing or failed"


@kind("staff")
def unnamed() -> str:
    return "differs from Otter, which refuses it: the notebook has lost the assignment's name"


@kind("student", fault="submission")
def other_assignment(filename: str, found: str, expected: str) -> str:
    return f"{filename} is for the assignment {found}, and this is {expected}"


@kind("staff", fault="course")
def may_need_library(library: str) -> str:
    return f"the notebook imports {library}, which is not installed. Install it, and grade again"


@kind("student")
def threshold(share: float, is_met: bool) -> str:
    if is_met:
        return f"the tests' points reach {share:.0%}, so they count in full"
    return f"the tests' points are below {share:.0%}, so they count as 0"
