"""An author's files as the notebook cells that they stand for."""

import ast
from collections.abc import Callable
from typing import NamedTuple

from grader.judge.problem import ProblemFolder
from grader.notebook.source import cells_of, lines_of, names_in, parse_cell


class AuthorCell(NamedTuple):
    source: str
    label: Callable[[int | None], str]  # From a line of the cell to its place in the author's file.
    has_gaps: bool = False  # Then it may well raise.


def cells_of_file(
    text: str, label: Callable[[int | None], str], has_gaps: bool = False
) -> list[AuthorCell]:
    cells, start = [], 0
    for source in cells_of(text):
        start = text.index(source, start)

        def place(line: int | None, lines_above: int = text.count("\n", 0, start)) -> str:
            return label(line + lines_above if line else None)

        cells.append(AuthorCell(source, place, has_gaps))
        start += len(source)
    return cells


def without_repeats(problem: ProblemFolder, answer: str) -> str:
    """The solution, as it runs above a right or a wrong answer.

    A step such as `df = df.dropna()` or `prices *= 2` that the answer takes in its own way is
    blanked, so that the answer starts from the given data and not from the solution's.
    """
    solution, tree = problem.text("solution.py"), parse_cell(answer)
    if tree is None or not problem.names_above:
        return solution
    does = names_in(tree)
    redone = (does.bound | does.changed) & problem.names_above
    if not redone:
        return solution
    lines = solution.split("\n")
    for node in problem.tree("solution.py").body:
        names = names_in(node)
        is_import = isinstance(node, ast.Import | ast.ImportFrom)
        if (names.bound | names.changed) & redone and not is_import:
            for number in lines_of(node):
                lines[number - 1] = ""
    return "\n".join(lines)
