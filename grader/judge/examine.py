"""Runs a notebook's cells from top to bottom, and judges each problem at its own place."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from grader.judge.history import CellHistory
from grader.judge.positions import Layout
from grader.judge.readings import Readings
from grader.judge.suite import Suite
from grader.limits import Limits
from grader.notebook import markers
from grader.notebook.outline import Outline
from grader.notebook.read import Cell
from grader.notes import Note
from grader.results import ProblemResult
from grader.runtime.session.session import Session
from grader.runtime.wire.messages import Kind


def examine(
    cells: Sequence[Cell],
    suites: Sequence[Suite],
    outline: Outline,
    session: Session,
    limits_of: Callable[[str], Limits],
) -> tuple[dict[str, ProblemResult], list[Note]]:
    """The result of each problem, and notes on the notebook as a whole."""
    layout = Layout(cells or [Cell(1, "raw", "")], outline)
    problems = [Readings(suite, layout) for suite in suites]
    due: dict[int, list[Readings]] = defaultdict(list)
    for problem in problems:
        for position in problem.positions.every:
            due[position].append(problem)
    history = CellHistory(outline)
    history.needed = {answer for suite in suites for answer in suite.needs}
    for position, cell in enumerate(layout.cells):
        if cell.kind == "code" and not markers.only_shows(cell.source):
            history.add(cell, session.run(cell.source, cell.number, limits_of(cell.source)))
        for problem in due[position]:
            problem.take(position, session, history)
    return {problem.suite.id: problem.result() for problem in problems}, history.notes


def answer_kinds(problems: Iterable[Mapping[str, Kind]]) -> dict[str, Kind]:
    """What a session watches for. A name that is asked for as two kinds may be anything."""
    kinds: dict[str, Kind] = {}
    for problem in problems:
        for name, kind in problem.items():
            kinds[name] = kind if kinds.get(name, kind) == kind else "any"
    return kinds
