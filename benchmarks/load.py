"""Grades one class on an idle machine and on a crowded one, and compares the grades."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.classes import FOUR, REPOSITORY, make_class
from benchmarks.timing import graded_afresh

BUSY_PER_CORE = 15
# Each ends by itself, should this process be killed.
_BUSY = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: sum(range(10**5))"


def measure(folder: Path, long: bool) -> Iterator[tuple[str, str]]:
    """In full it is a class of 30 on all of I.3, whose checks have callbacks, on two cores."""
    chapter = sorted(path.name for path in (REPOSITORY / "problems").glob("I.3.X*"))
    problems, students, cores = (chapter, 30, 2) if long else (FOUR[1:2], 6, 1)
    _, name = make_class(folder, problems, students)
    arguments = f"{name} in --jobs {cores} --json out.json"

    def grades() -> tuple[float, dict[str, object]]:
        (folder / "out.json").unlink(missing_ok=True)
        seconds = graded_afresh(folder, arguments, cores).seconds
        entries = json.loads((folder / "out.json").read_text())["submissions"]
        return seconds, {e["student"]: (e["problems"], e["flags"]) for e in entries}

    idle_seconds, idle = grades()
    with _crowded(cores):
        crowded_seconds, under_load = grades()
    same = sum(under_load[student] == idle[student] for student in idle)
    yield (
        f"{students} students, idle and beside {BUSY_PER_CORE * cores} busy processes",
        f"{same} have the same results; {idle_seconds:.1f} s and {crowded_seconds:.0f} s",
    )
    if same != students:
        raise AssertionError(f"Load changed the results of {students - same} students.")


@contextmanager
def _crowded(cores: int) -> Iterator[None]:
    """Each has a session of its own, or the kernel may give them one share between them."""
    crowd = []
    try:
        for _ in range(BUSY_PER_CORE * cores):
            crowd.append(subprocess.Popen([sys.executable, "-Sc", _BUSY], start_new_session=True))
            # These are the cores on which the timed commands run.
            os.sched_setaffinity(crowd[-1].pid, sorted(os.sched_getaffinity(0))[-cores:])
        yield
    finally:
        for process in crowd:
            process.kill()
            process.wait()
