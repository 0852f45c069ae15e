"""Finds the scores that a regrade has moved, and writes them to the log."""

from collections.abc import Collection

from msgspec.structs import replace

from grader.courses.protocol import Assignment
from grader.gradebook import backlog
from grader.gradebook.book import Gradebook
from grader.gradebook.grades import Grade, Grades
from grader.notes.grades import not_graded_yet
from grader.results import points

Moves = dict[str, tuple[float | None, float | None]]  # Each student's old score and new score.


def remember_scores(book: Gradebook, assignment: Assignment) -> None:
    """Call it before anything changes that the scores rest on."""
    if (grades := _as_last_described(book, assignment)) is None:
        return
    scores = {
        total.student: total.score
        for total in grades.totals()
        if total.handed_in and (total.score is not None or _is_graded(grades.of(total.student)))
    }
    backlog.keep_scores(book, assignment.name, scores)


def log_moved_scores(
    book: Gradebook, assignment: Assignment, only: Collection[str] | None = None
) -> Moves:
    """Compares the remembered scores of those who have been graded again with their new ones."""
    if not (earlier := backlog.earlier_scores(book, assignment.name, only)):
        return {}
    moves, grades = {}, assignment.grades(book)
    scores = {total.student: total.score for total in grades.totals()} if only is None else {}
    with book.writing():
        for student, old in earlier.items():
            new, counts = scores.get(student), True
            if new is None:
                grade = grades.of(student)
                if not _is_graded(grade):
                    continue
                new, counts = grade.score, grade.submission is not None
            if backlog.drop_score(book, assignment.name, student) and counts and new != old:
                moves[student] = old, new
                what = f"moved from {points(old)} to {points(new)}"
                book.log("regrade", assignment.name, student, what)
    return moves


def _is_graded(grade: Grade) -> bool:
    return not (grade.error and not_graded_yet.matches(grade.error))


def _as_last_described(book: Gradebook, assignment: Assignment) -> Grades | None:
    if (described := book.described(assignment.name)) is None:
        return None
    rules, known = assignment.rules, {part.id for part in described[1]}
    if known.issuperset([*rules.weights, *rules.dropped]):
        assignment.course.sync(assignment.name, book)  # A mark made elsewhere is no regrade.
        return assignment.grades(book)
    # The rules name a problem that is new.
    weights = {id_: weight for id_, weight in rules.weights.items() if id_ in known}
    dropped = tuple(known.intersection(rules.dropped))
    return Grades(book, assignment.name, replace(rules, weights=weights, dropped=dropped))
