"""Problems are built from files, on disk or in memory, and prepared by running the solution."""

from contextlib import closing

import pytest
from support import make_course, notebook, write_files

from grader.courses import open_course
from grader.judge.problem import BrokenProblem, build_problem
from grader.results import Job
from grader.runtime.session.launch import SandboxOptions, launcher

FILES = {"prompt.md": b"Do it.", "stub.py": b"x = ...", "solution.py": b"x = 1"}


def in_a_notebook(file, line=None):
    return f"week1.ipynb, the cell for {file}, line {line}"


def test_a_problem_is_built_from_memory_with_shared_modules():
    checks = b"from common import WORTH\nproblem = Problem('T', points=WORTH)\nproblem.number('x')"
    problem = build_problem("a.1", FILES | {"checks.py": checks}, {"common.py": b"WORTH = 3"})
    assert (problem.max_score, problem.kinds) == (3, {"x": "number"})


def test_an_error_is_placed_by_the_label():
    with pytest.raises(BrokenProblem, match=r"week1\.ipynb, the cell for checks\.py, line 2: Zero"):
        build_problem("a.1", FILES | {"checks.py": b"a = 1\n1 / 0"}, {}, in_a_notebook)


def test_a_raised_time_limit_holds_for_the_solution_too(tmp_path):
    slow = "import time\nstart = time.process_time()\nwhile time.process_time() < start + 0.4: pass"
    checks = "problem = Problem('T')\nproblem.number('x')"
    course = make_course(tmp_path, [], "[limits]\ncpu_seconds = 0.1")
    files = FILES | {"solution.py": f"{slow}\nx = 1", "checks.py": checks}
    write_files(course / "problems/a.1", files)
    job = Job("ann", "ann.ipynb", notebook("x = 1"), {}, ("a.1",))
    with closing(launcher(SandboxOptions(True))) as starter:
        usual, raised = (
            open_course(course)
            .assignment("a", time_limit=limit)
            .grade(job, starter)
            .problems["a.1"]
            for limit in (None, 20)
        )
    assert "--time-limit" in usual.fault and raised.score == 1
