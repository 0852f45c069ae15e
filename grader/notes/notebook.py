"""What was found on reading, repairing and running a student's notebook."""

from grader.notes.note import kind


@kind("student", fault="submission")
def unreadable(reason: str) -> str:
    """`reason` is the reader's message, which starts with the name of the file."""
    return reason


@kind("student")
def text_run_as_code(cell: int) -> str:
    return f"cell {cell} held an answer as text, and was run as code"


@kind("student")
def cells_joined(first: int, last: int) -> str:
    return f"cells {first} to {last} were one cell split up, and were joined"


@kind("student")
def taken_from_above(name: str, cell: int, blank_cell: int) -> str:
    return f"`{name}` was taken from cell {cell}, above the blank in cell {blank_cell}"


@kind("student")
def two_answers(name: str, first_cell: int, second_cell: int) -> str:
    return (
        f"`{name}` is defined in cell {first_cell} and changed in cell {second_cell}. The two "
        "score differently, and it is not clear which is meant"
    )


@kind("student")
def cell_stopped(cell: int, how: str, notebook: str = "") -> str:
    return f"{_place(cell, notebook)} {how}"


@kind("student")
def missing_library(cell: int, library: str, notebook: str = "") -> str:
    return f"{_place(cell, notebook)} imports {library!r}, not installed here"


@kind("student")
def file_replaced(name: str) -> str:
    return f"the course's {name} replaced the student's"


@kind("staff", naming=["drawn_for"])
def wrong_variant(drawn_for: str) -> str:
    whose = repr(drawn_for[:80])
    return f"wrong variant: its numbers were drawn for {whose}, and it was judged on those"


def _place(cell: int, notebook: str) -> str:
    return f"cell {cell} in {notebook}" if notebook else f"cell {cell}"


@kind("student")
def not_run_yet(name: str, problem: str) -> str:
    """This kind and the next two are for the self-check in a running kernel."""
    cells = f"the first cells of {problem}" if problem else "the cells at the top of the notebook"
    return (
        f"not checked: `{name}` comes from a cell that has not run since the kernel started. Run "
        f"{cells}, and then this problem's. Running all the cells above this one does both"
    )


@kind("student")
def answer_cell_not_run() -> str:
    return (
        "if you have written the answer, run its cell first. After a restart, run all cells above"
    )


@kind("student")
def changed_by_another_cell(name: str, problem: str) -> str:
    return f"{problem} has changed `{name}` since. Run this problem's cells again before you check"
