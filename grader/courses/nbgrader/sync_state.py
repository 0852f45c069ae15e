"""Remembers, in our gradebook, what was last written to an nbgrader course or read from it."""

import datetime as dt

from msgspec import Struct
from msgspec.structs import replace

from grader.courses.nbgrader.master import MasterNotebook
from grader.gradebook.book import Gradebook
from grader.gradebook.grades import Grade, Grades
from grader.notes import nbgrader as notes
from grader.settings import Rules


class StudentState(Struct):
    written: str = ""  # Which submission autograded/ holds, and by which tests.
    blank: list[str] = []  # The answer cells that were left as given, as NOTEBOOK/GRADE_ID.
    # By part, the marks and comments on which both gradebooks last agreed.
    scores: dict[str, float | None] = {}
    comments: dict[str, str] = {}
    disputed: list[str] = []
    extra: dict[str, float] = {}
    penalty: float = 0.0
    due: dt.datetime | None = None  # With an extension.
    name: str = ""
    aliases: tuple[str, ...] = ()


class AssignmentState(Struct):
    notebooks: tuple[MasterNotebook, ...]
    database: str = ""  # The file of an SQLite gradebook.
    seen: str = ""  # How both gradebooks stood when they were last reconciled.
    due: dt.datetime | None = None


_OVERVIEW = ""  # In place of a student.


class SyncState:
    def __init__(self, book: Gradebook, assignment: str) -> None:
        self.book = book
        self.assignment = assignment

    def overview(self) -> AssignmentState | None:
        return self.book.course_state(self.assignment, _OVERVIEW, AssignmentState)

    def standing(self, student: str) -> StudentState:
        return self.book.course_state(self.assignment, student, StudentState) or StudentState()

    def keep(self, state: AssignmentState | StudentState, student: str = _OVERVIEW) -> None:
        self.book.keep_course_state(self.assignment, student, state)


class NbgraderGrades(Grades):
    """Adds what only nbgrader's gradebook has: its dates, extra credit and late penalty."""

    def __init__(self, state: SyncState, rules: Rules, due: dt.datetime | None) -> None:
        self._state = state
        if rules.due is None and due:
            students = state.book.students(state.assignment)
            own = {who: time for who in students if (time := state.standing(who).due)}
            rules = replace(rules, due=due, extensions=own | rules.extensions)
        super().__init__(state.book, state.assignment, rules)

    def of(self, student: str) -> Grade:
        grade, standing = super().of(student), self._state.standing(student)
        problems, extra = dict(grade.problems), 0.0
        for id_, more in standing.extra.items():
            if (each := problems.get(id_)) and each.score is not None:
                problems[id_] = replace(each, score=each.score + more)
                extra += more * each.weight
        flags = [notes.marked_differently(part) for part in standing.disputed]
        score, penalty = grade.score, 0.0
        if score is not None:
            penalty = min(standing.penalty, max(0.0, score + extra))
            score = round(score + extra - penalty, 6)
            if penalty:
                flags.append(notes.late(penalty))
        return replace(
            grade,
            name=grade.name or standing.name,
            aliases=grade.aliases or standing.aliases,
            problems=problems,
            score=score,
            late_penalty=grade.late_penalty + penalty,
            flags=(*grade.flags, *flags),
        )
