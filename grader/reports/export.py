"""Writes grades as JSON, as a table, or into the gradebook that an LMS exported."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.gradebook.grades import Grade, Grades
from grader.lms.fill import Filled, Score, fill, is_filled_copy
from grader.reports.caveats import caveats
from grader.reports.scores import holds_our_scores, outputs_of, write_json, write_scores
from grader.results import Part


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
    filled, outputs = None, outputs_of(grades.book, into)
    recognise = functools.partial(is_filled_copy, into) if into else holds_our_scores
    with outputs.guarding(output, recognise):
        if into:
            filled = _fill_in(grades, into, output, column)
        elif output.suffix.lower() == ".json":
            write_json(output, grades, grades)
        else:
            write_scores(output, grades, grades)
    return Exported([*caveats(grades, present), *outputs.notices()], filled)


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
