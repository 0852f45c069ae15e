"""What people decide by hand: marks, comments and extensions. Each change is logged."""

import datetime as dt
import hashlib
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.errors import GraderError
from grader.gradebook import stored
from grader.gradebook.book import Gradebook
from grader.results import CheckResult, Part, ProblemResult, points
from grader.settings import is_unzoned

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
    apart: bool = False  # It is one member's, and not their whole group's.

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


def all_marks(book: Gradebook, assignment: str) -> dict[str, dict[tuple[str, str], Mark]]:
    """`marks_of` for every student."""
    query = 'SELECT student, part, "check", mark FROM marks WHERE assignment = ?'
    marks: dict[str, dict[tuple[str, str], Mark]] = {}
    for student, part, check, mark in book.sql.execute(query, [assignment]):
        marks.setdefault(student, {})[part, check] = stored.decode(mark, Mark)
    return marks


def set_mark(
    book: Gradebook,
    place: Place,
    score: float | None,
    comment: str,
    marker: str,
    met: Sequence[str] | None = None,
    *,
    apart: bool = False,
) -> None:
    """Without `met`, the rubric's ticks stay for as long as the score does.

    A group's mark goes to each member who has not been marked `apart`, and to the one named.
    """
    with book.writing():
        submission, result, marked = _marked(book, place)
        if score is not None and not 0 <= score <= marked.max_score + 1e-9:
            raise GraderError(
                f"The score for {place.part} must be between 0 and {marked.max_score:g}."
            )
        members = book.counts_for(submission)
        olds = {student: _mark_at(book, place, student) for student in members}
        old = olds[place.student]
        new = Mark(
            score,
            comment,
            marker,
            answer=answer_digest(result),
            version=max(each.version for each in olds.values()) + 1,
            met=tuple(met or ()),
            rubric=marked.rubric if isinstance(marked, CheckResult) else (),
            submission=submission,
            apart=apart and len(members) > 1,
        )
        if met is None and score == old.score:
            new = replace(new, met=old.met, rubric=old.rubric)
        if new.apart and score is None and not comment:  # The member is marked with the rest again.
            new = next((each for each in olds.values() if not each.apart), new)
            new = replace(new, apart=False)
        for student, earlier in olds.items():
            if student == place.student or not (apart or earlier.apart):
                _store(book, replace(place, student=student), earlier, new, marker)


def _mark_at(book: Gradebook, place: Place, student: str) -> Mark:
    marks = marks_of(book, place.assignment, student)
    return marks.get((place.part, place.check), Mark(None, "", "", "", version=0))


def _store(book: Gradebook, place: Place, old: Mark, new: Mark, who: str) -> None:
    key = (place.assignment, place.student, place.part, place.check)
    if new.version:
        row = (*key, stored.encode(new))
        book.sql.execute("INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?)", row)
    else:
        query = 'DELETE FROM marks WHERE (assignment, student, part, "check") = (?, ?, ?, ?)'
        book.sql.execute(query, key)
    marked = f"{place.part} {place.check}".rstrip()
    change = f"marked {marked} from {points(old.score)} to {points(new.score)}"
    book.log(who, *key[:2], f"{change}: {new.comment}" if new.comment else change)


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
        written = due.replace(tzinfo=None) if is_unzoned(due) else due
        row = (assignment, student, written.isoformat())
        book.sql.execute("INSERT OR REPLACE INTO extensions VALUES (?, ?, ?)", row)
        book.log(
            who,
            assignment,
            student,
            f"extended the due date to {written:%Y-%m-%d %H:%M %z}".rstrip(),
        )


def cancel_extension(book: Gradebook, assignment: str, student: str, who: str) -> None:
    with book.writing():
        query = "DELETE FROM extensions WHERE assignment = ? AND student = ?"
        if book.sql.execute(query, (assignment, student)).rowcount:
            book.log(who, assignment, student, "took back the extension")


def extensions(
    book: Gradebook, assignment: str, zone: dt.tzinfo = dt.UTC
) -> dict[str, dt.datetime]:
    """`zone` is that of any that were granted while the course had none."""
    query = "SELECT student, due FROM extensions WHERE assignment = ?"
    rows = book.sql.execute(query, [assignment])
    dues = {who: dt.datetime.fromisoformat(due) for who, due in rows}
    return {who: due.replace(tzinfo=due.tzinfo or zone) for who, due in dues.items()}
