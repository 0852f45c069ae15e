"""Times the term's export and its page, for 12 assignments and 1,000 students.

The results are made up and stored directly, since nothing here depends on how they were judged.
Each submission came from Canvas, and has ten problems, of which one is marked by hand.
"""

import csv
import random
import statistics
from pathlib import Path

from benchmarks.classes import REPOSITORY, copy_course
from benchmarks.site import Server, Visitor
from benchmarks.timing import Figures, timed
from grader.courses import open_course
from grader.courses.native.course import NativeCourse
from grader.gradebook import intake, marks, people, release
from grader.gradebook.book import Gradebook, Provenance
from grader.gradebook.database import DEFAULT_PATH
from grader.grading.grade import describe
from grader.lms.collect import Received
from grader.lms.people import CANVAS
from grader.results import CheckResult, Part, ProblemResult, Result

ASSIGNMENTS = [f"week{number}" for number in range(1, 13)]
IDS = [str(100_000 + number) for number in range(1000)]
COMMANDS = {
    "as CSV": "grader export -o term.csv",
    "as XLSX": "grader export -o term.xlsx",
    "into 12 columns of Canvas' gradebook": "grader export --into canvas.csv -o filled.csv",
}


def measure(folder: Path, long: bool) -> Figures:
    root = make_term(folder)
    about = f"The term of {len(ASSIGNMENTS)} assignments and {len(IDS):,} students"
    for label, command in COMMANDS.items():
        yield f"{about}, {label}", f"{timed(root, command, cores=2).seconds:.1f} s"
    server = Server(root)
    try:
        staff, times = Visitor(server.link), list[float]()
        for _ in range(5):
            staff.ask("/term", times)
        yield f"{about}, its page (median of 5)", f"{statistics.median(times):.2f} s"
    finally:
        server.process.terminate()
        server.process.wait()


def make_term(folder: Path) -> Path:
    problems = NativeCourse(REPOSITORY).select("I.3")[:10]
    root = copy_course(folder, problems).root
    with (root / "problems" / "course.toml").open("a") as settings:
        settings.write('roster = "canvas.csv"\n[term]\ndrop_lowest = 2\n')
        settings.writelines(f'[assignments.{name}]\nproblems = ["I.3"]\n' for name in ASSIGNMENTS)
    with (root / "canvas.csv").open("w", newline="") as file:
        table = csv.writer(file)
        columns = [f"{name} ({number})" for number, name in enumerate(ASSIGNMENTS)]
        table.writerow(["Student", "ID", "Section", *columns])
        table.writerow(["Points Possible", "", "", *["100"] * len(columns)])
        table.writerows([f"Student, No{id_}", id_, "A", *[""] * len(columns)] for id_ in IDS)
    course = open_course(root)
    with Gradebook(root / DEFAULT_PATH) as book, book.writing():
        people.follow_roster(book, root, course.settings)
        for name in ASSIGNMENTS:
            describe(book, assignment := course.assignment(name))
            _store(book, name, list(assignment.parts))
            release.set_released(book, name, True, "benchmark")
    return root


def _store(book: Gradebook, name: str, parts: list[Part]) -> None:
    rng = random.Random(name)
    work = [Received(id_, "", CANVAS, "a.ipynb", f"{name} {id_}".encode()) for id_ in IDS]
    intake.take_in(book, name, work, lambda _: "some", "benchmark")
    origin = Provenance("", "", {part.id: part.digest for part in parts})
    for row in book.rows(name):
        results = {part.id: _result(part, rng.choice([0, part.max_score])) for part in parts}
        book.record(row.submission.id, Result(results), origin)
        marks.set_mark(book, marks.Place(name, row.student, parts[0].id), 1, "Good.", "benchmark")


def _result(part: Part, score: float) -> ProblemResult:
    status = "passed" if score else "failed"
    checks = tuple(
        CheckResult(f"check_{n}", "It is right.", status, score / 3, part.max_score / 3)
        for n in range(3)
    )
    return ProblemResult(part.title, status, score, part.max_score, checks, code="x = 1\n" * 50)
