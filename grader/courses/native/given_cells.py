"""Finds the cells that a handout gave among a notebook's own, and puts back edited ones.

Cells are compared statement by statement, so comments, spacing and added code make no difference.
"""

import ast
import functools
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from grader.notebook.read import Cell
from grader.notebook.source import Statement, cells_of, names_in, statements_of


@dataclass(frozen=True)
class Edit:
    """A student's statement that stands where a given one stood."""

    cell: int
    edited: Statement
    given: Statement


class GivenCells:
    def __init__(self, cells: Sequence[Cell]) -> None:
        self._cells = cells
        self._text = "\n" + "\n".join(cell.source for cell in cells) + "\n"

    def missing(self, given: str) -> list[Statement]:
        """The statements of the given cells that the notebook does not hold."""
        return [
            statement
            for cell in cells_of(given)
            if f"\n{cell}\n" not in self._text
            for statement in _definitions(cell)
            if _form(statement) not in self._forms(names_in(statement.node).bound)
        ]

    def edits(self, given: str, answers: Collection[str], all_given: Iterable[str]) -> list[Edit]:
        """For each missing statement, the first of the student's that defines the same names."""
        if not (missing := self.missing(given)):
            return []
        ours = {_form(s) for text in all_given for c in cells_of(text) for s in _definitions(c)}
        edits = []
        for statement in missing:
            names = set.union(*_effects(statement))
            for cell, own in self._defining(names) if names and names.isdisjoint(answers) else ():
                if _effects(own) == _effects(statement) and _form(own) not in ours:
                    edits.append(Edit(cell.number, own, statement))
                    break
        return edits

    def restored(self, edits: Iterable[Edit]) -> list[Cell]:
        cells = {cell.number: cell for cell in self._cells}
        last_first = sorted(edits, key=lambda edit: edit.edited.lines.start, reverse=True)
        for edit in {(edit.cell, edit.edited.lines): edit for edit in last_first}.values():
            lines, replaced = cells[edit.cell].source.split("\n"), edit.edited.lines
            # What shares a line with the statement is the student's own, and stays.
            shared = [lines[replaced[-1] - 1]] if ";" in lines[replaced[-1] - 1] else []
            lines[replaced.start - 1 : replaced[-1]] = [*shared, edit.given.text]
            cells[edit.cell] = replace(cells[edit.cell], source="\n".join(lines))
        return list(cells.values())

    def _forms(self, names: Collection[str]) -> set[str]:
        return {_form(statement) for _, statement in self._defining(names)}

    def _defining(self, names: Collection[str]) -> list[tuple[Cell, Statement]]:
        likely = (cell for cell in self._cells if all(name in cell.source for name in names))
        return [(cell, statement) for cell in likely for statement in _definitions(cell.source)]


def _effects(statement: Statement) -> tuple[set[str], set[str]]:
    """The names that it binds and, if there are none, those that it changes in place."""
    names = names_in(statement.node)
    return names.bound, set() if names.bound else names.changed


@functools.lru_cache(256)
def _definitions(cell: str) -> list[Statement]:
    """Imports are left out: a student may well import a library in another way."""
    imports = ast.Import | ast.ImportFrom
    return [
        statement for statement in statements_of(cell) if not isinstance(statement.node, imports)
    ]


@functools.lru_cache(1024)
def _form(statement: Statement) -> str:
    try:
        return ast.dump(statement.node)
    except RecursionError:
        return statement.text
