"""Gathers what waits for a person, and marks alike answers together."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from grader.details import Picture
from grader.errors import GraderError
from grader.gradebook import appeals, flags
from grader.gradebook.grades import Grade, Grades, ProblemGrade
from grader.gradebook.marks import WHOLE, Conflict, Mark, Place, answer_digest, set_mark
from grader.gradebook.people import Unsettled, unsettled
from grader.notes import Note
from grader.notes.grades import held
from grader.results import CheckResult, points

_PICTURE = re.compile(r"!\[|<img", re.I)
_OFFERED_COMMENTS = 6
_ROUNDING = 0.005  # Pages show two decimals, so full marks of 2/3 come back as 0.67.


@dataclass(frozen=True)
class Answer:
    """One student's answer to a problem, or to one check of it."""

    grade: Grade
    problem: ProblemGrade
    check: CheckResult | None

    @property
    def submission(self) -> int:
        assert self.grade.submission
        return self.grade.submission.id

    @property
    def mark(self) -> Mark | None:
        return self.problem.marks.get(self.check.name if self.check else WHOLE)

    @property
    def max_score(self) -> float:
        return self.check.max_score if self.check else self.problem.part.max_score

    @property
    def score(self) -> float | None:
        if self.check is None:
            return self.problem.score
        return self.mark.score if self.mark and self.mark.score is not None else self.check.score

    @property
    def changed(self) -> bool:
        """Whether its score by hand was given to an earlier answer."""
        if self.mark is None or self.mark.score is None:
            return False
        return self.mark.is_for_another_answer(self.submission, self.problem.result)

    @property
    def waiting(self) -> bool:
        """A whole problem waits only for what the marks of its checks cannot decide."""
        if self.changed:
            return True
        if self.problem.status != "needs-review":
            return False
        if self.check is None:
            return not self.waiting_checks
        return self.check.status == "needs-review" and (not self.mark or self.mark.score is None)

    @property
    def waiting_checks(self) -> list[str]:
        checks = self.problem.result.checks if self.problem.result else ()
        return [check.name for check in checks if Answer(self.grade, self.problem, check).waiting]

    @property
    def held(self) -> Note | None:
        result = self.problem.result
        return result.held if result and self.problem.status == "needs-review" else None

    @property
    def needs_reason(self) -> bool:
        """Whether a score replaces what the judge has decided, or what is marked on its own."""
        if self.check:
            return self.check.status != "needs-review"
        result = self.problem.result
        if result and result.held and not self.waiting_checks:
            return False
        return not result or [check.status for check in result.checks] != ["needs-review"]

    @property
    def pictures(self) -> list[Picture]:
        details = self.check.details if self.check else ()
        return [detail for detail in details if isinstance(detail, Picture)]

    @property
    def ticket(self) -> str:
        """Says which answer and which mark a form showed, so that a later change is noticed.

        It names no student, since the marker may have hidden names.
        """
        version = self.mark.version if self.mark else 0
        return f"{self.submission}:{answer_digest(self.problem.result)}:{version}"


@dataclass(frozen=True)
class Decision:
    """What a marker decides. With no score, the automatic one stands."""

    marker: str
    score: float | None
    comment: str
    met: tuple[str, ...] = ()  # Lines of the rubric. They add up to the score if none is given.
    member: str | None = None  # Of a group, to be marked apart from it.


@dataclass(frozen=True)
class Opened:
    """The answers that a marker has on their screen."""

    marker: str
    places: frozenset[tuple[int, str]]  # Each as its submission and its problem.


@dataclass(frozen=True)
class Sheet:
    """The class's answers to one problem or check, as a marker goes through them."""

    check: str
    checks_by_hand: list[str]  # Those of the problem that a person marks.
    groups: list[list[Answer]]

    @property
    def answers(self) -> list[Answer]:
        return [answer for group in self.groups for answer in group]

    @property
    def waiting(self) -> int:
        return sum(1 for answer in self.answers if answer.waiting)

    @property
    def usual_comments(self) -> list[str]:
        comments = Counter(each.mark.comment for each in self.answers if each.mark)
        return [comment for comment, _ in comments.most_common() if comment][:_OFFERED_COMMENTS]

    def position(self, at: int | None, others: Sequence[Opened], *, onward: bool) -> int:
        """The group that holds the submission `at`.

        With `onward`, it is the next that waits, and if possible one that nobody else has open.
        """
        start = 0
        for index, group in enumerate(self.groups):
            if any(answer.submission == at for answer in group):
                start = index
        if not onward:
            return start
        order = [*range(start, len(self.groups)), *range(start)]
        waiting = [index for index in order if self.groups[index][0].waiting]
        free = (index for index in waiting if not self.opened_by(index, others))
        return next(free, waiting[0] if waiting else start)

    def places(self, index: int) -> frozenset[tuple[int, str]]:
        group = self.groups[index] if self.groups else []
        return frozenset((each.submission, each.problem.part.id) for each in group if each.waiting)

    def opened_by(self, index: int, others: Sequence[Opened]) -> str | None:
        places = self.places(index)
        return next((other.marker for other in others if other.places & places), None)


def sheet(grades: Grades, part: str, check: str | None, *, grouped: bool) -> Sheet:
    """With no `check`, it is of the first that a person marks, or else of the whole problem."""
    every = list(grades.per_submission())
    results = (grade.problems[part].result for grade in every if part in grade.problems)
    judged = (each for result in results if result for each in result.checks)
    by_hand = list(dict.fromkeys(c.name for c in judged if c.status == "needs-review" or c.rubric))
    if check is None:
        check = by_hand[0] if by_hand else WHOLE
    found = filter(None, (answer_of(grades, grade, part, check) for grade in every))
    # The order of handing in says nothing of names.
    answers = sorted(found, key=lambda answer: answer.submission)
    return Sheet(check, by_hand, _alike(answers) if grouped else [[each] for each in answers])


@dataclass
class Queue:
    """All that waits for a person."""

    to_mark: Counter[tuple[str, str]] = field(default_factory=Counter)  # By problem and check.
    unsettled: list[tuple[Grade, Unsettled]] = field(default_factory=list)
    held: list[Answer] = field(default_factory=list)
    unscored: list[Grade] = field(default_factory=list)
    flagged: list[tuple[Grade, dict[str, Note]]] = field(default_factory=list)
    requests: list[tuple[Grade, appeals.Appeal]] = field(default_factory=list)

    def __bool__(self) -> bool:
        return any(vars(self).values())


def queue(grades: Grades, being_graded: set[int]) -> Queue:
    found = Queue()
    for each in unsettled(grades.book, grades.assignment):
        found.unsettled.append((grades.of(each.student), each))
    for grade in grades.per_submission():
        for part, problem in grade.problems.items():
            if not problem.weight or not (problem.marks or problem.status == "needs-review"):
                continue
            answer = Answer(grade, problem, None)
            found.to_mark.update((part, check) for check in answer.waiting_checks)
            if answer.held:
                found.held.append(answer)
            elif answer.waiting:
                found.to_mark[part, WHOLE] += 1
        if grade.error and grade.submission and grade.submission.id not in being_graded:
            found.unscored.append(grade)
        # A hold has a list of its own, from which only a mark takes it.
        unseen = [flag for flag in flags.open_flags(grades.book, grade) if not held.matches(flag)]
        if unseen:
            found.flagged.append((grade, {flags.key_of(flag): flag for flag in unseen}))
    for appeal in appeals.appeals(grades.book, grades.assignment):
        if appeal.reply is None and (grade := grades.of(appeal.student)).submission:
            found.requests.append((grade, appeal))
    return found


def answer_of(grades: Grades, grade: Grade, part: str, check: str) -> Answer | None:
    """A submission with no result has an answer too, so that it can be scored by hand."""
    described = next((each for each in grades.parts if each.id == part), None)
    if grade.submission is None or described is None:
        return None
    problem = grade.problems.get(part) or ProblemGrade(described, None, "error", None, 1, {})
    checks = problem.result.checks if problem.result else ()
    named = next((each for each in checks if each.name == check), None)
    return Answer(grade, problem, named) if named or check == WHOLE else None


def _alike(every: Iterable[Answer]) -> list[list[Answer]]:
    """Groups answers that say the same or behave the same, and have the same marks so far.

    Right answers come last, and large groups before small ones.
    """
    groups: dict[object, list[Answer]] = defaultdict(list)
    for answer in every:
        mark = answer.mark and (answer.mark.score, answer.mark.comment)
        groups[_likeness(answer), answer.score, answer.waiting, answer.held, mark].append(answer)
    return sorted(groups.values(), key=lambda group: (_is_right(group[0]), -len(group)))


def _is_right(answer: Answer) -> bool:
    judged = answer.check or answer.problem.result
    return judged is not None and judged.status == "passed"


def _likeness(answer: Answer) -> object:
    """Equal for answers that can share a mark. A submission's id keeps an answer on its own."""
    result = answer.problem.result
    if result is None or result.fault:
        return answer.submission
    checks = [answer.check] if answer.check else result.checks
    # Indentation and letter case can carry meaning, so only line ends and outer space are ignored.
    written = tuple("\n".join(map(str.rstrip, c.written.strip().splitlines())) for c in checks)
    if any(_PICTURE.search(text) for text in written):  # Every pasted picture is "image.png".
        return answer.submission
    statuses = tuple(check.status for check in checks)
    if set(statuses) == {"unanswered"} or all(written):
        return statuses, written
    # The same code can be undecided for different reasons, as with a student's own numbers.
    undecided = tuple(c.details for c in checks if c.status == "needs-review" and not c.written)
    if result.behaviour and not undecided:
        return statuses, written, result.behaviour
    return statuses, written, undecided, result.code or answer.submission


def mark_answers(
    grades: Grades, part: str, check: str, tickets: Sequence[str], decision: Decision
) -> None:
    """Marks all of them, or none if one has changed since its ticket was made."""
    if not tickets:
        raise GraderError("Tick at least one answer to mark.")
    if len(decision.comment) > appeals.LONGEST_TEXT:
        raise GraderError(f"A comment has at most {appeals.LONGEST_TEXT} characters.")
    with grades.book.writing():
        for ticket in dict.fromkeys(tickets):
            answer = _as_seen(grades, part, check, ticket, decision.member)
            place = Place(grades.assignment, answer.grade.student, part, check)
            score = _score(answer, decision)
            said = (decision.comment, decision.marker, decision.met)
            set_mark(grades.book, place, score, *said, apart=decision.member is not None)


def _as_seen(grades: Grades, part: str, check: str, ticket: str, member: str | None) -> Answer:
    submission, _, seen = ticket.partition(":")
    number = int(submission) if submission.isdecimal() and len(submission) < 19 else 0
    attempt = grades.book.submission_to(grades.assignment, number)
    grade = grades.of_submission(attempt.id, member) if attempt else None
    if grade and member not in (None, grade.student):
        raise Conflict("This student is no longer in the group. Nothing was saved.")
    answer = answer_of(grades, grade, part, check) if grade else None
    if answer is None or not seen.startswith(f"{answer_digest(answer.problem.result)}:"):
        raise Conflict("A newer answer has come in since you opened this one. Nothing was saved.")
    if answer.ticket != ticket:
        mark = answer.mark or Mark(None, "", "Somebody", "", 0)
        said = f": “{mark.comment}”" if mark.comment else ""
        raise Conflict(
            f"{mark.marker} has just given this {points(mark.score)}{said}. Yours was not saved: "
            "save it again to replace theirs."
        )
    return answer


def _score(answer: Answer, decision: Decision) -> float | None:
    score, rubric = decision.score, dict(answer.check.rubric if answer.check else ())
    if not rubric.keys() >= set(decision.met):
        raise Conflict("The rubric has changed since you opened this answer. Nothing was saved.")
    if score is None and decision.met:
        score = sum(rubric[line] for line in set(decision.met))
    if score is None and not decision.comment and answer.mark is None:
        raise GraderError("Give a score or a comment.")
    if score is not None and answer.needs_reason and not decision.comment:
        raise GraderError("Give a reason for changing the score. The student reads it.")
    full = score is not None and abs(score - answer.max_score) <= _ROUNDING
    return answer.max_score if full else score
