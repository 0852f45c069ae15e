"""What is found where tests run in the student's own process, as nbgrader's and Otter's do."""

from grader.notes.note import kind


@kind("staff")
def tampering(sign: str, notebook: str = "") -> str:
    return f"possible tampering{within(notebook)}: the code {sign}"


@kind("staff", fault="course")
def reference_fails() -> str:
    return "the reference fails this test too. `grader validate` says why"


@kind("staff", fault="course")
def needs_network(cell: int) -> str:
    return f"{f'cell {cell}' if cell else 'a test'} needs the network, which the sandbox lacks"


@kind("staff", fault="course")
def file_withheld(name: str) -> str:
    return f"the code needs {name}, which was left out: too large, too many or in another folder"


@kind("staff", fault="course")
def out_of_reach(path: str) -> str:
    return f"the code opens {path}, which lies outside the sandbox"


@kind("staff")
def missing_file(cell: int, name: str, notebook: str = "") -> str:
    return f"cell {cell}{within(notebook)} opens {name}, which is not there"


def within(notebook: str) -> str:
    """`notebook` is named only where the assignment has several."""
    return f" in {notebook}" if notebook else ""
