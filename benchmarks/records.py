"""Times what follows grading: an unchanged regrade, the export and the reports.

The class hands in a Canvas download. Only a student with an answer that nobody gave before is
judged; the others' results are put together from those, so that 3,000 students take no longer to
set up than to read. For the same reason the notebooks lack their pictures and practice cases.
"""

import csv
import re
import zipfile
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from benchmarks.classes import REPOSITORY, Answers, answer_sets, copy_course, filled, handout
from benchmarks.timing import Figures, timed
from grader.courses.native.course import NativeCourse
from grader.gradebook.book import Gradebook
from grader.gradebook.database import DEFAULT_PATH
from grader.grading.grade import describe, sandbox_options
from grader.grading.provenance import Software
from grader.grading.taking_in import take_in
from grader.grading.worker import Worker
from grader.results import ProblemResult, Result

ASSIGNMENT = "I.3"
COMMANDS = {
    "Filled gradebook and feedback pages": "grader export I.3 --into canvas.csv -o filled.csv",
    "Feedback pages, class report and similarity": "grader report I.3",
}


def measure(folder: Path, long: bool) -> Figures:
    for size in (300, 3000) if long else (3000,):
        course = copy_course(folder / str(size), NativeCourse(REPOSITORY).select(ASSIGNMENT))
        store_results(course, hand_in(course, size))
        regrade = f"grader grade {ASSIGNMENT} download.zip"
        first, again = (timed(course.root, regrade, cores=2) for _ in range(2))
        if f"{size} not judged again" not in first.printed:
            raise RuntimeError(f"The regrade judged submissions again:\n{first.printed}")
        yield f"`grade` with nothing changed, {size:,} students", f"{again.seconds:.1f} s"
        yield f"`grade` with all its files to write, {size:,}", f"{first.seconds:.1f} s"
        for label, command in COMMANDS.items() if long else ():
            yield f"{label}, {size:,}", f"{timed(course.root, command, cores=2).seconds:.1f} s"


def hand_in(course: NativeCourse, size: int) -> dict[str, Answers]:
    """Writes download.zip and canvas.csv, and returns the answers by Canvas id."""
    template = re.sub(rb"[A-Za-z0-9+/]{1000,}", b"AAAA", handout(course, ASSIGNMENT))
    sets = enumerate(answer_sets(course, size), 100_000)
    answers = {str(id_): cells for id_, (_, cells) in sets}
    with zipfile.ZipFile(
        course.root / "download.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as download:
        for id_, cells in answers.items():
            download.writestr(f"student{id_}_{id_}_9{id_}_I.3.ipynb", filled(template, cells))
    with (course.root / "canvas.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["Student", "ID", "Section", f"Homework {ASSIGNMENT} (55)"])
        table.writerow(["Points Possible", "", "", "100"])
        table.writerows([f"Student, {id_}", id_, "A", ""] for id_ in answers)
    return answers


def store_results(course: NativeCourse, answers: dict[str, Answers]) -> None:
    seen: dict[tuple[str, str], ProblemResult] = {}
    with Gradebook(course.root / DEFAULT_PATH) as book:
        assignment = course.assignment(ASSIGNMENT)
        describe(book, assignment)
        digests = {part.id: part.digest for part in assignment.parts}
        origin = Software(sandbox=True).provenance(book, assignment, digests)
        with closing(Worker(sandbox_options(course, book, sandbox=True))) as worker:
            for student in take_in(book, assignment, [course.root / "download.zip"], "benchmark"):
                submission, cells = book.counted(ASSIGNMENT, student), answers[student]
                assert submission
                # A cell's first line is the student's own, and changes nothing.
                keys = {id_: (id_, cell.partition("\n")[2]) for id_, cell in cells.items()}
                if new := [id_ for id_, key in keys.items() if key not in seen]:
                    judged = worker.judge(assignment, book.job(submission, new)).result.problems
                    seen |= {keys[id_]: judged[id_] for id_ in new}
                problems = {id_: replace(seen[key], code=cells[id_]) for id_, key in keys.items()}
                book.record(submission.id, Result(problems), origin)
