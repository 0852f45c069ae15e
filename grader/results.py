"""What the judge finds. Terminal, notebook, HTML and JSON are views of these values."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.details import Detail
from grader.notes import Note

Status = Literal["passed", "partial", "failed", "unanswered", "error", "timeout", "needs-review"]


class Part(Struct, frozen=True):
    """A problem, or a graded cell of an nbgrader course."""

    id: str
    title: str
    max_score: float
    digest: str  # Of all that its grade depends on, apart from the submission and the libraries.
    prompt: str = ""  # Markdown, without figures.
    points_by_hand: float = 0.0  # The share of `max_score` that only a marker can give.


class Job(Struct, frozen=True):
    student: str
    filename: str
    content: bytes
    files: dict[str, bytes]  # The student's other files, by path relative to the notebook.
    parts: tuple[str, ...]  # Those that need grading. A result may hold more.
    practice: bool = False  # Judge on the practice cases, whose results a student may see.
    left_out: tuple[str, ...] = ()  # Files that came with it, and that could not be kept.


class CheckResult(Struct, frozen=True, omit_defaults=True):
    name: str
    about: str
    status: Status
    score: float
    max_score: float
    details: tuple[Detail, ...] = ()
    written: str = ""  # An answer in words, for the instructor to mark.
    rubric: tuple[tuple[str, float], ...] = ()
    unnamed: str = ""  # Equal where one answer goes wrong alike, and no hint explains it.


class ProblemResult(Struct, frozen=True, omit_defaults=True):
    title: str
    status: Status
    score: float | None  # None after a fault of the grader.
    max_score: float
    checks: tuple[CheckResult, ...] = ()
    hints: tuple[str, ...] = ()
    fault: str = ""
    behaviour: str = ""  # Equal for wrong answers that behave alike.
    code: str = ""  # The student's source of these answers, with the helpers that it uses.
    flags: tuple[Note, ...] = ()
    held: Note | None = None  # Why its score is not final until the instructor has looked.

    def hold(self, reason: Note) -> "ProblemResult":
        """For points that may have been lost through no fault of the answer.

        The score earned so far counts until the instructor marks the problem. If the reason's
        fault is the grader's, the next run judges the problem again.
        """
        return replace(self, status="needs-review", held=reason)


class Result(Struct, frozen=True, omit_defaults=True):
    """One submission. With an `error` it has no score."""

    problems: dict[str, ProblemResult] = {}
    flags: tuple[Note, ...] = ()
    error: Note | None = None
    files: dict[str, bytes] = {}  # What the run leaves for the course to write, by relative path.


def overall_status(checks: tuple[CheckResult, ...]) -> Status:
    statuses = {check.status for check in checks}
    if "needs-review" in statuses:
        return "needs-review"
    if statuses <= {"passed"}:
        return "passed"
    if any(check.score > 0 for check in checks):
        return "partial"
    worst_first: tuple[Status, ...] = ("timeout", "error", "failed", "unanswered")
    return next((status for status in worst_first if status in statuses), "failed")


def points(score: float | None) -> str:
    return "–" if score is None else f"{round(score, 2):g}"
