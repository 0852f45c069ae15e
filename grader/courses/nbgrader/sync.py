"""Keeps our gradebook and nbgrader's in step: scores go there, and marks by hand go both ways."""

import datetime as dt
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from grader.courses.nbgrader.config import CONFIG, CourseConfig
from grader.courses.nbgrader.formgrader import Formgrader, Row, formgrader
from grader.courses.nbgrader.master import BY_HAND, MasterCell, MasterNotebook
from grader.courses.nbgrader.sync_state import (
    AssignmentState,
    NbgraderGrades,
    StudentState,
    SyncState,
)
from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.gradebook.grades import Grade, Grades
from grader.gradebook.marks import WHOLE, Mark, Place, set_mark
from grader.settings import Rules

Value = TypeVar("Value")
_MARKER = "formgrader"


def reconciled_grades(root: Path, assignment: str, book: Gradebook, rules: Rules) -> Grades:
    """It imports nbgrader only if either gradebook has changed since they last agreed."""
    state = SyncState(book, assignment)
    if (overview := state.overview()) is None:
        return Grades(book, assignment, rules)
    if overview.database and overview.seen == _state(overview, root, book, rules):
        return NbgraderGrades(state, rules, overview.due)
    return reconcile(CourseConfig(root), root, state, overview, rules)


def is_in_step(overview: AssignmentState, root: Path, book: Gradebook, rules: Rules) -> bool:
    return bool(overview.database) and overview.seen == _state(overview, root, book, rules)


def reconcile(
    config: CourseConfig, root: Path, state: SyncState, overview: AssignmentState, rules: Rules
) -> Grades:
    from nbgrader.preprocessors import AssignLatePenalties

    lateness = config.make(AssignLatePenalties)
    lateness.init_plugin()
    plugin = lateness.plugin_inst if lateness.enabled else None
    book, name = state.book, state.assignment
    # Theirs is saved first: if that fails, nothing is remembered as agreed.
    with book.writing():
        with formgrader(config, name) as theirs:
            theirs.describe(overview.notebooks)
            overview.due = theirs.due
            students = [
                s for s in book.students(name) if theirs.has(s) or state.standing(s).written
            ]
            ours = Grades(book, name, rules)
            for student in students:
                _Student(state, theirs, ours.of(student)).reconcile(overview.notebooks, ours)
            grades = NbgraderGrades(state, rules, overview.due)
            for student in students:
                _penalise(state, theirs, overview, grades, student, plugin)
        overview.database = str(config.database) if isinstance(config.database, Path) else ""
        overview.seen = _state(overview, root, book, rules)
        state.keep(overview)
    return grades


def _state(overview: AssignmentState, root: Path, book: Gradebook, rules: Rules) -> str:
    paths = (Path(overview.database), Path(f"{overview.database}-wal"), root / CONFIG)
    changed = [path.stat().st_mtime_ns for path in paths if path.is_file()]
    return repr([str(root), changed, book.revision(), rules])


class _Student:
    def __init__(self, state: SyncState, theirs: Formgrader, grade: Grade) -> None:
        self._state = state
        self._theirs = theirs
        self._grade = grade
        self._standing: StudentState = state.standing(grade.student)
        if not theirs.has(grade.student):  # Their gradebook is new: it has taken back no mark.
            self._standing.scores, self._standing.comments = {}, {}

    def reconcile(self, notebooks: tuple[MasterNotebook, ...], ours: Grades) -> None:
        grade, standing = self._grade, self._standing
        person, submission = (
            self._theirs.student(grade.student),
            self._theirs.submission(grade.student),
        )
        standing.name = " ".join(filter(None, [person["first_name"], person["last_name"]]))
        standing.aliases = tuple(filter(None, [person["lms_user_id"], person["email"]]))
        due, extension = self._theirs.due, submission["extension"]
        standing.due = due + extension if due and extension else None
        if grade.submission and (time := ours.handed_in(grade.submission, [grade.student])):
            submission["timestamp"] = time.astimezone(dt.UTC).replace(tzinfo=None)
        standing.disputed, standing.extra, standing.penalty = [], {}, 0.0
        for notebook in notebooks:
            copy = self._theirs.notebook(grade.student, notebook.name)
            comments = dict(self._comments(notebook, copy))
            for cell in (cell for cell in notebook.cells if cell.part):
                row = self._theirs.grade(copy, cell)
                self._score(cell, row)
                self._merge(cell, row, comments.get(cell.part))
        self._state.keep(standing, grade.student)

    def _comments(self, notebook: MasterNotebook, copy: Row) -> Iterator[tuple[str, Row]]:
        """nbgrader has none on tests, so a question's first test shares its last answer's."""
        shared = {q.answers[-1]: q.tests[0] for q in notebook.questions() if q.answers}
        for place, cell in enumerate(notebook.cells):
            if cell.is_answer or cell.metadata.get("nbgrader", {}).get("task"):
                row = self._theirs.comment(copy, cell)
                if self._standing.written:
                    blank = f"{notebook.name}/{cell.id}" in self._standing.blank
                    row["auto_comment"] = "No response." if blank else None
                yield cell.part or notebook.cells[shared.get(place, place)].part, row

    def _score(self, cell: MasterCell, row: Row) -> None:
        each = self._grade.problems.get(cell.part)
        if each and each.result and each.result.score is not None:
            score = None if each.result.status == "needs-review" else each.result.score
            # A mark by hand is to be looked at again only if what it overrode has changed.
            moved = row["manual_score"] is not None and row["auto_score"] != score
            if row["manual_score"] is None or moved:
                row["needs_manual_grade"] = moved or score is None
            row["auto_score"] = score

    def _merge(self, cell: MasterCell, row: Row, comment: Row | None) -> None:
        each, standing = self._grade.problems.get(cell.part), self._standing
        marks = each.marks if each else {}
        check, mark = _counting(
            marks, WHOLE if cell.role == "test" or not (each and each.result) else BY_HAND
        )
        if not marks:  # Our gradebook is new: it has taken back no mark.
            standing.scores.pop(cell.part, None)
            standing.comments.pop(cell.part, None)
        given = row["manual_score"]
        theirs = None if given is None else min(max(given, 0.0), cell.points)
        ours = mark.score if mark else None
        score, their_score = self._settle(cell.part, standing.scores, ours, theirs, None)
        if their_score != theirs:
            row["manual_score"] = given = theirs = their_score
            row["needs_manual_grade"] = their_score is None and row["auto_score"] is None
        text = said = mark.comment if mark else ""
        if comment is not None:
            old = comment["manual_comment"] or ""
            text, new = self._settle(cell.part, standing.comments, said, old, "")
            if new != old:
                comment["manual_comment"] = new or None
        if (score, text) != (ours, said):
            place = Place(self._state.assignment, self._grade.student, cell.part, check)
            set_mark(self._state.book, place, score, text, _MARKER)
        if extra := (row["extra_credit"] or 0.0) + (given or 0.0) - (theirs or 0.0):
            standing.extra[cell.part] = extra

    def _settle(
        self, part: str, agreed: dict[str, Value], ours: Value, theirs: Value, unset: Value
    ) -> tuple[Value, Value]:
        """The side that has changed wins. If both have, each keeps its own."""
        changed = {ours, theirs} - {agreed.get(part, unset)}
        if len(changed) > 1:
            self._standing.disputed.append(part)
            return ours, theirs
        value = changed.pop() if changed else ours
        agreed.pop(part, None)
        if value != unset:
            agreed[part] = value
        return value, value


def _counting(marks: dict[str, Mark], usual: str) -> tuple[str, Mark | None]:
    """nbgrader has one mark a cell. We may have one for its check, and one that overrides it."""
    ranked = sorted(marks, key=lambda check: (marks[check].score is None, check != WHOLE))
    return (ranked[0], marks[ranked[0]]) if ranked else (usual, None)


def _penalise(
    state: SyncState,
    theirs: Formgrader,
    overview: AssignmentState,
    grades: Grades,
    student: str,
    plugin: Any,
) -> None:
    """By `late_penalty_per_day` in course.toml if there is one, or else by nbgrader's plug-in."""
    grade, standing = grades.of(student), state.standing(student)
    if grade.score is None or grade.submission is None:
        return
    ids = [student, *grade.aliases]
    time, due = grades.handed_in(grade.submission, ids), grades.due(ids)
    seconds = (time - due).total_seconds() if time and due else 0
    for notebook in overview.notebooks:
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
            standing.penalty += penalty or 0
        theirs.notebook(student, notebook.name)["late_submission_penalty"] = penalty
    state.keep(standing, student)


def _ask(plugin: Any, student: str, score: float, seconds: float) -> float | None:
    try:
        penalty = plugin.late_submission_penalty(student, score, seconds)
        return None if penalty is None else min(max(float(penalty), 0.0), score)
    except Exception as error:
        raise GraderError(
            f"The late penalty plug-in {type(plugin).__name__} fails for {student}: "
            f"{type(error).__name__}: {error}. The results are stored: fix it, and run this again."
        ) from None
