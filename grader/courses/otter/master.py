"""The instructor's version of an Otter assignment, as plain data."""

from typing import Any, Literal

from msgspec import Struct

# "given" is handed out as it is. Students write in a "prompt" or a "solution". A "check" is the
# call of `grader.check` that stands in place of a question's tests.
Role = Literal["given", "prompt", "solution", "check"]


class Example(Struct, frozen=True):
    """One statement of a doctest, and what it must show."""

    source: str
    expected: str = ""
    exception: str | None = None  # The last line of the traceback, if it must raise.
    flags: int = 0  # doctest's option flags.


class Case(Struct, frozen=True):
    """A doctest, which has `examples`, or an exception-based test, which has a `function`."""

    source: str  # The Python code of the test. An exception-based one only defines its function.
    examples: tuple[Example, ...] = ()
    function: str = ""  # Its parameters name the student's variables, and `env` is all of them.
    points: float = 0.0
    hidden: bool = False
    success_message: str = ""
    failure_message: str = ""


class Question(Struct, frozen=True):
    name: str
    cases: tuple[Case, ...] = ()
    all_or_nothing: bool = False
    manual: bool = False
    manual_points: float = 0.0  # What its cases leave of its points, for a marker to give.
    title: str = ""  # The heading in its text, if it has one.
    checked_as: str = ""  # The name of its test file, which is what `grader.check` takes.
    shadowed: tuple[str, ...] = ()  # Test functions that a later one of the same name replaced.

    @property
    def automatic_points(self) -> float:
        return round(sum(case.points for case in self.cases), 9)

    @property
    def points(self) -> float:
        return self.automatic_points + self.manual_points


class MasterCell(Struct, frozen=True):
    kind: str
    role: Role
    solved: str | None  # None for a cell that only students have.
    released: str | None  # None for a written solution, which students do not get.
    question: str = ""  # The one that it lies in.
    number: int = 0  # In the master notebook.
    checks: tuple[str, ...] = ()  # Questions tested after it, which have no check cell.
    ignored: bool = False  # Otter does not run it.
    attachments: dict[str, Any] = {}


class Master(Struct, frozen=True):
    name: str
    questions: tuple[Question, ...]  # Only those that have tests or are marked by hand.
    cells: tuple[MasterCell, ...] = ()  # An autograder zip may have none.
    # Each by its path relative to the notebook.
    files: dict[str, bytes] = {}  # Handed out, and supplied at grading.
    autograder_files: dict[str, bytes] = {}  # Only supplied at grading.
    student_files: dict[str, bytes] = {}  # The solutions of files that students write.
    assignment_name: str = ""  # A student's notebook carries it in its metadata.
    seed: int | None = None
    seed_variable: str = ""  # Without one, the seed goes to `random` and `numpy.random`.
    points_possible: float | None = None
    score_threshold: float | None = None
    tests_as_files: bool = False  # Students get a folder tests/, and not metadata.
