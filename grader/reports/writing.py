"""Writes an assignment's pages beside the gradebook, where git does not see them."""

import hashlib
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from grader.feedback.model import Reader
from grader.files import WouldOverwrite
from grader.gradebook.grades import Grade, Grades
from grader.lms.feedback import pack_feedback
from grader.reports.classwide import ClassReport, class_fragment, class_report
from grader.reports.feedback import grade_feedback, student_reader
from grader.reports.pages import fragment, is_our_page, page
from grader.reports.scores import beside, outputs_of
from grader.reports.similar import SimilarityReport, similarity_fragment, similarity_report

_UNSAFE_IN_NAME = re.compile(r"^\.|[^\w .@+-]")
_LONGEST_NAME = 50  # Characters, of up to four bytes each.


@dataclass(frozen=True)
class Feedback:
    folder: Path
    pages: int
    archive: Path
    packed: int  # With 0, there is no archive.


class Pages:
    """A page that somebody has edited is left as it is, and stops none of the others."""

    def __init__(self, grades: Grades) -> None:
        self._grades = grades
        self._outputs = outputs_of(grades.book)
        self._refusals: list[str] = []

    def notices(self) -> list[str]:
        return [*self._refusals, *self._outputs.notices()]

    def write_feedback(self) -> Feedback:
        """A page for each submission, and a zip of those that an LMS can hand back."""
        grades = self._grades
        folder, archive = beside(grades, "-feedback"), beside(grades, "-feedback.zip")
        names = _file_names(grades.book.students(grades.assignment))
        reader = student_reader(grades)
        # What an earlier run wrote for other students must not be handed out with these.
        for old in set(folder.glob("*.html")) - {folder / name for name in names.values()}:
            self._put(old, None)

        def written() -> Iterator[tuple[str | None, str, bytes]]:
            for student, name in names.items():
                grade = grades.of(student)
                assert grade.submission
                self._put(folder / name, _feedback_page(grade, grades.title, reader))
                if not grade.group:
                    content = (folder / name).read_bytes()
                elif student == grades.book.counts_for(grade.submission.id)[0]:
                    # The LMS gives it to all members, so it must not be one's who is marked apart.
                    shared = grades.of_submission(grade.submission.id) or grade
                    content = _feedback_page(shared, grades.title, reader)
                else:
                    continue
                yield grade.submission.lms, grade.submission.name_in_lms, content

        with self._outputs.guarding(archive, zipfile.is_zipfile):
            if not (packed := pack_feedback(archive, written())):
                archive.unlink(missing_ok=True)
        return Feedback(folder, len(names), archive, packed)

    def write_class_report(self, *, adoptable: bool) -> tuple[Path, ClassReport]:
        report = class_report(self._grades)
        body = class_fragment(report, adoptable=adoptable)
        return self._report("-class.html", "class report", body), report

    def write_similarity(self, boilerplate: Iterable[str]) -> tuple[Path, SimilarityReport]:
        report = similarity_report(self._grades, boilerplate)
        return self._report("-similarity.html", "similar code", similarity_fragment(report)), report

    def _report(self, ending: str, title: str, body: Markup) -> Path:
        path = beside(self._grades, ending)
        self._put(path, page(f"{self._grades.title}: {title}", body))
        return path

    def _put(self, path: Path, content: bytes | None) -> None:
        """With no content, the page is removed."""
        try:
            if content is None:
                with self._outputs.guarding(path, is_our_page):
                    path.unlink()
            else:
                self._outputs.write(path, content, is_our_page)
        except WouldOverwrite as refusal:
            self._refusals.append(str(refusal))


def _feedback_page(grade: Grade, title: str, reader: Reader) -> bytes:
    body = fragment("feedback.html", feedback=grade_feedback(grade, title, reader))
    return page(f"{title}: feedback", body)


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
