"""Writes an assignment's pages beside the gradebook, where git does not see them."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from grader import files
from grader.gradebook.grades import Grades
from grader.lms.feedback import pack_feedback
from grader.reports.classwide import ClassReport, class_fragment, class_report
from grader.reports.feedback import feedback_fragment, grade_feedback, student_reader
from grader.reports.pages import page
from grader.reports.similar import SimilarityReport, similarity_fragment, similarity_report

_UNSAFE_IN_NAME = re.compile(r"^\.|[^\w .@+-]")
_LONGEST_NAME = 50  # Characters, of up to four bytes each.


@dataclass(frozen=True)
class Feedback:
    folder: Path
    pages: int
    archive: Path
    packed: int  # With 0, there is no archive.


def write_feedback(grades: Grades) -> Feedback:
    """A page for each submission, and a zip of those that an LMS can hand back."""
    folder, archive = _beside(grades, "feedback"), _beside(grades, "feedback.zip")
    names = _file_names(grades.book.students(grades.assignment))
    reader = student_reader(grades)
    # What an earlier run wrote for other students must not be handed out with these.
    for old in {archive, *folder.glob("*.html")} - {folder / name for name in names.values()}:
        old.unlink(missing_ok=True)

    def written() -> Iterator[tuple[str | None, str, bytes]]:
        for student, name in names.items():
            grade = grades.of(student)
            body = feedback_fragment(grade_feedback(grade, grades.title, reader))
            content = page(f"{grades.title}: feedback", body)
            files.write(folder / name, content)
            if grade.submission:
                yield grade.submission.lms, grade.submission.origin, content

    return Feedback(folder, len(names), archive, pack_feedback(archive, written()))


def write_class_report(grades: Grades, *, adoptable: bool) -> tuple[Path, ClassReport]:
    path, report = _beside(grades, "class.html"), class_report(grades)
    body = class_fragment(report, adoptable=adoptable)
    files.write(path, page(f"{grades.title}: class report", body))
    return path, report


def write_similarity(grades: Grades, boilerplate: Iterable[str]) -> tuple[Path, SimilarityReport]:
    path = _beside(grades, "similarity.html")
    report = similarity_report(grades, boilerplate)
    files.write(path, page(f"{grades.title}: similar code", similarity_fragment(report)))
    return path, report


def _beside(grades: Grades, ending: str) -> Path:
    return grades.book.path.with_name(f"{grades.assignment}-{ending}")


def _file_names(students: list[str]) -> dict[str, str]:
    """Each student's id, with a digest where a file system would refuse it or confuse two."""
    names, taken = {}, set()
    for student in students:
        stem = _UNSAFE_IN_NAME.sub("_", student)[:_LONGEST_NAME]
        if stem != student or stem.casefold() in taken:
            stem += f"~{hashlib.sha256(student.encode()).hexdigest()[:10]}"
        taken.add(stem.casefold())
        names[student] = f"{stem}.html"
    return names
