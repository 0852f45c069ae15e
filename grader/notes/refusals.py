"""Notes on code that fails only where it is graded, with nobody to type and no network."""

from grader.notes import kind

_WANTS = {
    "input": "asks for input, and nobody types while it is graded",
    "network": "needs the network, which grading does not allow",
    "path": "needs a file or folder that is not here",
    "library": "needs a library that is not installed here",
    "system": "needs something that the sandbox does not allow",
}


def _wants(what: str, subject: str) -> str:
    return f"{_WANTS[what]} ({subject})" if subject else _WANTS[what]


@kind("student")
def statement_skipped(cell: int, line: int, what: str, subject: str) -> str:
    return f"cell {cell}, line {line} was skipped: it {_wants(what, subject)}"


@kind("student")
def needs_skipped_statement(answer: str, cell: int, line: int, what: str, subject: str) -> str:
    return f"`{answer}` depends on cell {cell}, line {line}, which {_wants(what, subject)}"


@kind("staff")  # The subject is the student's text, written while graded cases were in sight.
def call_refused(what: str, subject: str) -> str:
    return f"the answer {_wants(what, subject)}"


@kind("student")
def ended_by_machine() -> str:
    return "the machine ended code that the answer needs, perhaps because it ran out of memory"
