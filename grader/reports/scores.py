"""Grades as JSON or as a table, and the copies that lie beside the gradebook."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from grader import files
from grader.feedback.model import Reader
from grader.feedback.text import findings_text
from grader.files import Outputs, WouldOverwrite
from grader.gradebook.book import Gradebook
from grader.gradebook.grades import Grade, Grades, ProblemGrade
from grader.gradebook.term import Term, TermGrade
from grader.lms.tables import Cell, ends_with_columns, write_table
from grader.notes import sentence, sentences
from grader.reports.feedback import graded_problem, student_reader

JSON_START = b'{"format":1,'
_LAST_COLUMNS = ["max_score", "notes"]  # Of the term's table too.


def outputs_of(book: Gradebook, *inputs: Path | None) -> Outputs:
    """The record of what has been written lies beside the gradebook, where git does not see it."""
    return Outputs(book.path.parent, [book.path, *inputs])


def beside(grades: Grades, ending: str) -> Path:
    return grades.book.path.with_name(f"{grades.assignment}{ending}")


def holds_our_scores(path: Path) -> bool:
    """Recognises what `write_json` and `write_scores` make."""
    return files.starts_with(JSON_START)(path) or ends_with_columns(_LAST_COLUMNS, path)


def keep_current(grades: Grades, *, with_json: bool = False) -> list[str]:
    """Writes the whole class to NAME.csv, and to NAME.json if that is there or asked for.

    Returns what to tell. A file that somebody has edited is left, and stops nothing.
    """
    if grades.book.read_only:
        return []
    outputs, told = outputs_of(grades.book), []
    for ending, write in ((".csv", write_scores), (".json", write_json)):
        path = beside(grades, ending)
        if ending == ".json" and not (with_json or path.exists()):
            continue
        try:
            with outputs.guarding(path, holds_our_scores):
                write(path, grades, grades)
        except WouldOverwrite as refusal:
            told.append(f"{refusal} Until then it is out of date.")
    return [*told, *outputs.notices()]


def write_json(path: Path, grades: Grades, rows: Iterable[Grade]) -> None:
    """Those who handed in nothing are left out."""
    name = msgspec.json.encode(grades.assignment)
    reader = student_reader(grades)
    with files.replacing(path) as file:
        file.write(JSON_START + b'"assignment":%b,"submissions":[' % name)
        separator = b"\n"
        for grade in rows:  # One at a time, so that a large class needs no memory.
            if grade.submission:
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

    def cells() -> Iterator[list[Cell]]:
        for grade in rows:
            scores = [grade.problems[id_].score if id_ in grade.problems else None for id_ in ids]
            notes = sentences([grade.error] if grade.error else [])
            if grade.to_review:
                notes.append(f"to mark by hand: {', '.join(grade.to_review)}")
            notes += sentences(grade.flags)
            penalty = None if grade.score is None else grade.late_penalty
            totals = [penalty, grade.score, grade.max_score]
            yield [grade.student, grade.name, *scores, *totals, "; ".join(notes)]

    write_table(path, ["student", "name", *ids, "late_penalty", "score", *_LAST_COLUMNS], cells())


def write_term(path: Path, term: Term) -> None:
    """JSON, CSV or XLSX, by the file's ending. An assignment's score is before its weight."""
    names = [grades.assignment for grades in term.assignments]

    def scores(grade: TermGrade) -> list[float | None]:
        return [grade.totals[name].score if name in grade.totals else None for name in names]

    if path.suffix.lower() != ".json":
        header = ["student", "name", *names, "total", "percent", *_LAST_COLUMNS]
        rows = (
            [g.student, g.name, *scores(g), g.score, g.percent, g.max_score, "; ".join(_notes(g))]
            for g in term.everybody()
        )
        write_table(path, header, rows)
        return
    students = [
        {
            "student": grade.student,
            "name": grade.name,
            "assignments": dict(zip(names, scores(grade), strict=True)),
            "total": grade.score,
            "percent": grade.percent,
            "max_score": grade.max_score,
            "notes": list(_notes(grade)),
        }
        for grade in term.everybody()
    ]
    files.write(path, JSON_START + b'"students":%b}\n' % msgspec.json.encode(students))


def _notes(grade: TermGrade) -> Iterator[str]:
    if grade.unscored:
        yield f"no score: {', '.join(grade.unscored)}"
    if grade.waiting:
        yield f"to mark by hand: {', '.join(grade.waiting)}"
    if grade.dropped:
        yield f"dropped: {', '.join(grade.dropped)}"
