"""grader beside nbgrader, on one core, with distinct submissions and nothing cached."""

import os
import shutil
import statistics
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks import floor, nbgrader_format, peer
from benchmarks.classes import FOUR, REPOSITORY, answer_sets, make_class
from benchmarks.timing import Figures, graded_afresh, timed, timed_call
from grader.courses.isolation import authoring_launcher
from grader.courses.native.assignment import NativeAssignment
from grader.courses.native.course import NativeCourse
from grader.notebook.markers import DEFAULT_VARIANT

SAMPLE = 11  # Unless it is to grade the whole class, nbgrader grades this many.
PLOT = """
import matplotlib.pyplot as plt
z = np.linspace(-5, 5, 200)
plt.plot(z, np.tanh(z), label="tanh")
plt.legend()
plt.close()
"""
PANDAS = """
import pandas as pd
table = pd.DataFrame({"unit": np.arange(200) % 5, "z": np.linspace(-5, 5, 200)})
table.groupby("unit").mean()
"""


def measure(folder: Path, whole: bool) -> Iterator[Figures]:
    os.environ["MPLBACKEND"] = "agg"  # For the floor.
    chapters = {name: NativeCourse(REPOSITORY).select(name) for name in ("I.3", "I.4")}
    yield _side_by_side(folder / "four", "Four problems", FOUR, 300, whole, cold=True)
    yield _their_format(folder / "theirs", 100, whole)
    for name, ids in chapters.items():
        yield _side_by_side(folder / name, f"Chapter {name}", ids, 100, False)
    for name, extra in {"a plot": PLOT, "pandas": PANDAS}.items():
        label = f"Four problems and {name}"
        yield _side_by_side(folder / name, label, FOUR, 300, False, extra)
    yield _help(folder)


def _side_by_side(
    folder: Path,
    label: str,
    ids: list[str],
    students: int,
    whole: bool,
    extra: str = "",
    cold: bool = False,
) -> Figures:
    course, name = make_class(folder / "ours", ids, students, extra)
    sets = list(answer_sets(course, students))
    with closing(authoring_launcher(course.root)) as starter:
        assignment = NativeAssignment(course, name)
        keys = [assignment.key(id_, DEFAULT_VARIANT, False, starter) for id_ in ids]
        least = floor.seconds_each(course, keys, [answers for _, answers in sets], extra)
    peer.write_course(folder / "peer", course, keys, sets, extra)
    first, theirs = _nbgrader(folder / "peer", peer.NAME, whole)
    ours = _median(course.root, f"{name} in")
    each = f"{1000 * ours / students:.0f} ms each; the floor is {1000 * least:.0f} ms"
    figures = {f"{label}, {students} submissions": f"{_ratio(ours, theirs, whole)}; {each}"}
    if cold:
        alone = _median(course.root, f"{name} in/{sets[0][0]}.ipynb")
        figures["One notebook, from a cold start"] = _ratio(alone, first, True)
    return figures


def _their_format(root: Path, students: int, whole: bool) -> Figures:
    name = nbgrader_format.make_course(root / "ours", students)
    shutil.copytree(root / "ours", root / "peer")
    _, theirs = _nbgrader(root / "peer", name, whole)
    ours = graded_afresh(root / "ours", name).seconds
    return {f"nbgrader's format, {students} submissions": _ratio(ours, theirs, whole)}


def _nbgrader(root: Path, name: str, whole: bool) -> tuple[float, float]:
    """Seconds for one student, and for the class."""
    students = sorted((root / "submitted").iterdir())
    for left_out in [] if whole else students[SAMPLE:]:
        shutil.rmtree(left_out)
    timed(root, f"nbgrader generate_assignment {name} --force")
    one = f"nbgrader autograde {name} --force --student {students[0].name}"
    first = statistics.median(timed(root, one).seconds for _ in range(3))
    seconds = timed(root, f"nbgrader autograde {name} --force").seconds
    further = (seconds - first) / (SAMPLE - 1)
    return first, seconds if whole else first + further * (len(students) - 1)


def _median(root: Path, arguments: str) -> float:
    return statistics.median(graded_afresh(root, arguments).seconds for _ in range(3))


def _ratio(ours: float, theirs: float, whole: bool) -> str:
    basis = "" if whole else f" (scaled from {SAMPLE})"
    return f"{theirs / ours:.1f} times: {ours:.2f} s against {theirs:.1f} s{basis}"


def _help(folder: Path) -> Figures:
    ours = min(timed(folder, "grader --help").seconds for _ in range(9))
    click = min(
        timed_call(folder, [sys.executable, "-c", "import click"]).seconds for _ in range(9)
    )
    return {"`grader --help`": f"{1000 * ours:.0f} ms; importing click takes {1000 * click:.0f} ms"}
