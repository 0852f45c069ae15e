"""What the judge finds. Terminal, notebook, HTML and JSON are views of these values."""

from typing import Literal

from msgspec import Struct

Status = Literal["passed", "partial", "failed", "unanswered", "error", "timeout", "needs-review"]


class Part(Struct, frozen=True):
    """A problem, or a graded cell of an nbgrader course."""

    id: str
    title: str
    max_score: float
    digest: str  # Of all that its grade depends on, apart from the submission and the libraries.
    prompt: str = ""  # Markdown, without figures.


class Job(Struct, frozen=True):
    student: str
    filename: str
    content: bytes
    files: dict[str, bytes]  # The student's other files, by path relative to the notebook.
    parts: tuple[str, ...]  # Those that need grading. A result may hold more.
    practice: bool = False  # Judge on the practice cases, whose results a student may see.


def wrong_variant(held: str) -> str:
    """The flag on a notebook that holds the numbers of another id."""
    return f"wrong variant: its numbers were drawn for {held[:80]!r}, and it was judged on those"


class Plot(Struct, frozen=True):
    """The student's curve beside the expected one. None marks a gap."""

    answer: str
    x: tuple[float, ...]
    returned: tuple[float | None, ...]
    expected: tuple[float | None, ...]


class CheckResult(Struct, frozen=True, omit_defaults=True):
    name: str
    about: str
    status: Status
    score: float
    max_score: float
    detail: str = ""
    # Text that student code wrote while it could see graded cases: secret until the deadline.
    raised: str = ""
    plot: Plot | None = None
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
    flags: tuple[str, ...] = ()

    @property
    def hint(self) -> str | None:
        return " ".join(self.hints) or None

    def feedback(self, *, reveal: bool) -> str:
        """The text for the student. `reveal` adds what their code raised on graded cases."""
        if self.fault:
            return "The grader could not judge this problem. The fault is not yours."
        lines = []
        for check in self.checks:
            lines += [check.detail, check.raised if reveal else ""]
        return "\n".join(dict.fromkeys(line for line in lines if line))


class Result(Struct, frozen=True, omit_defaults=True):
    """One submission. With an `error` it has no score."""

    problems: dict[str, ProblemResult] = {}
    flags: tuple[str, ...] = ()
    error: str | None = None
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
