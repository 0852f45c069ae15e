"""Makes grades from results, marks and the course's rules, each time that they are read."""

import datetime as dt
import math
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from grader.errors import GraderError, WrongCall
from grader.gradebook.book import SITE, Gradebook, Submission, now
from grader.gradebook.marks import WHOLE, Mark, extensions, marks_of
from grader.lms.roster import Person, RosterIndex, id_key
from grader.notes import Note
from grader.notes import grades as notes
from grader.notes.notebook import wrong_variant
from grader.results import Job, Part, ProblemResult, Result, Status
from grader.settings import Rules


class ProblemGrade(Struct, frozen=True):
    part: Part
    result: ProblemResult | None
    status: Status
    score: float | None  # Before its weight.
    weight: float  # 0 if the problem is dropped.
    marks: dict[str, Mark]  # By check, or WHOLE.

    @property
    def comments(self) -> list[str]:
        return [mark.comment for mark in self.marks.values() if mark.comment]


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

    @property
    def to_review(self) -> list[str]:
        waiting = self.problems.items()
        return [id_ for id_, each in waiting if each.status == "needs-review" and each.weight]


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
        self._extensions = _by_id(rules.extensions) | _by_id(extensions(book, assignment))
        self._handed_in = _by_id(rules.handed_in)

    @cached_property
    def _people(self) -> list[Person]:
        return self.book.people()

    @cached_property
    def _roster(self) -> RosterIndex:
        return RosterIndex(self._people)

    def student_of(self, person: Person) -> str:
        """The id under which this person's work is stored, which may be an LMS's."""
        query = (
            "SELECT student FROM counted WHERE assignment = ? AND "
            "student NOT IN (SELECT id FROM people)"
        )
        ids = [id_ for (id_,) in self.book.sql.execute(query, [self.assignment])]
        held = self.book.counted(self.assignment, person.id)
        if held and (not held.lms or self._roster.match(held.student, held.name).person == person):
            return person.id
        others = filter(None, (self.book.counted(self.assignment, id_) for id_ in ids))
        own = (s.student for s in others if self._roster.match(s.student, s.name).person == person)
        # An LMS's number for someone else can equal this id. The roster ignores what follows an @.
        return next(own, f"{person.id}@site" if held else person.id)

    def job(self, submission: Submission, parts: Iterable[str], practice: bool = False) -> Job:
        """Variants are drawn from the roster's id, whichever id the work came under."""
        job = self.book.job(submission, parts, practice)
        if not self.rules.variants or self.book.person(submission.student):
            return job
        person = self._roster.match(submission.student, submission.name).person
        return replace(job, student=person.id) if person else job

    @property
    def deadline_passed(self) -> bool:
        """Whether nobody can still hand in on time, so that graded cases are no longer secret."""
        dues = [due for due in (self.rules.due, *self._extensions.values()) if due]
        return all(now() > due + dt.timedelta(minutes=self.rules.grace_minutes) for due in dues)

    def due(self, ids: Iterable[str]) -> dt.datetime | None:
        """The due date of the student who has these ids. An extension never brings it forward."""
        return max(filter(None, [self.rules.due, *_own(self._extensions, ids)]), default=None)

    def handed_in(self, submission: Submission, ids: Iterable[str]) -> dt.datetime | None:
        return next(_own(self._handed_in, ids), submission.time_in(self.rules.zone))

    def __iter__(self) -> Iterator[Grade]:
        yield from map(self.of, self.book.students(self.assignment))
        yield from self.absent()

    def absent(self) -> list[Grade]:
        students = self.book.students(self.assignment) if self._people else []
        submissions = filter(None, (self.book.counted(self.assignment, who) for who in students))
        present = {self._roster.match(each.student, each.name).person for each in submissions}
        return [self._absent(person) for person in self._people if person not in present]

    def _absent(self, person: Person) -> Grade:
        nothing = notes.handed_in_nothing()
        return Grade(
            person.id, person.name, ids_of(person), None, {}, None, self.max_score, 0, nothing
        )

    def of(self, student: str) -> Grade:
        submission = self.book.counted(self.assignment, student)
        match = self._roster.match(student, submission.name if submission else "")
        if submission is None:
            return self._absent(match.person or Person(student))
        result = self.book.result(submission.id) or Result(error=notes.not_graded_yet())
        marks = marks_of(self.book, self.assignment, student)
        problems = {
            part.id: self._problem(part, _current(result.problems.get(part.id), part), marks)
            for part in self.parts
            if not result.error or (part.id, WHOLE) in marks
        }
        aliases = ids_of(match.person) if match.person else ()
        own_numbers = {wrong_variant(id_) for id_ in (student, *aliases)}
        found = (flag for flag in result.flags if flag not in own_numbers)
        flags = [*submission.flags, *found, *_problem_flags(submission, problems)]
        if submission.origin == SITE and (
            lms := self.book.undated_rival(self.assignment, submission)
        ):
            flags.append(notes.other_work_on_lms(lms))
        if self._people and not match.person:
            flags.append(
                notes.several_people(match.ambiguity) if match.ambiguity else notes.not_on_roster()
            )
        error = self._unscored(problems, submission.error or result.error)
        score, penalty = None, 0.0
        if error is None:
            earned = sum((each.score or 0) * each.weight for each in problems.values())
            share, late_flags = self._lateness(submission, [student, *aliases])
            flags += late_flags
            penalty = round(earned * share, 6)
            score = round(earned - penalty, 6)
        name = (match.person.name if match.person else "") or submission.name
        scored = (problems, score, self.max_score, penalty, error, tuple(dict.fromkeys(flags)))
        return Grade(student, name, aliases, submission, *scored)

    def _problem(
        self, part: Part, result: ProblemResult | None, every: dict[tuple[str, str], Mark]
    ) -> ProblemGrade:
        marks = {check: mark for (id_, check), mark in every.items() if id_ == part.id}
        given = {check: mark.score for check, mark in marks.items() if mark.score is not None}
        checks = {check.name: check for check in result.checks} if result else {}
        most = {name: check.max_score for name, check in checks.items()} | {WHOLE: part.max_score}
        given = {name: min(score, most[name]) for name, score in given.items() if name in most}
        score, status = (result.score, result.status) if result else (None, "error")
        waiting = False
        if WHOLE in given:
            score = given[WHOLE]
        elif given and result and score is not None:
            score = round(score + sum(given[name] - checks[name].score for name in given), 9)
            waiting = any(c.status == "needs-review" and c.name not in given for c in result.checks)
            waiting = waiting or result.held is not None
        if given and score is not None and not waiting:
            status = (
                "passed" if score >= part.max_score - 1e-9 else "partial" if score else "failed"
            )
        return ProblemGrade(part, result, status, score, self._weights[part.id], marks)

    def _unscored(self, problems: dict[str, ProblemGrade], error: Note | None) -> Note | None:
        for part in self.parts:
            each = problems.get(part.id)
            if self._weights[part.id] and (each is None or each.score is None):
                fault = each.result.fault if each and each.result else ""
                return error or (
                    notes.problem_not_judged(fault) if fault else notes.not_graded_yet()
                )
        return None

    def _lateness(self, submission: Submission, ids: list[str]) -> tuple[float, list[Note]]:
        time, due, rules = self.handed_in(submission, ids), self.due(ids), self.rules
        if time is None or due is None:
            unknown = notes.late_with_no_time()
            extended = any(_own(self._extensions, ids))
            return 0.0, [unknown] if submission.late and not extended else []
        seconds = time.timestamp() - due.timestamp()
        if seconds <= 60 * rules.grace_minutes:
            return 0.0, []
        days = math.ceil(seconds / 86400)
        share = min(days * rules.late_penalty_per_day, rules.late_penalty_most)
        return share, [notes.late(days, share)]


def check_rules(assignment: str, rules: Rules, parts: Iterable[Part]) -> None:
    known = [part.id for part in parts]
    for unknown in sorted({*rules.weights, *rules.dropped}.difference(known)):
        raise GraderError(
            f"course.toml: {assignment} has no problem {unknown} to weigh or drop. "
            f"Its problems are {', '.join(known)}."
        )


def _by_id(times: Mapping[str, dt.datetime]) -> dict[str, dt.datetime]:
    return {id_key(id_): time for id_, time in times.items()}


def _own(times: Mapping[str, dt.datetime], ids: Iterable[str]) -> Iterator[dt.datetime]:
    return (times[key] for key in map(id_key, ids) if key in times)


def _current(result: ProblemResult | None, part: Part) -> ProblemResult | None:
    """A result out of other points than the problem now has is no grade."""
    outdated = result and not result.fault and abs(result.max_score - part.max_score) > 1e-6
    return None if outdated else result


def ids_of(person: Person) -> tuple[str, ...]:
    return tuple(filter(None, (person.id, *person.aliases, person.email)))


def _problem_flags(submission: Submission, problems: dict[str, ProblemGrade]) -> Iterator[Note]:
    if problems and all(each.status == "unanswered" for each in problems.values()):
        yield notes.no_answers()
    for id_, each in problems.items():
        yield from each.result.flags if each.result else ()
        if each.result and each.result.held and each.status == "needs-review":
            yield notes.held(id_, each.result.held)
        if any(m.is_for_another_answer(submission.id, each.result) for m in each.marks.values()):
            yield notes.changed_since_marked(id_)
        checks = each.result.checks if each.result else ()
        most = {check.name: check.max_score for check in checks} | {WHOLE: each.part.max_score}
        for name, mark in each.marks.items():
            if mark.score is not None and name not in most and checks:
                yield notes.marked_check_gone(id_, name)
            elif mark.score is not None and mark.score > most.get(name, mark.score) + 1e-9:
                yield notes.mark_above_maximum(id_)
