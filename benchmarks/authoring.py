"""An author's and a student's commands, on this course and on one of 400 problems."""

import json
import shutil
import statistics
import sys
from pathlib import Path

from benchmarks.classes import REPOSITORY
from benchmarks.timing import Figures, timed, timed_call
from grader.courses.native import scaffold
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


def measure(folder: Path) -> Figures:
    ours, large = folder / "ours", folder / "large"
    shutil.copytree(REPOSITORY / "problems", ours / "problems")
    scaffold.init(large)
    for number in range(1, 400):
        scaffold.new(NativeCourse(large), f"week{number // 20 + 1}.{number % 20 + 1}")
    figures = {}
    for root, assignment in ((ours, "I.3"), (large, "week1")):
        commands = ["validate --no-mutation", "validate", "build", "build --check"]
        commands += [f"release {assignment}", f"check reference/{assignment}.ipynb"]
        for command in commands:
            seconds = timed(root, f"grader {command}", cores=2).seconds
            figures[f"`{command}`, {len(NativeCourse(root).ids)} problems"] = f"{seconds:.1f} s"
    for notebook in sorted((ours / "reference").iterdir()):
        printed = timed_call(folder, [sys.executable, "-c", _SELF_CHECKS, str(notebook)]).printed
        _, *later = (1000 * seconds for seconds in json.loads(printed.splitlines()[-1]))
        figures[f"A self-check in {notebook.stem}, after the first"] = (
            f"median {statistics.median(later):.0f} ms, longest {max(later):.0f} ms, "
            f"{sum(each > 100 for each in later)} of {len(later)} over 100 ms"
        )
    return figures
