"""Validates one problem or notebook, and shows its prompts as a student will see them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from grader import files
from grader.courses.native.course import NativeCourse
from grader.courses.native.handout import figure
from grader.courses.native.lesson import prompt
from grader.courses.native.placement import task_in
from grader.courses.native.validate import Validated, findings, remembered
from grader.courses.protocol import Depth
from grader.errors import BrokenProblem
from grader.judge.problem import ProblemFolder
from grader.reports.markdown import render_markdown
from grader.runtime.sandbox.readable import ENGINE
from grader.runtime.session.process import Launcher

_PAGE = """<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="2">
<title>Preview</title><style>{style}</style><main>{body}</main>"""


@dataclass(frozen=True)
class Preview:
    """Of a problem, or of all the problems of an assignment, as they are on disk now."""

    course: NativeCourse
    name: str
    launcher: Launcher

    def text(self) -> str:
        """The prompt of a single problem, in Markdown."""
        problems = list(self._problems())
        return task_in(prompt(problems[0], lambda _, name: name)) if len(problems) == 1 else ""

    def findings(self, depth: Depth) -> Iterator[Validated]:
        """Only what has changed is validated again."""
        for id_ in self.course.select(self.name):
            found = remembered(self.course, id_, depth)
            yield id_, findings(self.course, id_, depth, self.launcher) if found is None else found

    def write_page(self) -> Path:
        """The prompts, typeset and with their figures. The page reloads itself."""

        def drawn(problem: ProblemFolder, name: str) -> str:
            return figure(self.course, problem, name, self.launcher)

        prompts = []
        for problem in self._problems():
            with suppress(BrokenProblem):  # Validation reports it.
                prompts.append(render_markdown(task_in(prompt(problem, drawn))))
        page = self.course.root / "release" / "preview.html"
        style = (ENGINE / "reports" / "style.css").read_text(encoding="utf-8")
        files.write(page, _PAGE.format(style=style, body="".join(prompts)).encode())
        return page

    def _problems(self) -> Iterator[ProblemFolder]:
        for id_ in self.course.select(self.name):
            with suppress(BrokenProblem):
                yield self.course.problem(id_)
