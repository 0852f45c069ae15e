"""One student's side of an assignment: whether they may hand in, and what they may see."""

import datetime as dt
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from grader.courses.protocol import Assignment
from grader.errors import GraderError
from grader.gradebook import appeals, backlog, release
from grader.gradebook.book import SITE, Gradebook, Submission, now
from grader.gradebook.grades import Grade, Grades, ids_of
from grader.lms.archives import Unpacker
from grader.lms.choice import walk
from grader.lms.collect import Received
from grader.lms.entries import Chunks, File
from grader.lms.roster import Person
from grader.notebook.read import Unreadable, read_cells
from grader.notes.wording import listing


class Closed(GraderError):
    """The assignment takes nothing more from this student."""


@dataclass(frozen=True)
class OwnWork:
    grades: Grades
    student: str  # The id under which their work is stored.
    due: dt.datetime | None
    attempts: list[Submission]
    counted: Submission | None
    released: bool  # To this student: one whose extension is running still waits.

    @property
    def uploads(self) -> list[Submission]:
        return [each for each in self.attempts if each.origin == SITE]

    @property
    def attempts_left(self) -> int:
        return max(0, self.grades.rules.max_attempts - len(self.uploads))

    @property
    def late(self) -> bool:
        return _has_passed(self.due, self.grades)

    @property
    def refusal(self) -> str:
        if self.released:
            return "The grades are out, so this assignment takes no more submissions."
        if not self.attempts_left:
            return f"You have used all {self.grades.rules.max_attempts} of your attempts."
        return ""

    @property
    def grade(self) -> Grade | None:
        return self.grades.of(self.student) if self.released and self.counted else None


def standing(book: Gradebook, assignment: Assignment, person: Person) -> OwnWork:
    grades = assignment.grades(book)
    student = grades.student_of(person)
    due = grades.due([student, *ids_of(person)])
    extended = due != grades.rules.due and not _has_passed(due, grades)
    released = release.visibility(book, assignment.name).released and not extended
    attempts = book.attempts(assignment.name, student)
    return OwnWork(grades, student, due, attempts, book.counted(assignment.name, student), released)


def hand_in(
    book: Gradebook, assignment: Assignment, person: Person, files: Sequence[tuple[str, bytes]]
) -> int:
    """Returns the submission's id once it is stored. A file that is refused costs no attempt."""
    arrived = now()
    received = _read(assignment, files)
    with book.writing():
        own = standing(book, assignment, person)
        if own.attempts and own.attempts[-1] in own.uploads and _repeats(book, own, received):
            return own.attempts[-1].id
        if own.refusal:
            raise Closed(own.refusal)
        signed = replace(received, student=own.student, name=person.name, submitted_at=arrived)
        id_ = book.receive(
            assignment.name, signed, first_counts=own.grades.rules.attempt == "first"
        )
        backlog.add(book, id_, practice=True)
        backlog.add(book, id_, practice=False)
        return id_


def receipt(submission: Submission) -> str:
    """Its second half begins the file's SHA-256, so a student can show which file it was."""
    return f"{submission.id}-{submission.content[:12]}"


def ask_again(own: OwnWork, part: str, reason: str) -> None:
    if own.grade is None or part not in {each.id for each in own.grades.parts}:
        raise Closed("You can ask about a problem once its grade is out.")
    appeals.ask(own.grades.book, own.grades.assignment, own.student, part, reason)


def _has_passed(due: dt.datetime | None, grades: Grades) -> bool:
    return due is not None and now() > due + dt.timedelta(minutes=grades.rules.grace_minutes)


def _repeats(book: Gradebook, own: OwnWork, new: Received) -> bool:
    """As after a double click. It must not use an attempt, or turn work on time into late work."""
    old = book.job(own.attempts[-1], ())
    same = (old.filename, old.content, old.files) == (new.filename, new.content, new.files)
    return same and (own.counted == own.attempts[-1] or own.grades.rules.attempt == "first")


def _read(assignment: Assignment, files: Sequence[tuple[str, bytes]]) -> Received:
    limits = assignment.limits
    chooser = assignment.chooser
    with closing(Unpacker(max_bytes=2 * chooser.max_bytes, max_files=2000)) as unpacker:
        placed = list(walk((_in_memory(*file) for file in files), unpacker))
        candidates = chooser.candidates(placed)
        if not candidates:
            raise GraderError("Choose your notebook: a file whose name ends in .ipynb, or .py.")
        if len(candidates) > 1:
            names = listing(each.file.name for each in candidates)
            raise GraderError(f"Only one notebook can be graded. Choose one of {names}.")
        notebook = candidates[0].file
        content = notebook.read(chooser.max_bytes)
        others, left_out = chooser.companions(candidates[0], placed)
    if left_out:
        raise GraderError(f"Leave out {listing(left_out)}: links and large files cannot be taken.")
    try:
        read_cells(notebook.name, content, limits)
    except Unreadable as error:
        raise GraderError(f"{error}. Save it again, and hand in the saved file.") from None
    return Received("", filename=notebook.name, content=content, files=others, origin=SITE)


def _in_memory(name: str, content: bytes) -> File:
    def chunks() -> Chunks:
        yield content

    return File(name, name, len(content), chunks)
