"""Cuts some answers out of a notebook, with what they need and none of the student's remarks."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from grader.notebook.blank import is_blank_statement
from grader.notebook.source import DEFINITIONS, names_in, parse_cell

_REPLACING = (*DEFINITIONS, ast.Assign, ast.AnnAssign, ast.Import, ast.ImportFrom)


@dataclass(frozen=True)
class _Statement:
    node: ast.stmt
    text: str
    reads: set[str]
    binds: set[str]
    changes: set[str]  # In place, as `table[0] = 1` and `rows.append(1)` do.


def excerpt(cells: Iterable[str], answers: Collection[str], given: Iterable[str]) -> str:
    """Statements that are also in the `given` cells are left out."""
    known = {statement.text for statement in _statements(given)}
    statements = [
        each
        for each in _statements(cells)
        if not (is_blank_statement(each.node) and each.binds.intersection(answers))
    ]
    kept, wanted = set(), [(name, len(statements)) for name in answers]
    while wanted:
        name, before = wanted.pop()
        for index in _sources_of(name, statements[:before]):
            if index not in kept and (each := statements[index]).text not in known:
                kept.add(index)
                # A function looks its names up when it is called.
                when = len(statements) if isinstance(each.node, DEFINITIONS) else index
                wanted += [(read, when) for read in each.reads]
    chosen = [statements[index] for index in sorted(kept)]
    spaced = (f"\n\n{s.text}\n\n" if isinstance(s.node, DEFINITIONS) else s.text for s in chosen)
    return re.sub(r"\n{4,}", "\n\n\n", "\n".join(spaced)).strip()


def _sources_of(name: str, statements: list[_Statement]) -> Iterator[int]:
    """Those that gave the name its last value, from the last back."""
    for index, each in reversed(list(enumerate(statements))):
        if name in each.binds or name in each.changes or "*" in each.binds:
            yield index
        if name in each.binds and isinstance(each.node, _REPLACING):
            return


def _statements(cells: Iterable[str]) -> Iterator[_Statement]:
    for cell in cells:
        tree = parse_cell(cell)
        for node in tree.body if tree else ():
            with suppress(SyntaxError, RecursionError):
                yield _statement(node)


def _statement(node: ast.stmt) -> _Statement:
    for part in ast.walk(node):
        if isinstance(part, DEFINITIONS) and ast.get_docstring(part) is not None:
            part.body = part.body[1:] or [ast.Pass()]
    names = names_in(node)
    return _Statement(node, ast.unparse(node), names.used, names.bound, names.changed)
