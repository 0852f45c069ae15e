"""One student's side of an assignment: whether they may hand in, and what they may see."""

import datetime as dt
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from grader.courses.protocol import Assignment
from grader.errors import GraderError
from grader.gradebook import appeals, backlog, groups, intake, release
from grader.gradebook.book import Gradebook, Submission, now
from grader.gradebook.grades import Grade, Grades, Total
from grader.gradebook.lateness import Lateness, lateness
from grader.gradebook.term import Term, TermGrade
from grader.lms.archives import Unpacker
from grader.lms.choice import walk
from grader.lms.collect import Received, with_work
from grader.lms.entries import Chunks, File
from grader.lms.people import SITE, Person
from grader.notebook.read import Unreadable, read_cells
from grader.notes.wording import counted, listing
from grader.settings import TermRules


class Closed(GraderError):
    """The assignment takes nothing more from this student."""


class LateUpload(GraderError):
    """It would replace work that was handed in earlier, so the student must confirm it."""

    def __init__(self, cost: Lateness, most: float) -> None:
        price = "That costs no points"
        if cost.share:
            price = f"That costs {cost.share:.0%} of its score (at most {most:.0%} is taken off)"
        super().__init__(
            f"This is late by {counted(cost.days, 'day')}. {price}. It would replace the work that "
            "you handed in earlier, so nothing has been handed in yet. To hand it in, "
            "choose the file again and tick the box."
        )
        self.days, self.share = cost.days, cost.share


@dataclass(frozen=True)
class OwnWork:
    grades: Grades
    student: str  # The id under which their work is stored.
    ids: list[str]  # By which an extension reaches them, or their group.
    attempts: list[Submission]  # With their group's.
    counted: Submission | None
    members: list[Person]  # Of their group, if they hand in as one.

    @property
    def due(self) -> dt.datetime | None:
        return self.grades.due(self.ids)

    @property
    def released(self) -> bool:
        """To this student: one whose extension is running still waits."""
        is_extended = self.due != self.grades.rules.due and not self.late
        return (
            release.visibility(self.grades.book, self.grades.assignment).released
            and not is_extended
        )

    @property
    def uploads(self) -> list[Submission]:
        return [each for each in self.attempts if each.source == SITE]

    @property
    def attempts_left(self) -> int:
        return max(0, self.grades.rules.max_attempts - len(self.uploads))

    @property
    def late(self) -> bool:
        return self.late_cost.days > 0

    @property
    def late_cost(self) -> Lateness:
        """Of handing in now."""
        return self.lateness_at(now())

    def lateness_at(self, time: dt.datetime) -> Lateness:
        return lateness(time, self.due, self.grades.rules) if self.due else Lateness()

    def lateness(self, submission: Submission) -> Lateness:
        return self.grades.lateness(submission, self.ids)

    def must_confirm(self, time: dt.datetime | None = None) -> bool:
        """Whether handing in then, or now, replaces work that was less late."""
        earlier = self.counted
        if earlier is None or not earlier.has_answers:
            return False
        if self.grades.rules.attempt == "first" and earlier.source == SITE:
            return False
        cost, paid = self.lateness_at(time or now()), self.lateness(earlier)
        return bool(cost.days and not paid.days) or cost.share > paid.share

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


@dataclass(frozen=True)
class Receipt:
    code: str
    kept: list[str]
    left_out: tuple[str, ...]
    lateness: Lateness
    counts: bool
    worse: list[str]  # The problems that did better in practice in the attempt before it.


def standing(book: Gradebook, assignment: Assignment, person: Person) -> OwnWork:
    grades, name = assignment.grades(book), assignment.name
    student = grades.student_of(person)
    members = groups.members_with(book, name, person) if assignment.rules.groups else []
    attempts = [each for each in book.attempts(name, student) if not each.removed]
    ids = grades.ids_of(person, members)
    return OwnWork(grades, student, ids, attempts, book.counted(name, student), members)


def hand_in(
    book: Gradebook,
    assignment: Assignment,
    person: Person,
    files: Sequence[tuple[str, bytes]],
    confirmed_days: int = 0,
) -> int:
    """Returns the attempt's id once it is stored. A file that is refused costs no attempt.

    `confirmed_days` is how late the student has agreed that it may be.
    """
    arrived = now()
    received = _read(
        assignment, files, Received(person.id, person.name, SITE, origin=SITE, submitted_at=arrived)
    )
    work = intake.work_digest(intake.as_attempt(received))
    with book.writing():
        own = standing(book, assignment, person)
        same = [each for each in own.attempts if intake.work_digest(each) == work]
        if own.counted and own.counted in same:
            if own.counted.source != SITE:  # Staff took it in, so it has had no practice run.
                backlog.add(book, own.counted.id, practice=True)
            return own.counted.id
        again = next((each for each in reversed(same) if each.source == SITE), None)
        if own.released or (own.refusal and not again):
            raise Closed(own.refusal)
        time = (again and again.submitted_at) or arrived
        if own.must_confirm(time) and own.lateness_at(time).days != confirmed_days:
            raise LateUpload(own.lateness_at(time), own.grades.rules.late_penalty_most)
        if again:
            id_ = again.id
            intake.hand_in_again(book, assignment.name, again, person.id)
        else:
            (id_,) = intake.take_in(
                book, assignment.name, [received], lambda _: "some", person.id
            ).attempts
            if book.submission(id_).removed:
                raise GraderError("Your instructor has removed this very file from your attempts.")
        backlog.add(book, id_, practice=True)
        backlog.add(book, id_, practice=False)
        return id_


def own_term(works: Sequence[OwnWork], rules: TermRules) -> TermGrade:
    """One student's row of the term, of the assignments whose grades they may see."""
    out = [own for own in works if own.released]
    totals = {
        own.grades.assignment: Total(own.student, None, "", grade.score, bool(grade.to_review))
        for own in out
        if (grade := own.grade)
    }
    return Term([own.grades for own in out], rules).grade("", "", totals)


def receipt(submission: Submission) -> str:
    """Its second half begins the file's SHA-256, so a student can show which file it was."""
    return f"{submission.id}-{submission.content[:12]}"


def receipt_of(own: OwnWork, submission: Submission) -> Receipt:
    counts = own.counted is not None and own.counted.id == submission.id
    earlier = [each for each in own.uploads if each.id < submission.id]
    worse = _worse(own.grades.book, submission, earlier[-1]) if counts and earlier else []
    kept = [submission.filename, *submission.files]
    return Receipt(
        receipt(submission), kept, submission.left_out, own.lateness(submission), counts, worse
    )


def ask_again(own: OwnWork, part: str, reason: str) -> None:
    if own.grade is None or part not in {each.id for each in own.grades.parts}:
        raise Closed("You can ask about a problem once its grade is out.")
    appeals.ask(own.grades.book, own.grades.assignment, own.student, part, reason)


def _worse(book: Gradebook, new: Submission, old: Submission) -> list[str]:
    now_, before = (book.result(each.id, practice=True) for each in (new, old))
    if now_ is None or before is None:
        return []
    return [
        id_
        for id_, result in now_.problems.items()
        if id_ in before.problems
        and result.score is not None
        and result.score < (before.problems[id_].score or 0)
    ]


def _read(assignment: Assignment, files: Sequence[tuple[str, bytes]], cover: Received) -> Received:
    chooser = assignment.chooser
    with closing(Unpacker(max_bytes=2 * chooser.max_bytes, max_files=2000)) as unpacker:
        placed = list(walk((_in_memory(*file) for file in files), unpacker))
        candidates = chooser.candidates(placed)
        if not candidates:
            raise GraderError("Choose your notebook: a file whose name ends in .ipynb, or .py.")
        if len(candidates) > 1:
            names = listing(each.file.name for each in candidates)
            raise GraderError(f"Only one notebook can be graded. Choose one of {names}.")
        work = chooser.read(candidates[0], placed)
    if work.too_large:
        names = listing(work.too_large)
        raise GraderError(f"Leave out {names}: links and large files cannot be taken.")
    try:
        read_cells(work.filename, work.content, assignment.limits)
    except Unreadable as error:
        raise GraderError(f"{error}. Save it again, and hand in the saved file.") from None
    received = with_work(cover, work)
    answers = assignment.find_answers(received)
    if answers == "blank":
        raise GraderError(
            f"{work.filename} has no answers in it: it is the notebook as it was handed out. "
            "Save your work, and choose the saved file."
        )
    if answers == "other work":
        raise GraderError(
            f"{work.filename} has none of the answers of {assignment.title}, so it seems to be "
            "the wrong file. Choose the notebook of this assignment."
        )
    return received


def _in_memory(name: str, content: bytes) -> File:
    def chunks() -> Chunks:
        yield content

    return File(name, name, len(content), chunks)
