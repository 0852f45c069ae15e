"""Writes grades as JSON, as a table, or into the gradebook that an LMS exported."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from grader import files
from grader.gradebook.grades import Grade, Grades, ProblemGrade
from grader.lms.tables import write_table
from grader.notes import sentence, sentences

if TYPE_CHECKING:
    from grader.lms.fill import Filled

JSON_FORMAT = 1


def write_json(path: Path, grades: Grades, rows: Iterable[Grade]) -> None:
    head = {"format": JSON_FORMAT, "assignment": grades.assignment}
    reveal = grades.deadline_passed
    with files.replacing(path) as file:
        file.write(msgspec.json.encode(head)[:-1] + b',"submissions":[')
        for index, grade in enumerate(rows):
            file.write(b",\n"[not index :] + msgspec.json.encode(_entry(grade, reveal)))
        file.write(b"\n]}\n")


def _entry(grade: Grade, reveal: bool) -> dict[str, Any]:
    return {
        "student": grade.student,
        "name": grade.name,
        "score": grade.score,
        "max_score": grade.max_score,
        "late_penalty": grade.late_penalty,
        "error": sentence(grade.error) if grade.error else None,
        "flags": sentences(grade.flags),
        "problems": {id_: _problem(each, reveal) for id_, each in grade.problems.items()},
    }


def _problem(each: ProblemGrade, reveal: bool) -> dict[str, Any]:
    return {
        "status": each.status,
        "score": each.score,
        "max_score": each.part.max_score,
        "weight": each.weight,
        "feedback": each.result.feedback(reveal=reveal) if each.result else "",
        "hint": each.result.hint if each.result else None,
        "comments": each.comments,
    }


def write_scores(path: Path, grades: Grades, rows: Iterable[Grade]) -> None:
    """CSV or XLSX, by the file's ending, with a column for each problem."""
    ids = [part.id for part in grades.parts]

    def cells() -> Iterator[list[str | float | None]]:
        for grade in rows:
            scores = [grade.problems[id_].score if id_ in grade.problems else None for id_ in ids]
            review = [f"to mark by hand: {', '.join(grade.to_review)}"] if grade.to_review else []
            notes = "; ".join(map(str, filter(None, [grade.error, *review, *grade.flags])))
            totals = [grade.late_penalty if grade.score is not None else None, grade.score]
            yield [grade.student, grade.name, *scores, *totals, grade.max_score, notes]

    header = ["student", "name", *ids, "late_penalty", "score", "max_score", "notes"]
    write_table(path, header, cells())


def export(grades: Grades, output: Path) -> None:
    if output.suffix.lower() == ".json":
        write_json(output, grades, (grade for grade in grades if grade.submission))
    else:
        write_scores(output, grades, grades)


def fill_in(grades: Grades, into: Path, output: Path, column: str | None = None) -> "Filled":
    from grader.lms.fill import Score, fill

    scores = [
        Score(grade.student, _name_in_lms(grade), grade.aliases, grade.score, grade.max_score)
        for grade in grades
        if grade.submission
    ]
    return fill(into, output, scores, titles=[grades.assignment, grades.title], column=column)


def _name_in_lms(grade: Grade) -> str:
    """A Moodle team's number may be a student's too, so the roster's name could be wrong."""
    submission = grade.submission
    return (submission.name if submission and submission.lms == "Moodle" else "") or grade.name
