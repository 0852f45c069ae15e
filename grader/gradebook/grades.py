"""Makes grades from results, marks and the course's rules, each time that they are read."""

import datetime as dt
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from grader.errors import GraderError, WrongCall
from grader.gradebook.book import Counted, Gradebook, Submission, now
from grader.gradebook.lateness import Lateness, has_surely_passed, lateness
from grader.gradebook.marks import WHOLE, Mark, all_marks, extensions, marks_of
from grader.gradebook.problem_grades import ProblemGrade as ProblemGrade
from grader.gradebook.problem_grades import (
    is_out_of_other_points,
    problem_flags,
    problem_grade,
    with_marks,
)
from grader.gradebook.summaries import Summary
from grader.lms.people import Person, id_key
from grader.notes import Note
from grader.notes import grades as notes
from grader.notes.notebook import wrong_variant
from grader.results import Job, Part, Result, Status
from grader.settings import Rules

MarksByProblem = Mapping[str, Mapping[str, Mark]]


class Grade(Struct, frozen=True):
    student: str
    name: str
    aliases: tuple[str, ...]
    submission: Submission | None  # None for someone on the roster who handed in nothing.
    problems: dict[str, ProblemGrade]
    score: float | None  # After weights and the late penalty.
    max_score: float
    late_penalty: float = 0.0
    error: Note | None = None
    flags: tuple[Note, ...] = ()
    person: Person | None = None
    group: str = ""  # If the submission is a group's.
    members: tuple[Person, ...] = ()  # All whom it counts for, in that case.

    @property
    def to_review(self) -> list[str]:
        waiting = self.problems.items()
        return [id_ for id_, each in waiting if each.status == "needs-review" and each.weight]


class Total(Struct, frozen=True):
    """As much of a grade as a table of the whole term needs."""

    student: str
    person: Person | None
    name: str
    score: float | None
    to_review: bool = False
    handed_in: bool = True


class Grades:
    """One assignment's grades. They are made one at a time, so a large class needs no memory."""

    def __init__(self, book: Gradebook, assignment: str, rules: Rules) -> None:
        if (described := book.described(assignment)) is None:
            raise WrongCall(f"{assignment} has not been graded. Run `grader grade {assignment}`.")
        self.book = book
        self.assignment = assignment
        self.title, self.parts = described
        self.rules = rules
        check_rules(assignment, rules, self.parts)
        self._weights = {part.id: rules.weight(part.id) for part in self.parts}
        self.max_score = round(sum(p.max_score * self._weights[p.id] for p in self.parts), 9)
        granted = extensions(book, assignment, rules.zone)
        self._extensions = _by_id(rules.extensions) | _by_id(granted)
        self._handed_in = _by_id(rules.handed_in)

    def __iter__(self) -> Iterator[Grade]:
        yield from map(self.of, self.book.students(self.assignment))
        yield from self.absent()

    def per_submission(self) -> Iterator[Grade]:
        counted = dict.fromkeys(row.submission.id for row in self.book.rows(self.assignment))
        return filter(None, map(self.of_submission, counted))

    def of_submission(self, id_: int, member: str | None = None) -> Grade | None:
        """A group's is this member's, or else one's who has not been marked apart, if any."""
        students = self.book.counts_for(id_)
        if member in students:
            return self.of(member)
        return min(map(self.of, students), key=_is_marked_apart, default=None)

    def absent(self) -> list[Grade]:
        return [self._absent(person) for person in self.book.absent(self.assignment)]

    def of(self, student: str) -> Grade:
        if (row := self.book.row(self.assignment, student)) is None:
            return self._absent(self.book.person(student) or Person(student))
        submission = row.submission
        person = self.book.person(row.person) if row.person else None
        members = self.book.members(submission.id) if row.group else ()
        ids = self._ids(student, members or filter(None, [person]))
        result = self.book.result(submission.id) or Result(error=notes.not_graded_yet())
        marks = _by_problem(marks_of(self.book, self.assignment, student))
        problems = {
            part.id: problem_grade(
                part, result.problems.get(part.id), self._weights[part.id], marks.get(part.id, {})
            )
            for part in self.parts
            if not result.error or WHOLE in marks.get(part.id, {})
        }
        flags = list(self._flags(row, result, problems, marks, ids))
        error = self._unscored(problems, submission.error or result.error)
        score, penalty = None, 0.0
        if error is None:
            earned = sum((each.score or 0) * each.weight for each in problems.values())
            late = self.lateness(submission, ids)
            flags += self._late_flags(submission, ids, late)
            score, penalty = _less_penalty(earned, late)
        return Grade(
            student=student,
            name=(person.name if person else "") or submission.name,
            aliases=self._aliases(person) if person else (),
            submission=submission,
            problems=problems,
            score=score,
            max_score=self.max_score,
            late_penalty=penalty,
            error=error,
            flags=tuple(dict.fromkeys(flags)),
            person=person,
            group=row.group,
            members=members,
        )

    def totals(self) -> list[Total]:
        """Everybody's score as `of` gives it, in a small part of the time."""
        people = {person.id: person for person in self.book.people()}
        marks = all_marks(self.book, self.assignment)
        summaries = self.book.summaries(self.assignment)
        has_own_times = bool(self._extensions or self._handed_in)
        totals, absent = [], dict(people)
        for row in self.book.rows(self.assignment):
            person, submission = absent.pop(row.person or "", None), row.submission
            own_marks = _by_problem(marks.get(row.student, {}))
            score, to_review = self._earned(summaries.get(submission.id, {}), own_marks)
            if score is not None:
                ids = []
                if has_own_times:
                    members = self.book.members(submission.id) if row.group else ()
                    ids = self._ids(row.student, members or filter(None, [person]))
                score, _ = _less_penalty(score, self.lateness(submission, ids))
            name = (person.name if person else "") or submission.name
            totals.append(Total(row.student, person, name, score, to_review))
        return totals + [Total(p.id, p, p.name, None, handed_in=False) for p in absent.values()]

    def student_of(self, person: Person) -> str:
        """The id under which this person's work is stored, which may be an LMS's."""
        return self.book.student_of(self.assignment, person.id)

    def ids_of(self, person: Person, others: Sequence[Person] = ()) -> list[str]:
        """The ids by which an extension reaches this person, or this group."""
        return self._ids(self.student_of(person), [person, *others])

    def job(self, submission: Submission, parts: Iterable[str], practice: bool = False) -> Job:
        """Variants are drawn from the roster's id, whichever id the work came under."""
        job = self.book.job(submission, parts, practice)
        row = self.book.row(self.assignment, submission.student) if self.rules.variants else None
        return replace(job, student=row.person) if row and row.person else job

    @property
    def deadline_passed(self) -> bool:
        """Whether nobody can still hand in on time, so that graded cases are no longer secret."""
        dues = [due for due in (self.rules.due, *self._extensions.values()) if due]
        return all(has_surely_passed(due, now(), self.rules) for due in dues)

    def due(self, ids: Iterable[str]) -> dt.datetime | None:
        """The due date of the student who has these ids. An extension never brings it forward."""
        return max(filter(None, [self.rules.due, *_own(self._extensions, ids)]), default=None)

    def handed_in(self, submission: Submission, ids: Iterable[str]) -> dt.datetime | None:
        return next(_own(self._handed_in, ids), submission.time_in(self._lms_zone))

    def lateness(self, submission: Submission, ids: Sequence[str]) -> Lateness:
        time, due = self.handed_in(submission, ids), self.due(ids)
        return lateness(time, due, self.rules) if time and due else Lateness()

    @cached_property
    def _lms_zone(self) -> dt.tzinfo:
        return self.rules.lms_zone

    @cached_property
    def _main_ids(self) -> set[str]:
        return set(map(id_key, self.book.person_ids()))

    def _aliases(self, person: Person) -> tuple[str, ...]:
        """An id that is somebody else's main one means that other person."""
        own, *others = person.ids
        return own, *(id_ for id_ in others if id_key(id_) not in self._main_ids)

    def _ids(self, student: str, people: Iterable[Person]) -> list[str]:
        return [student, *(id_ for person in people for id_ in self._aliases(person))]

    def _absent(self, person: Person) -> Grade:
        return Grade(
            student=person.id,
            name=person.name,
            aliases=person.ids,
            submission=None,
            problems={},
            score=None,
            max_score=self.max_score,
            error=notes.handed_in_nothing(),
            person=person,
        )

    def _earned(self, summary: Summary, marks: MarksByProblem) -> tuple[float | None, bool]:
        """The score before a late penalty, and whether any of it waits for a marker."""
        earned, is_whole, to_review = 0.0, True, False
        for part in self.parts:
            if not (weight := self._weights[part.id]):
                continue
            found = summary.get(part.id)
            if found and found.max_score != part.max_score:
                found = None if is_out_of_other_points(found.max_score, part) else found
            status: Status = found.status if found else "error"
            score = found.score if found else None
            if part.id in marks:
                held, checks = (found.held, found.checks) if found else (False, [])
                score, status = with_marks(part, score, status, held, checks, marks[part.id])
            if score is None:
                is_whole = False
            else:
                earned += score * weight
            if status == "needs-review":
                to_review = True
        return earned if is_whole else None, to_review

    def _flags(
        self,
        row: Counted,
        result: Result,
        problems: Mapping[str, ProblemGrade],
        marks: MarksByProblem,
        ids: Sequence[str],
    ) -> Iterator[Note]:
        yield from row.submission.flags
        for flag in result.flags:
            if not (wrong_variant.matches(flag) and flag.fields["drawn_for"] in ids):
                yield flag
        if problems and all(each.status == "unanswered" for each in problems.values()):
            yield notes.no_answers()
        for each in problems.values():
            if each.marks or (each.result and (each.result.flags or each.result.held)):
                yield from problem_flags(each, row.submission.id)
        for gone in sorted(marks.keys() - self._weights.keys()):
            if any(mark.score is not None or mark.comment for mark in marks[gone].values()):
                yield notes.marked_problem_gone(self.assignment, gone)
        yield from row.flags

    def _unscored(self, problems: Mapping[str, ProblemGrade], error: Note | None) -> Note | None:
        for part in self.parts:
            each = problems.get(part.id)
            if self._weights[part.id] and (each is None or each.score is None):
                if error is None and each and each.result and each.result.fault:
                    return notes.problem_not_judged(each.result.fault)
                return error or notes.not_graded_yet()
        return None

    def _late_flags(self, submission: Submission, ids: list[str], late: Lateness) -> Iterator[Note]:
        if late.days:
            yield notes.late(late.days, late.share)
        time = submission.submitted_at
        zone_is_inferred = time and not time.tzinfo and self._lms_zone is not self.rules.zone
        if late.needs_zone or (late.share and zone_is_inferred):
            yield notes.zone_unknown()
        is_undated = self.handed_in(submission, ids) is None or self.due(ids) is None
        if submission.late and is_undated and not any(_own(self._extensions, ids)):
            yield notes.late_with_no_time()


def check_rules(assignment: str, rules: Rules, parts: Iterable[Part]) -> None:
    known = [part.id for part in parts]
    for unknown in sorted({*rules.weights, *rules.dropped}.difference(known)):
        raise GraderError(
            f"course.toml: {assignment} has no problem {unknown} to weigh or drop. "
            f"Its problems are {', '.join(known)}."
        )


def _less_penalty(earned: float, late: Lateness) -> tuple[float, float]:
    penalty = round(earned * late.share, 6)
    return round(earned - penalty, 6), penalty


def _is_marked_apart(grade: Grade) -> bool:
    return any(mark.apart for each in grade.problems.values() for mark in each.marks.values())


def _by_problem(marks: Mapping[tuple[str, str], Mark]) -> MarksByProblem:
    by_problem: dict[str, dict[str, Mark]] = {}
    for (part, check), mark in marks.items():
        by_problem.setdefault(part, {})[check] = mark
    return by_problem


def _by_id(times: Mapping[str, dt.datetime]) -> dict[str, dt.datetime]:
    return {id_key(id_): time for id_, time in times.items()}


def _own(times: Mapping[str, dt.datetime], ids: Iterable[str]) -> Iterator[dt.datetime]:
    return (times[key] for key in map(id_key, ids) if key in times)
