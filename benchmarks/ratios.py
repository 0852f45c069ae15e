"""grader beside nbgrader, on one core, with distinct submissions and nothing cached.

nbgrader grades one student and then ten. Its time for a class is the first, and the difference
for each further notebook. It slows down as a class grows, so this is its best case.
"""

import json
import shutil
import statistics
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from benchmarks import floor, nbgrader_format, peer
from benchmarks.classes import FOUR, REPOSITORY, answer_sets, make_class
from benchmarks.timing import Figures, graded_afresh, timed, timed_call
from grader.courses.isolation import authoring_launcher
from grader.courses.native.assignment import NativeAssignment
from grader.courses.native.course import NativeCourse
from grader.judge.suite import Suite
from grader.notebook.markers import DEFAULT_VARIANT

SAMPLE = 10
SHORT_SAMPLE = 4  # For the slowest notebooks, unless the run is a long one.
COOKBOOK = REPOSITORY / "examples" / "cookbook"
PLOTS = """
import matplotlib.pyplot as plt
plt.plot(data[:, 0], data[:, 1] ** {power}, label="power {power}")
plt.legend()
plt.show()
"""


@dataclass(frozen=True)
class Rate:
    first: float  # Seconds for one notebook, from a cold start.
    further: float

    def seconds(self, students: int) -> float:
        return self.first + self.further * (students - 1)


def four_problems(folder: Path, long: bool) -> Figures:
    course, name = make_class(folder / "ours", FOUR, 300)
    theirs = _peer(folder / "peer", course, name)
    ours = _median(course.root, f"{name} in", 3)
    each = f"{1000 * ours / 300:.0f} ms each; the floor is {_floor(course, name, 100):.0f} ms"
    yield "300 submissions of four problems", f"{_ratio(ours, theirs.seconds(300))}; {each}"
    alone = _median(course.root, f"{name} in/s00000.ipynb", 5)
    yield "One notebook, from a cold start", _ratio(alone, theirs.first)
    ours = min(timed(folder, "grader --help").seconds for _ in range(5))
    bare = min(timed_call(folder, [sys.executable, "-c", "import click"]).seconds for _ in range(5))
    yield "`grader --help`", f"{1000 * ours:.0f} ms; importing click takes {1000 * bare:.0f} ms"


def their_format(folder: Path, long: bool) -> Figures:
    name = nbgrader_format.make_course(folder / "plain", 100)
    theirs = _nbgrader(folder / "plain", folder / "plain-peer", name)
    ours = _median(folder / "plain", name, 3 if long else 1)
    yield "100 in nbgrader's format, start-up included", _ratio(ours, theirs.seconds(100))

    plots = [PLOTS.format(power=power) for power in range(1, 5)]
    name = nbgrader_format.make_course(folder / "plots", 30, plots)
    theirs = _nbgrader(
        folder / "plots", folder / "plots-peer", name, SAMPLE if long else SHORT_SAMPLE
    )
    ours = _further(folder / "plots", name)
    yield "A notebook with four plots, each further one", _ratio(ours, theirs.further)


def chapters(folder: Path, long: bool) -> Figures:
    students = 100 if long else 30
    for chapter in ("I.3", "I.4"):
        course, name = make_class(
            folder / chapter, NativeCourse(REPOSITORY).select(chapter), students
        )
        yield f"Chapter {chapter}, each further notebook", _beside_floor(course, name, students)[1]


def cookbook(folder: Path, long: bool) -> Figures:
    source = NativeCourse(COOKBOOK)
    # Polars starts threads, after which answers are kept apart by replaying and not by forking.
    only_pandas = [
        i for i in source.select("data") if "polars" not in source.problem(i).text("given.py")
    ]
    for title, library, ids, students in [
        ("data assignment", "polars", source.select("data"), 25),
        ("data assignment without its Polars problem", "pandas", only_pandas, 50),
        ("PyTorch assignment", "torch", source.select("nets"), 200),
    ]:
        if find_spec(library) is None:
            yield f"The cookbook's {title}", f"skipped: {library} is not installed"
            continue
        course, name = make_class(folder / library, ids, students, source=COOKBOOK)
        theirs = _peer(folder / f"{library}-peer", course, name, SAMPLE if long else SHORT_SAMPLE)
        ours, beside_floor = _beside_floor(course, name, students)
        label = f"The cookbook's {title}, each further notebook"
        yield label, f"{_ratio(ours, theirs.further)}; {beside_floor}"


def public(folder: Path, sources: Path) -> Figures:
    """Each student hands in the instructor's own solution, with a comment of their own."""
    ratios = []
    for source in sorted(path for path in sources.iterdir() if path.is_dir()):
        root = folder / source.name
        shutil.copytree(source, root / "source" / "ps1")
        (root / "nbgrader_config.py").write_text('c.CourseDirectory.course_id = "benchmark"\n')
        for number in range(40):
            own = shutil.copytree(source, root / "submitted" / f"s{number:05}" / "ps1")
            for path in own.glob("*.ipynb"):
                path.write_text(_with_comment(path.read_text(), f"# Student {number}\n"))
        try:
            theirs = _nbgrader(root, folder / f"{source.name}-peer", "ps1").further
            ours = _further(root, "ps1")
        except subprocess.SubprocessError:
            yield source.name, "left out: one of the two could not grade it"
            continue
        ratios.append(theirs / ours)
        yield f"{source.name}, each further notebook", _ratio(ours, theirs)
    if ratios:
        yield f"Median of {len(ratios)}", f"{statistics.median(ratios):.0f} times"


def _with_comment(text: str, comment: str) -> str:
    notebook = json.loads(text)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code" and cell["metadata"].get("nbgrader", {}).get("solution"):
            cell["source"] = "".join(cell["source"]) + "\n" + comment
    return json.dumps(notebook)


def _suites(course: NativeCourse, name: str) -> list[Suite]:
    with closing(authoring_launcher(course.root)) as starter:
        assignment = NativeAssignment(course, name)
        suites = [assignment.suite(id_, DEFAULT_VARIANT, False, starter) for id_ in course.ids]
        for suite in suites:
            suite.mistakes()  # While there is a launcher to run the wrong answers.
        return suites


def _floor(course: NativeCourse, name: str, students: int) -> float:
    """In milliseconds."""
    sets = [answers for _, answers in answer_sets(course, students)]
    data = NativeAssignment(course, name).data
    return 1000 * floor.seconds_each(course, _suites(course, name), data, sets)


def _beside_floor(course: NativeCourse, name: str, students: int) -> tuple[float, str]:
    """Our seconds for each notebook after the first ten, by which most hints have been made."""
    first_ten = " ".join(f"in/s{number:05}.ipynb" for number in range(SAMPLE))
    few, every = (graded_afresh(course.root, f"{name} {paths}") for paths in (first_ten, "in"))
    ours, least = (
        (every.seconds - few.seconds) / (students - SAMPLE),
        _floor(course, name, students),
    )
    return ours, (
        f"{1000 * ours / least:.1f} times the floor: {1000 * ours:.0f} ms against {least:.0f} ms; "
        f"{every.seconds:.1f} s for all {students}"
    )


def _further(root: Path, name: str) -> float:
    """Our seconds for each further notebook of an nbgrader course."""
    students = len(list((root / "submitted").iterdir()))
    one = graded_afresh(root, f"{name} submitted/s00000").seconds
    return (graded_afresh(root, name).seconds - one) / (students - 1)


def _peer(root: Path, course: NativeCourse, name: str, sample: int = SAMPLE) -> Rate:
    peer.write_course(root, course, _suites(course, name), answer_sets(course, sample))
    return _nbgrader(root, root.with_name(f"{root.name}-run"), peer.NAME, sample)


def _nbgrader(course: Path, copy: Path, name: str, sample: int = SAMPLE) -> Rate:
    shutil.copytree(course, copy)
    for left_out in sorted((copy / "submitted").iterdir())[sample:]:
        shutil.rmtree(left_out)
    timed(copy, f"nbgrader generate_assignment {name} --force")
    first = timed(copy, f"nbgrader autograde {name} --force --student s00000").seconds
    every = timed(copy, f"nbgrader autograde {name} --force").seconds
    return Rate(first, (every - first) / (sample - 1))


def _median(root: Path, arguments: str, runs: int) -> float:
    return statistics.median(graded_afresh(root, arguments).seconds for _ in range(runs))


def _ratio(ours: float, theirs: float) -> str:
    return f"{theirs / ours:.1f} times nbgrader: {ours:.3g} s against {theirs:.3g} s"
