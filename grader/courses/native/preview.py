"""Validates one problem, and shows its prompt as a student will see it."""

from dataclasses import dataclass
from pathlib import Path

from grader import files
from grader.courses.native.build import draw_figure
from grader.courses.native.course import NativeCourse
from grader.courses.native.lesson import prompt
from grader.courses.native.validate import Depth, complaints
from grader.errors import WrongCall
from grader.judge.problem import BrokenProblem, ProblemFolder
from grader.reports.markdown import render_markdown
from grader.runtime.sandbox.readable import ENGINE
from grader.runtime.session.process import Launcher

_PAGE = """<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="2">
<title>Preview</title><style>{style}</style><main>{body}</main>"""


@dataclass(frozen=True)
class Preview:
    complaints: list[str]
    text: str = ""  # Markdown.
    page: Path | None = None  # It reloads itself.


def look_over(root: Path, problem_id: str, depth: Depth, launcher: Launcher) -> Preview:
    course = NativeCourse(root)
    if problem_id not in course.ids:
        raise WrongCall(
            f"There is no problem {problem_id}. Make it with `grader new {problem_id}`."
        )
    found = complaints(course, problem_id, depth, launcher)

    def figure(problem: ProblemFolder, name: str) -> str:
        return draw_figure(course, problem, name, launcher)

    try:
        problem = course.problem(problem_id)
        body = render_markdown(prompt(problem, figure))
    except BrokenProblem as error:
        return Preview(list(dict.fromkeys([*found, str(error)])))
    page = root / "release" / "preview.html"
    style = (ENGINE / "reports" / "style.css").read_text(encoding="utf-8")
    files.write(page, _PAGE.format(style=style, body=body).encode())
    return Preview(found, prompt(problem, lambda _, name: name), page)
