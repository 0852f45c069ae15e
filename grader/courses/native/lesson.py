"""Lays an assignment's problems out as the cells of one lesson."""

import re
from collections.abc import Callable, Iterable, Iterator

from grader.courses.native import placement
from grader.courses.native.course import NativeCourse
from grader.judge.problem import ProblemFolder
from grader.judge.rules import rules_of
from grader.notebook import markers
from grader.notebook.source import cells_of
from grader.notebook.write import NewCell
from grader.results import points

FIGURE = re.compile(r"(!\[[^\]]*\])\((figure[\w-]*\.py)\)")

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
    opening, closing = course.framing(assignment)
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
    cells += _numbered("closing", placement.split_framing(f"{closing}\n\n{summary}"))
    cells.append(NewCell("summary", "code", markers.self_check(None)))
    return [cell for cell in cells if cell.source]


def prompt(problem: ProblemFolder, figures: Figures) -> str:
    """With its heading and its rules. The comments of `placement` are still in it."""
    text = FIGURE.sub(lambda m: f"{m[1]}({figures(problem, m[2])})", problem.text("prompt.md"))
    lead_in, _, task = text.rpartition(placement.HEADING_GOES_HERE)
    unit = "point" if problem.max_score == 1 else "points"
    worth = f"{points(problem.max_score)} {unit}"
    about = ", ".join(filter(None, [problem.strand[:1].upper() + problem.strand[1:], worth]))
    opening, *rest = task.partition(placement.CODE_GOES_HERE)
    rules = " ".join(rules_of(problem.checks))
    parts = [f"## {problem.id} {problem.title}", f"*{about}*", opening.strip()]
    if rules:
        parts.append(f"<small>{rules}</small>")
    below_heading = "\n\n".join(filter(None, [*parts, "".join(rest).strip()]))
    return f"{lead_in}{placement.HEADING_GOES_HERE}\n{below_heading}" if lead_in else below_heading


def _problem_cells(
    problem: ProblemFolder, given: str, answers: str, figures: Figures
) -> Iterator[NewCell]:
    code = [
        *_numbered(f"{problem.id}-given", (("code", cell) for cell in cells_of(given))),
        *_numbered(f"{problem.id}-answer", (("code", c) for c in cells_of(problem.text(answers)))),
    ]
    sections = prompt(problem, figures).split(placement.HEADING_GOES_HERE)
    texts = 0
    for kind, text in (part for section in sections for part in placement.split_prompt(section)):
        if kind == "text" and text:
            texts += 1
            yield NewCell(_id(f"{problem.id}-prompt", texts), "markdown", text)
        elif kind == "code" and code:
            yield code.pop(0)
    yield from code
    yield NewCell(f"{problem.id}-check", "code", markers.self_check(problem.id))
    if "explore.py" in problem.files:
        picture = markers.explore_cell(problem.text("explore.py"))
        yield NewCell(f"{problem.id}-explore", "code", picture)


def _numbered(name: str, cells: Iterable[tuple[str, str]]) -> list[NewCell]:
    return [NewCell(_id(name, n), kind, source) for n, (kind, source) in enumerate(cells, 1)]


def _id(name: str, number: int) -> str:
    return name if number == 1 else f"{name}{number}"
