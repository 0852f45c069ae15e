"""Writes grades as JSON, as a table, or into the gradebook that an LMS exported."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from grader import files
from grader.feedback.model import Reader
from grader.feedback.text import findings_text
from grader.gradebook.grades import Grade, Grades, ProblemGrade
from grader.lms.fill import Filled, Score, fill
from grader.lms.tables import write_table
from grader.notes import sentence, sentences
from grader.reports.caveats import caveats
from grader.reports.feedback import graded_problem, student_reader
from grader.results import Part

JSON_FORMAT = 1


@dataclass(frozen=True)
class Exported:
    caveats: list[str]
    filled: Filled | None = None  # Only for an LMS's gradebook.


def export(
    grades: Grades,
    present: Sequence[Part],
    output: Path,
    *,
    into: Path | None = None,
    column: str | None = None,
) -> Exported:
    """Writes a new table or JSON file or, with `into`, a filled-in copy of an LMS's gradebook.

    `present` holds the problems as the course now has them.
    """
    filled = None
    if into:
        filled = _fill_in(grades, into, output, column)
    elif output.suffix.lower() == ".json":
        write_json(output, grades, (grade for grade in grades if grade.submission))
    else:
        write_scores(output, grades, grades)
    return Exported(caveats(grades, present), filled)


def write_json(path: Path, grades: Grades, rows: Iterable[Grade]) -> None:
    name = msgspec.json.encode(grades.assignment)
    reader = student_reader(grades)
    with files.replacing(path) as file:
        file.write(b'{"format":%d,"assignment":%b,"submissions":[' % (JSON_FORMAT, name))
        separator = b"\n"
        for grade in rows:  # One at a time, so that a large class needs no memory.
            file.write(separator + msgspec.json.encode(_entry(grade, reader)))
            separator = b",\n"
        file.write(b"\n]}\n")


def _entry(grade: Grade, reader: Reader) -> dict[str, Any]:
    return {
        "student": grade.student,
        "name": grade.name,
        "score": grade.score,
        "max_score": grade.max_score,
        "late_penalty": grade.late_penalty,
        "error": sentence(grade.error) if grade.error else None,
        "flags": sentences(grade.flags),
        "problems": {id_: _problem(each, reader) for id_, each in grade.problems.items()},
    }


def _problem(each: ProblemGrade, reader: Reader) -> dict[str, Any]:
    feedback = graded_problem(each, reader)
    return {
        "status": each.status,
        "score": each.score,
        "max_score": each.part.max_score,
        "weight": each.weight,
        "feedback": findings_text(feedback),
        "hint": " ".join(feedback.hints) or None,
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


def _fill_in(grades: Grades, into: Path, output: Path, column: str | None) -> Filled:
    scores = [
        Score(grade.student, _name_in_lms(grade), grade.aliases, grade.score, grade.max_score)
        for grade in grades
        if grade.submission
    ]
    return fill(into, output, scores, titles=[grades.assignment, grades.title], column=column)


def _name_in_lms(grade: Grade) -> str:
    """A Moodle team's number may be a student's too, so the roster's name could be wrong."""
    submission = grade.submission
    if submission and submission.lms == "Moodle" and submission.name:
        return submission.name
    return grade.name
