"""Lays an assignment's problems out as the cells of one lesson."""

import re
from collections.abc import Callable, Iterator

from grader.courses.native.course import NativeCourse
from grader.judge.problem import ProblemFolder, decode
from grader.judge.rules import rules_of
from grader.notebook import markers
from grader.notebook.write import NewCell
from grader.results import points

FIGURE = re.compile(r"(!\[[^\]]*\])\((figure[\w-]*\.py)\)")
PROBLEMS_GO_HERE = "<!-- problems -->"

_HOW_TO = """\
**How this works.** Run the two cells below, then write each answer under the name that its cell \
gives it. `grader.check(...)` tries it on practice cases at once; your grade comes from other \
cases of the same kind. Lists, tuples and arrays are interchangeable, but shapes must agree. \
Whole numbers and truth values must be exact, and other numbers right to a relative error of 1e-8, \
unless the problem says otherwise. A \
formula is a SymPy expression, or text such as `"2z^2 + e^-z"`. Printing costs nothing, and you \
may add cells. Hand in this file."""

Figures = Callable[[ProblemFolder, str], str]  # From a figure's file to its address.


def lesson(
    course: NativeCourse, assignment: str, variant: str, answers: str, setup: str, figures: Figures
) -> list[NewCell]:
    """`answers` is the file that fills the answer cells: the stub or the solution."""
    opening, closing = framing(course, assignment)
    hidden = {"cellView": "form", "jupyter": {"source_hidden": True}}
    cells = [
        NewCell("opening", "markdown", f"{opening}\n\n{_HOW_TO}"),
        NewCell("setup", "code", f"# @title Set-up: run this cell first\n{setup}", hidden),
        NewCell("prelude", "code", course.prelude),
    ]
    for problem in map(course.problem, course.select(assignment)):
        given = problem.given(course.settings.seed, variant)
        cells += _problem_cells(problem, given, answers, figures)
    summary = "## Your results\n\nThis cell tries every problem on its practice cases."
    cells.append(NewCell("closing", "markdown", f"{closing}\n\n{summary}".strip()))
    return [*cells, NewCell("summary", "code", markers.self_check(None))]


def framing(course: NativeCourse, assignment: str) -> tuple[str, str]:
    path = course.folder / f"{assignment}.md"
    title = f"# {course.settings.rules(assignment).title or assignment}"
    text = decode(path.read_bytes()) if path.exists() else title
    opening, _, closing = text.partition(PROBLEMS_GO_HERE)
    return opening.strip(), closing.strip()


def prompt(problem: ProblemFolder, figures: Figures) -> str:
    text = FIGURE.sub(lambda m: f"{m[1]}({figures(problem, m[2])})", problem.text("prompt.md"))
    worth = f"{points(problem.max_score)} point{'s' * (problem.max_score != 1)}"
    heading = f"## {problem.id} {problem.title}\n\n*{problem.strand.capitalize()}, {worth}*"
    parts = [heading, text.strip()]
    if rules := rules_of(problem.checks):
        parts.append(f"<small>{' '.join(rules)}</small>")
    return "\n\n".join(filter(None, parts))


def _problem_cells(
    problem: ProblemFolder, given: str, answers: str, figures: Figures
) -> Iterator[NewCell]:
    yield NewCell(f"{problem.id}-prompt", "markdown", prompt(problem, figures))
    if given:
        yield NewCell(f"{problem.id}-given", "code", given)
    yield NewCell(f"{problem.id}-answer", "code", problem.text(answers).strip())
    yield NewCell(f"{problem.id}-check", "code", markers.self_check(problem.id))
    if "explore.py" in problem.files:
        picture = markers.explore_cell(problem.text("explore.py"))
        yield NewCell(f"{problem.id}-explore", "code", picture)
