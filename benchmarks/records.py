"""Times what follows grading: an unchanged regrade, the export and the reports.

The class hands in a Canvas download. Only a student with an answer that nobody gave before is
judged; the others' results are put together from those, so that 3,000 students take no longer to
set up than to read.
"""

import csv
import tempfile
import zipfile
from pathlib import Path

from msgspec.structs import replace

from benchmarks.classes import REPOSITORY, Answers, answer_sets, copy_course, filled
from benchmarks.timing import timed
from grader.courses.native.course import NativeCourse
from grader.gradebook.book import Gradebook
from grader.gradebook.database import DEFAULT_PATH
from grader.grading.grade import Order, recipe_for, take_in, working
from grader.grading.provenance import provenance
from grader.results import ProblemResult, Result

ASSIGNMENT = "I.3"
SIZES = (300, 3000)
COMMANDS = {
    "Unchanged regrade of the download": "grade I.3 download.zip",
    "Filled gradebook and feedback pages": "export I.3 --into canvas.csv --output filled.csv",
    "Feedback pages, class report and similarity": "report I.3",
}


def measure() -> dict[str, str]:
    figures = {}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            course = copy_course(Path(folder), NativeCourse(REPOSITORY).select(ASSIGNMENT))
            store_results(course, hand_in(course, size))
            for label, command in COMMANDS.items():
                run = timed(course.root, f"grader {command}", cores=2)
                if command.startswith("grade") and f"{size} not judged again" not in run.printed:
                    raise RuntimeError(f"The regrade judged submissions again:\n{run.printed}")
                about = f"{size:,} students, {len(course.ids)} problems"
                figures[f"{label}: {about}"] = f"{run.seconds:.1f} s"
    return figures


def hand_in(course: NativeCourse, size: int) -> dict[str, Answers]:
    """Writes download.zip and canvas.csv, and returns the answers by Canvas id."""
    timed(course.root, f"grader release {ASSIGNMENT}", cores=2)
    template = (course.root / "release" / f"{ASSIGNMENT}.ipynb").read_bytes()
    sets = enumerate(answer_sets(course, size), 100_000)
    answers = {str(id_): cells for id_, (_, cells) in sets}
    with zipfile.ZipFile(course.root / "download.zip", "w", zipfile.ZIP_DEFLATED) as download:
        for id_, cells in answers.items():
            download.writestr(f"student{id_}_{id_}_9{id_}_I.3.ipynb", filled(template, cells))
    with (course.root / "canvas.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["Student", "ID", "Section", f"Homework {ASSIGNMENT} (55)"])
        table.writerow(["Points Possible", "", "", "100"])
        table.writerows([f"Student, {id_}", id_, "A", ""] for id_ in answers)
    return answers


def store_results(course: NativeCourse, answers: dict[str, Answers]) -> None:
    order = Order(course.root, ASSIGNMENT, [course.root / "download.zip"])
    seen: dict[tuple[str, str], ProblemResult] = {}
    with Gradebook(course.root / DEFAULT_PATH) as book:
        recipe = recipe_for(order, book)
        assignment = recipe.open()
        book.describe(ASSIGNMENT, assignment.title, assignment.parts)
        origin = provenance(assignment, course.settings, order.sandbox)
        with working(recipe, assignment) as judge:
            for student in take_in(order, assignment, course.settings, book, None):
                submission, cells = book.counted(ASSIGNMENT, student), answers[student]
                assert submission
                # A cell's first line is the student's own, and changes nothing.
                keys = {id_: (id_, cell.partition("\n")[2]) for id_, cell in cells.items()}
                if new := [id_ for id_, key in keys.items() if key not in seen]:
                    judged = judge(book.job(submission, new)).problems
                    seen |= {keys[id_]: judged[id_] for id_ in new}
                problems = {id_: replace(seen[key], code=cells[id_]) for id_, key in keys.items()}
                book.record(submission.id, Result(problems), origin)
