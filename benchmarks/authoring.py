"""The commands that an author or a student waits for, on two cores."""

import json
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.classes import REPOSITORY, make_class
from benchmarks.timing import Figures, graded_afresh, timed, timed_call
from grader.courses.native.course import NativeCourse

# Runs a notebook's cells in IPython, and reports how long each self-check took.
_SELF_CHECKS = """
import json, sys, time
from IPython import InteractiveShell
shell, seconds = InteractiveShell.instance(), []
for cell in json.load(open(sys.argv[1]))["cells"]:
    source = "".join(cell["source"])
    if cell["cell_type"] == "code" and not source.startswith("@grader.explore"):
        started = time.perf_counter()
        shell.run_cell(source, store_history=True).raise_error()
        seconds += [time.perf_counter() - started] * source.startswith('grader.check("')
print(json.dumps(seconds))
"""


def measure(folder: Path, long: bool) -> Figures:
    root = make_class(folder / "chapter", NativeCourse(REPOSITORY).select("I.3"), 10)[0].root

    def seconds(command: str) -> float:
        return timed(root, f"grader {command}", cores=2).seconds

    yield (
        "The first `release` of chapter I.3, which validates it",
        f"{seconds('release I.3'):.1f} s",
    )
    yield "`release` of an unchanged chapter", f"{seconds('release I.3'):.2f} s"
    times = {}
    for students in (1, 31):
        ids = (f"class{students}-{number}" for number in range(students))
        (root / "roster.csv").write_text("\n".join(["id", *ids]))
        times[students] = seconds("release I.3 --roster roster.csv")
    further = 1000 * (times[31] - times[1]) / 30
    yield "A personal handout of I.3", f"{times[1]:.2f} s, then {further:.0f} ms each"
    yield "`validate --watch`, from a save to its verdict", f"{_watch(root, 'I.3.X11'):.2f} s"
    confined, unconfined = (graded_afresh(root, f"I.3 in {how}") for how in ("", "--no-sandbox"))
    yield (
        "`--no-sandbox`, ten notebooks of I.3",
        f"{unconfined.seconds:.1f} s against {confined.seconds:.1f} s confined",
    )
    if long:
        yield from _whole_courses(folder)


def _watch(root: Path, problem: str) -> float:
    command = [sys.executable, "-u", "-m", "grader", "validate", "--watch", problem]
    solution, seconds = root / "problems" / problem / "solution.py", []
    original = solution.read_text()
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as process:
        try:
            for save in range(4):
                started = time.perf_counter()
                if not any(line.startswith(("ok", "FAIL")) for line in process.stdout):
                    raise subprocess.SubprocessError("validate --watch gave no verdict")
                seconds.append(time.perf_counter() - started)
                any(line.startswith("Watching") for line in process.stdout)
                solution.write_text(f"{original}\n# Save {save}\n")
        finally:
            process.terminate()
            solution.write_text(original)
    return statistics.median(seconds[1:])


def _whole_courses(folder: Path) -> Figures:
    ours, large = folder / "ours", folder / "large"
    shutil.copytree(REPOSITORY / "problems", ours / "problems")
    starter = REPOSITORY / "grader" / "starter" / "problem"
    for number in range(400):
        shutil.copytree(starter, large / "problems" / f"week{number // 20 + 1}.{number % 20 + 1}")
    (large / "problems" / "course.toml").write_text('seed = "benchmark"\n')
    for root, assignment in ((ours, "I.3"), (large, "week1")):
        for command in (
            "validate",
            "build",
            "build --check",
            f"check reference/{assignment}.ipynb",
        ):
            seconds = timed(root, f"grader {command}", cores=2).seconds
            yield f"`{command}`, {len(NativeCourse(root).ids)} problems", f"{seconds:.1f} s"
    for notebook in sorted((ours / "reference").glob("*.ipynb")):
        printed = timed_call(folder, [sys.executable, "-c", _SELF_CHECKS, str(notebook)]).printed
        _, *later = (1000 * seconds for seconds in json.loads(printed.splitlines()[-1]))
        yield (
            f"A self-check in {notebook.stem}, after the first",
            f"median {statistics.median(later):.0f} ms, longest {max(later):.0f} ms",
        )
