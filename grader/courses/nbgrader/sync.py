"""Keeps our gradebook and nbgrader's in step: scores go there, and marks by hand go both ways."""

import datetime as dt
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from grader.courses.nbgrader.config import CONFIG, CourseConfig
from grader.courses.nbgrader.formgrader import Formgrader, Row, formgrader
from grader.courses.nbgrader.master import BY_HAND, MasterCell, MasterNotebook
from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.gradebook.grades import Grade, Grades, Total
from grader.gradebook.marks import WHOLE, Mark, Place, set_mark
from grader.lms.people import Person
from grader.notes import nbgrader as notes
from grader.settings import Rules

Value = TypeVar("Value")
_MARKER = "formgrader"


class StudentState(Struct):
    written: str = ""  # Which submission autograded/ holds, and by which tests.
    their_id: str = ""  # The student's id in nbgrader, where it is not ours.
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


_WHOLE_CLASS = ""  # In place of a student.


class SyncStore:
    """Remembers, in our gradebook, what was last written to the course or read from it."""

    def __init__(self, book: Gradebook, assignment: str) -> None:
        self.book = book
        self.assignment = assignment

    def assignment_state(self) -> AssignmentState | None:
        return self.book.course_state(self.assignment, _WHOLE_CLASS, AssignmentState)

    def student_state(self, student: str) -> StudentState:
        return self.book.course_state(self.assignment, student, StudentState) or StudentState()

    def keep(self, state: AssignmentState | StudentState, student: str = _WHOLE_CLASS) -> None:
        self.book.keep_course_state(self.assignment, student, state)


class NbgraderGrades(Grades):
    """Adds what only nbgrader's gradebook has: its dates, extra credit and late penalty."""

    def __init__(self, store: SyncStore, rules: Rules, due: dt.datetime | None) -> None:
        self._store = store
        if rules.due is None and due:
            students = store.book.students(store.assignment)
            own = {who: time for who in students if (time := store.student_state(who).due)}
            rules = replace(rules, due=due, extensions=own | rules.extensions)
        super().__init__(store.book, store.assignment, rules)

    def totals(self) -> list[Total]:
        def adjusted(total: Total) -> Total:
            state = self._store.student_state(total.student)
            score = self.of(total.student).score if state.extra or state.penalty else total.score
            return replace(total, name=total.name or state.name, score=score)

        return list(map(adjusted, super().totals()))

    def of(self, student: str) -> Grade:
        grade, state = super().of(student), self._store.student_state(student)
        problems, extra = dict(grade.problems), 0.0
        for id_, more in state.extra.items():
            if (each := problems.get(id_)) and each.score is not None:
                problems[id_] = replace(each, score=each.score + more)
                extra += more * each.weight
        flags = [notes.marked_differently(part) for part in state.disputed]
        score, penalty = grade.score, 0.0
        if score is not None:
            penalty = min(state.penalty, max(0.0, score + extra))
            score = round(score + extra - penalty, 6)
            if penalty:
                flags.append(notes.late(penalty))
        return replace(
            grade,
            name=grade.name or state.name,
            aliases=grade.aliases or state.aliases,
            problems=problems,
            score=score,
            late_penalty=grade.late_penalty + penalty,
            flags=(*grade.flags, *flags),
        )


def is_in_step(store: SyncStore, root: Path, rules: Rules) -> bool:
    """Whether neither gradebook has changed since they were reconciled. It needs no nbgrader."""
    state = store.assignment_state()
    if state is None:
        return True
    return bool(state.database) and state.seen == _versions(state, root, store.book, rules)


def reconcile(store: SyncStore, config: CourseConfig, root: Path, rules: Rules) -> None:
    book, name = store.book, store.assignment
    plugin = config.late_penalty_plugin()
    # Theirs is saved first: if that fails, nothing is remembered as agreed.
    with book.writing():
        state = store.assignment_state()
        assert state is not None
        with formgrader(config, name) as theirs:
            state.due = theirs.due
            students = [
                s for s in book.students(name) if theirs.has(s) or store.student_state(s).written
            ]
            if students:
                theirs.describe(state.notebooks)
            ours = Grades(book, name, rules)
            for student in students:
                _Student(store, theirs, ours.of(student)).reconcile(state.notebooks, ours)
            grades = NbgraderGrades(store, rules, state.due)
            for student in students:
                _penalise(store, theirs, state.notebooks, grades, student, plugin)
        state.database = str(config.database) if isinstance(config.database, Path) else ""
        state.seen = _versions(state, root, book, rules)
        store.keep(state)


def _versions(state: AssignmentState, root: Path, book: Gradebook, rules: Rules) -> str:
    paths = (Path(state.database), Path(f"{state.database}-wal"), root / CONFIG)
    changed = [path.stat().st_mtime_ns for path in paths if path.is_file()]
    return repr([str(root), changed, book.revision(), rules])


class _Student:
    def __init__(self, store: SyncStore, theirs: Formgrader, grade: Grade) -> None:
        self._store = store
        self._theirs = theirs
        self._grade = grade
        self._state: StudentState = store.student_state(grade.student)
        self._id = self._state.their_id or grade.student
        if not theirs.has(self._id):  # Their gradebook is new: it has taken back no mark.
            self._state.scores, self._state.comments = {}, {}

    def reconcile(self, notebooks: tuple[MasterNotebook, ...], ours: Grades) -> None:
        grade, state = self._grade, self._state
        person, submission = self._theirs.student(self._id), self._theirs.submission(self._id)
        if grade.person:
            _fill_in(person, grade.person)
        state.name = " ".join(filter(None, [person["first_name"], person["last_name"]]))
        state.aliases = tuple(filter(None, [person["lms_user_id"], person["email"]]))
        due, extension = self._theirs.due, submission["extension"]
        state.due = due + extension if due and extension else None
        if grade.submission and (time := ours.handed_in(grade.submission, [grade.student])):
            submission["timestamp"] = time.astimezone(dt.UTC).replace(tzinfo=None)
        state.disputed, state.extra, state.penalty = [], {}, 0.0
        for notebook in notebooks:
            copy = self._theirs.notebook(self._id, notebook.name)
            comments = dict(self._comments(notebook, copy))
            for cell in (cell for cell in notebook.cells if cell.part):
                row = self._theirs.grade(copy, cell)
                self._score(cell, row)
                self._merge(cell, row, comments.get(cell.part))
        self._store.keep(state, grade.student)

    def _comments(self, notebook: MasterNotebook, copy: Row) -> Iterator[tuple[str, Row]]:
        """nbgrader has none on tests, so a question's first test shares its last answer's."""
        shared = {q.answers[-1]: q.tests[0] for q in notebook.questions() if q.answers}
        for place, cell in enumerate(notebook.cells):
            if cell.is_answer or cell.metadata.get("nbgrader", {}).get("task"):
                row = self._theirs.comment(copy, cell)
                if self._state.written:
                    blank = f"{notebook.name}/{cell.id}" in self._state.blank
                    row["auto_comment"] = "No response." if blank else None
                yield cell.part or notebook.cells[shared.get(place, place)].part, row

    def _score(self, cell: MasterCell, row: Row) -> None:
        each = self._grade.problems.get(cell.part)
        if each and each.result and each.result.score is not None:
            is_held = each.result.held is not None
            waits = each.result.status == "needs-review"
            score = None if waits and not is_held else each.result.score
            # A mark by hand is to be looked at again only if what it overrode has changed.
            moved = row["manual_score"] is not None and row["auto_score"] != score
            if row["manual_score"] is None or moved:
                row["needs_manual_grade"] = moved or waits
            row["auto_score"] = score

    def _merge(self, cell: MasterCell, row: Row, comment: Row | None) -> None:
        each, state = self._grade.problems.get(cell.part), self._state
        marks = each.marks if each else {}
        check, mark = _counting(
            marks, WHOLE if cell.role == "test" or not (each and each.result) else BY_HAND
        )
        if not marks:  # Our gradebook is new: it has taken back no mark.
            state.scores.pop(cell.part, None)
            state.comments.pop(cell.part, None)
        given = row["manual_score"]
        theirs = None if given is None else min(max(given, 0.0), cell.points)
        ours = mark.score if mark else None
        score, their_score = self._settle(cell.part, state.scores, ours, theirs, None)
        if their_score != theirs:
            row["manual_score"] = given = theirs = their_score
            row["needs_manual_grade"] = their_score is None and row["auto_score"] is None
        text = said = mark.comment if mark else ""
        if comment is not None:
            old = comment["manual_comment"] or ""
            text, new = self._settle(cell.part, state.comments, said, old, "")
            if new != old:
                comment["manual_comment"] = new or None
        if (score, text) != (ours, said):
            place = Place(self._store.assignment, self._grade.student, cell.part, check)
            set_mark(self._store.book, place, score, text, _MARKER)
        if extra := (row["extra_credit"] or 0.0) + (given or 0.0) - (theirs or 0.0):
            state.extra[cell.part] = extra

    def _settle(
        self, part: str, agreed: dict[str, Value], ours: Value, theirs: Value, unset: Value
    ) -> tuple[Value, Value]:
        """The side that has changed wins. If both have, each keeps its own."""
        changed = {ours, theirs} - {agreed.get(part, unset)}
        if len(changed) > 1:
            self._state.disputed.append(part)
            return ours, theirs
        value = changed.pop() if changed else ours
        agreed.pop(part, None)
        if value != unset:
            agreed[part] = value
        return value, value


def _fill_in(row: Row, person: Person) -> None:
    """Gives nbgrader the roster's name and address for a student of whom it has none."""
    row["email"] = row["email"] or person.email or None
    if row["first_name"] or row["last_name"] or not person.name:
        return
    if "," in person.name:
        last, _, first = person.name.partition(",")
    else:
        first, _, last = person.name.rpartition(" ")
    # `nbgrader export` does not quote a comma.
    row["first_name"], row["last_name"] = first.replace(",", "").strip() or None, last.strip()


def _counting(marks: dict[str, Mark], usual: str) -> tuple[str, Mark | None]:
    """nbgrader has one mark a cell. We may have one for its check, and one that overrides it."""
    ranked = sorted(marks, key=lambda check: (marks[check].score is None, check != WHOLE))
    return (ranked[0], marks[ranked[0]]) if ranked else (usual, None)


def _penalise(
    store: SyncStore,
    theirs: Formgrader,
    notebooks: tuple[MasterNotebook, ...],
    grades: Grades,
    student: str,
    plugin: Any,
) -> None:
    """By `late_penalty_per_day` in course.toml if there is one, or else by nbgrader's plug-in."""
    grade, state = grades.of(student), store.student_state(student)
    if grade.score is None or grade.submission is None:
        return
    ids = [student, *grade.aliases]
    time, due = grades.handed_in(grade.submission, ids), grades.due(ids)
    seconds = (time - due).total_seconds() if time and due else 0
    for notebook in notebooks:
        parts = (grade.problems.get(cell.part) for cell in notebook.cells)
        score = sum(each.score or 0 for each in parts if each)
        penalty = None
        if grades.rules.late_penalty_per_day and grade.late_penalty:
            penalty = score * grade.late_penalty / (grade.score + grade.late_penalty)
        elif (
            plugin
            and seconds > 60 * grades.rules.grace_minutes
            and not grades.rules.late_penalty_per_day
        ):
            penalty = _ask(plugin, student, score, seconds)
            state.penalty += penalty or 0
        theirs.notebook(state.their_id or student, notebook.name)["late_submission_penalty"] = (
            penalty
        )
    store.keep(state, student)


def _ask(plugin: Any, student: str, score: float, seconds: float) -> float | None:
    try:
        penalty = plugin.late_submission_penalty(student, score, seconds)
        return None if penalty is None else min(max(float(penalty), 0.0), score)
    except Exception as error:
        raise GraderError(
            f"The late penalty plug-in {type(plugin).__name__} fails for {student}: "
            f"{type(error).__name__}: {error}. The results are stored: fix it, and run this again."
        ) from None
