"""What is particular to nbgrader courses."""

from collections.abc import Sequence

from grader.notes.inprocess import within
from grader.notes.note import kind


@kind("staff")
def marked_differently(problem: str) -> str:
    return f"{problem} is marked differently in formgrader. Both were kept: make them agree"


@kind("staff")
def late(penalty: float) -> str:
    return f"late by nbgrader's rule: {round(penalty, 2):g} off"


_REPAIRS = {
    "metadata": "found these cells, which had lost their metadata",
    "cell_type": "gave these cells their type back",
    "edited": "restored these edited cells",
    "copies": "merged the copies or pieces of these cells",
    "deleted": "put back these deleted cells",
    "split": "joined these split cells",
    "blank_copy": "ran a blank copy before these answers, not after",
    "elsewhere": "took these answers from other cells",
    "below_test": "put these answers back above their tests",
}
_DIFFERENCES = {
    "warning": "gives 0: a warning costs nothing",
    "ends_in_false": "gives full marks: the test ends in False",
    "numpy_number": "gives full marks: a NumPy number is partial credit",
    "shows_number": "fails on its last value",
}


@kind("staff")
def repaired(repair: str, cells: Sequence[str], notebook: str = "") -> str:
    return f"repaired{within(notebook)}: {_REPAIRS[repair]}: {', '.join(cells)}"


@kind("staff")
def renamed(submitted: str, expected: str) -> str:
    return f"repaired: graded {submitted} as {expected}"


@kind("staff")
def other_kernel(kernel: str, notebook: str = "") -> str:
    return f"repaired{within(notebook)}: ran it with the course's kernel, not {kernel}"


@kind("staff")
def notebook_missing(notebook: str) -> str:
    return f"{notebook} is missing"


@kind("staff", naming=["filename"])
def wrong_file(filename: str) -> str:
    return f"{filename} has no cell of this assignment: is it the wrong file?"


@kind("staff")
def differs(problem: str, difference: str) -> str:
    return f"{problem}: differs from nbgrader, which {_DIFFERENCES[difference]}"


@kind("staff")
def above_maximum(problem: str, earned: float, most: float) -> str:
    return (
        f"{problem}: differs from nbgrader, which fails: "
        f"the test gives {earned:g} of {most:g} points"
    )
