"""Lays an assignment's problems out as the cells of one lesson."""

import ast
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress

from grader.courses.native import placement
from grader.courses.native.course import NativeCourse
from grader.judge.problem import BrokenProblem, ProblemFolder
from grader.judge.rules import rules_of
from grader.notebook import markers
from grader.notebook.outline import Outline
from grader.notebook.source import cells_of, mentions_definition, statements_of
from grader.notebook.write import NewCell
from grader.notebook.written import written_cell
from grader.results import points

FIGURE = re.compile(r"(!\[[^\]]*\])\((figure[\w-]*\.py)\)")

_HOW_TO = """\
**How this works.** Run the set-up cell below, then write each answer under the name that its cell \
gives it. **Your answer is the last definition of its name before the next problem begins.** \
`grader.check(...)` tries it at once, and your grade may come from further checks of the same \
kind. You may add cells. When you are done, save this file and hand it in.

Lists, tuples and arrays are interchangeable, but shapes must agree. Whole numbers and truth \
values must be exact, and other numbers right to about eight digits, unless the problem says \
otherwise."""
_ON_FORMULAS = 'A formula is a SymPy expression, or text such as `"2z^2 + e^-z"`.'

Figures = Callable[[ProblemFolder, str], str]  # From a figure's file to its address.


def lesson(
    course: NativeCourse,
    assignment: str,
    variant: str,
    answers: str,
    setup: str,
    figures: Figures,
    problems: Iterable[ProblemFolder] | None = None,
) -> list[NewCell]:
    """`answers` is the file that fills the answer cells: the stub or the solution."""
    opening, closing = course.framing(assignment)
    hidden = {"cellView": "form", "jupyter": {"source_hidden": True}}
    problems = list(
        map(course.problem, course.select(assignment)) if problems is None else problems
    )
    opening += f"\n\n{_HOW_TO}"
    if any("formula" in problem.kinds.values() for problem in problems):
        opening += f" {_ON_FORMULAS}"
    cells = [
        NewCell("opening", "markdown", opening),
        NewCell("setup", "code", f"# @title Set-up: run this cell first\n{setup}", hidden),
        NewCell("prelude", "code", course.prelude),
    ]
    for problem in problems:
        given = problem.given(course.settings.seed, variant)
        cells += _problem_cells(problem, given, answers, figures)
    summary = "## Your results\n\nSave the notebook, and run this cell to try every problem."
    cells += _numbered("closing", placement.split_code_cells(f"{closing}\n\n{summary}"))
    cells.append(NewCell("summary", "code", markers.self_check(None)))
    return [cell for cell in cells if cell.source]


def outline(course: NativeCourse, assignment: str, problems: Collection[ProblemFolder]) -> Outline:
    """Of the handout with these problems. One that cannot be laid out gives only its names."""
    drawable = []
    for problem in problems:
        with suppress(BrokenProblem):
            problem.given(course.settings.seed, markers.DEFAULT_VARIANT)
            drawable.append(problem)
    cells = lesson(
        course, assignment, markers.DEFAULT_VARIANT, "stub.py", "", lambda *_: "", drawable
    )
    written = [name for problem in problems for name in _in_words(problem)]
    return Outline.of({problem.id: problem.kinds for problem in problems}, written, cells)


def prompt(problem: ProblemFolder, figures: Figures) -> str:
    """With its heading and its rules. The comments of `placement` are still in it."""
    text = FIGURE.sub(lambda m: f"{m[1]}({figures(problem, m[2])})", problem.text("prompt.md"))
    lead_in, _, task = text.rpartition(placement.HEADING_GOES_HERE)
    unit = "point" if problem.max_score == 1 else "points"
    worth = f"{points(problem.max_score)} {unit}"
    about = ", ".join(filter(None, [problem.strand[:1].upper() + problem.strand[1:], worth]))
    opening, *rest = task.partition(placement.CODE_GOES_HERE)
    rules = " ".join(rules_of(problem.checks, problem.needs))
    parts = [f"## {problem.id} {problem.title}", f"*{about}*", opening.strip()]
    if rules:
        parts.append(f"<small>{rules}</small>")
    below_heading = "\n\n".join(filter(None, [*parts, "".join(rest).strip()]))
    return f"{lead_in}{placement.HEADING_GOES_HERE}\n{below_heading}" if lead_in else below_heading


def _problem_cells(
    problem: ProblemFolder, given: str, answers: str, figures: Figures
) -> Iterator[NewCell]:
    source, written = _with_written_cells(problem, answers)
    numbers = ""
    if placement.NUMBERS_GO_HERE in problem.text("prompt.md"):
        numbers = given.removesuffix(problem.text("given.py").strip())
        given = given.removeprefix(numbers)
    code = [
        *_numbered(f"{problem.id}-given", (("code", cell) for cell in cells_of(given))),
        *_numbered(f"{problem.id}-answer", (("code", c) for c in cells_of(source))),
    ]
    sections = prompt(problem, figures).split(placement.HEADING_GOES_HERE)
    texts = 0
    for kind, text in (part for section in sections for part in placement.split_prompt(section)):
        if kind == "text" and text:
            for cell_kind, source in placement.split_code_cells(text):
                texts += 1
                yield NewCell(_id(f"{problem.id}-prompt", texts), cell_kind, source)
        elif kind == "code" and code:
            yield code.pop(0)
        elif kind == "numbers":
            yield NewCell(f"{problem.id}-numbers", "code", numbers.strip())
        elif kind == "answer" and text in written:
            yield written.pop(text)
    yield from code
    yield from written.values()
    yield NewCell(f"{problem.id}-check", "code", markers.self_check(problem.id))
    if "explore.py" in problem.files:
        picture = markers.explore_cell(problem.text("explore.py"))
        yield NewCell(f"{problem.id}-explore", "code", picture)


def _in_words(problem: ProblemFolder) -> list[str]:
    return [check.answers[0] for check in problem.checks if check.is_in_words]


def _with_written_cells(problem: ProblemFolder, file: str) -> tuple[str, dict[str, NewCell]]:
    """The file's code, and a Markdown cell for each written answer that the stub leaves out."""
    source, stub = problem.text(file), problem.text("stub.py")
    names = [name for name in _in_words(problem) if not mentions_definition(stub, name)]
    cells = {name: written_cell(problem.id, name) for name in names}
    lines = source.split("\n")
    for statement in reversed(statements_of(source)) if names else ():
        match statement.node:
            case ast.Assign([ast.Name(name)], ast.Constant(str(text))) if name in cells:
                cells[name] = written_cell(problem.id, name, text.strip())
                del lines[statement.lines.start - 1 : statement.lines[-1]]
    return "\n".join(lines), cells


def _numbered(name: str, cells: Iterable[tuple[str, str]]) -> list[NewCell]:
    return [NewCell(_id(name, n), kind, source) for n, (kind, source) in enumerate(cells, 1)]


def _id(name: str, number: int) -> str:
    return name if number == 1 else f"{name}{number}"
