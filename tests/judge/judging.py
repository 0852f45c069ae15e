"""Judges answers to problems that are written out in a test, in real student processes."""

from contextlib import closing

from support import make_course, notebook, write_files

from grader.courses import open_course
from grader.feedback.model import Reader, problem_feedback
from grader.feedback.text import problem_text
from grader.results import Job
from grader.runtime.session.launch import SandboxOptions, launcher

BLANK = ":\n    raise NotImplementedError"


def problem(checks, solution, stub=None, **files):
    """`checks` follows the line that makes the problem. Other files are named without `.py`."""
    named = {f"{name.replace('__', '/')}.py": text for name, text in files.items()}
    return named | {
        "prompt.md": "Do it.",
        "checks.py": f"problem = Problem('T')\n{checks}",
        "solution.py": solution,
        "stub.py": "raise NotImplementedError" if stub is None else stub,
    }


class Judge:
    """A course of these problems, each of which is also an assignment."""

    def __init__(self, root, problems):
        self.root = make_course(root, [], "[limits]\ncpu_seconds = 20")
        write_files(root / "problems", {"prelude.py": "import numpy as np"})
        for name, files in problems.items():
            write_files(root / "problems" / name, files)
        self.course = open_course(root)
        self.launcher = launcher(SandboxOptions(True))
        self._assignments = {}

    def assignment(self, name):
        if name not in self._assignments:
            self._assignments[name] = self.course.assignment(name)
        return self._assignments[name]

    def results(self, name, *cells, practice=False, parts=None):
        assignment = self.assignment(name)
        given = [each.text("given.py") for each in assignment.problems.values()]
        content = notebook("import numpy as np", *filter(None, given), *cells)
        job = Job("ann", "ann.ipynb", content, {}, tuple(parts or assignment.ids), practice)
        return assignment.grade(job, self.launcher).problems

    def result(self, name, *cells, practice=False):
        result = self.results(name, *cells, practice=practice)[name]
        assert not result.fault, result.fault
        return result

    def fault(self, name):
        return self.results(name)[name].fault

    def close(self):
        self.launcher.close()


def judging(tmp_path_factory, problems):
    with closing(Judge(tmp_path_factory.mktemp("course"), problems)) as judge:
        yield judge


def told(result, reader=Reader.SELF_CHECK):
    return problem_text(problem_feedback("p", result, reader))
