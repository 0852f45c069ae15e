"""What people decide by hand: marks, comments and extensions. Each change is logged."""

import datetime as dt
import hashlib
from collections.abc import Sequence

from msgspec import Struct

from grader.errors import GraderError
from grader.gradebook import stored
from grader.gradebook.book import Gradebook
from grader.results import CheckResult, Part, ProblemResult, points

WHOLE = ""  # In place of a check's name: the mark overrides the whole problem.


class Conflict(GraderError):
    """Somebody else changed the mark since it was read."""


class Place(Struct, frozen=True):
    assignment: str
    student: str
    part: str
    check: str = WHOLE


class Mark(Struct, frozen=True):
    score: float | None  # None leaves the automatic score, and only comments.
    comment: str
    marker: str
    answer: str  # A digest of the answer that was marked.
    version: int
    met: tuple[str, ...] = ()  # The lines of the rubric that were ticked.
    rubric: tuple[tuple[str, float], ...] = ()  # As it stood then.
    submission: int = 0  # The one that was marked.

    def is_for_another_answer(self, submission: int, result: ProblemResult | None) -> bool:
        """A regrade of the same file is no new answer, even if it picks out other code."""
        return self.submission != submission and self.answer != answer_digest(result)


def answer_digest(result: ProblemResult | None) -> str:
    texts = []
    if result:
        texts = [result.code, *(check.written for check in result.checks if check.written)]
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


def marks_of(book: Gradebook, assignment: str, student: str) -> dict[tuple[str, str], Mark]:
    """By part and check."""
    query = 'SELECT part, "check", mark FROM marks WHERE assignment = ? AND student = ?'
    rows = book.sql.execute(query, (assignment, student))
    return {(part, check): stored.decode(mark, Mark) for part, check, mark in rows}


def set_mark(
    book: Gradebook,
    place: Place,
    score: float | None,
    comment: str,
    marker: str,
    met: Sequence[str] | None = None,
) -> None:
    """Without `met`, the rubric's ticks stay for as long as the score does."""
    with book.writing():
        submission, result, check = _marked(book, place)
        most = check.max_score
        if score is not None and not 0 <= score <= most + 1e-9:
            raise GraderError(f"The score for {place.part} must be between 0 and {most:g}.")
        marks = marks_of(book, place.assignment, place.student)
        old = marks.get((place.part, place.check), Mark(None, "", "", "", version=0))
        if met is None:
            met = old.met if score == old.score else ()
        new = Mark(
            score,
            comment,
            marker,
            answer=answer_digest(result),
            version=old.version + 1,
            met=tuple(met),
            rubric=check.rubric if isinstance(check, CheckResult) else (),
            submission=submission,
        )
        row = (place.assignment, place.student, place.part, place.check, stored.encode(new))
        book.sql.execute("INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?)", row)
        marked = f"{place.part} {place.check}".rstrip()
        change = f"marked {marked} from {points(old.score)} to {points(score)}"
        book.log(
            marker, place.assignment, place.student, f"{change}: {comment}" if comment else change
        )


def _marked(book: Gradebook, place: Place) -> tuple[int, ProblemResult | None, Part | CheckResult]:
    """The submission, its result for the problem, and the problem or check that is marked."""
    submission = book.counted(place.assignment, place.student)
    _, parts = book.described(place.assignment) or ("", [])
    part = next((part for part in parts if part.id == place.part), None)
    if submission is None:
        raise GraderError(f"{place.student} has no submission for {place.assignment}.")
    if part is None:
        known = ", ".join(each.id for each in parts)
        raise GraderError(f"{place.assignment} has no problem {place.part}. It has {known}.")
    judged = book.result(submission.id)
    result = judged.problems.get(part.id) if judged else None
    if place.check == WHOLE:
        return submission.id, result, part
    checks = {check.name: check for check in result.checks} if result else {}
    if place.check not in checks:
        raise GraderError(
            f"{place.part} has no check named {place.check}. "
            f"Its checks are: {', '.join(checks) or 'none'}."
        )
    return submission.id, result, checks[place.check]


def extend(book: Gradebook, assignment: str, student: str, due: dt.datetime, who: str) -> None:
    with book.writing():
        row = (assignment, student, due.isoformat())
        book.sql.execute("INSERT OR REPLACE INTO extensions VALUES (?, ?, ?)", row)
        book.log(who, assignment, student, f"extended the due date to {due:%Y-%m-%d %H:%M %z}")


def cancel_extension(book: Gradebook, assignment: str, student: str, who: str) -> None:
    with book.writing():
        query = "DELETE FROM extensions WHERE assignment = ? AND student = ?"
        if book.sql.execute(query, (assignment, student)).rowcount:
            book.log(who, assignment, student, "took back the extension")


def extensions(book: Gradebook, assignment: str) -> dict[str, dt.datetime]:
    query = "SELECT student, due FROM extensions WHERE assignment = ?"
    return {
        who: dt.datetime.fromisoformat(due) for who, due in book.sql.execute(query, [assignment])
    }
