"""Cuts some answers out of a notebook, with what they need and none of the student's remarks."""

import ast
import re
import symtable
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from grader.notebook.read import parse
from grader.notebook.repair import is_placeholder

_MAGIC = re.compile(r"^(?:%%?[A-Za-z]|!).*", re.M)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_REPLACING = (*_DEFINITIONS, ast.Assign, ast.AnnAssign, ast.Import, ast.ImportFrom)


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
        if not (is_placeholder(each.node) and each.binds.intersection(answers))
    ]
    kept, wanted = set(), [(name, len(statements)) for name in answers]
    while wanted:
        name, before = wanted.pop()
        for index in _sources_of(name, statements[:before]):
            if index not in kept and (each := statements[index]).text not in known:
                kept.add(index)
                # A function looks its names up when it is called.
                when = len(statements) if isinstance(each.node, _DEFINITIONS) else index
                wanted += [(read, when) for read in each.reads]
    chosen = [statements[index] for index in sorted(kept)]
    spaced = (f"\n\n{s.text}\n\n" if isinstance(s.node, _DEFINITIONS) else s.text for s in chosen)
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
        tree = parse(cell) or parse(_MAGIC.sub("", cell))
        for node in tree.body if tree else ():
            with suppress(SyntaxError, RecursionError):
                yield _statement(node)


def _statement(node: ast.stmt) -> _Statement:
    for part in ast.walk(node):
        if isinstance(part, _DEFINITIONS) and ast.get_docstring(part) is not None:
            part.body = part.body[1:] or [ast.Pass()]
    text = ast.unparse(node)
    table = symtable.symtable(text, "cell", "exec")
    symbols = table.get_symbols()
    binds = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
    if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
        binds = {"*"}
    changes = set() if isinstance(node, _DEFINITIONS) else set(_changed(node))
    return _Statement(node, text, set(_global_reads(table)), binds, changes)


def _global_reads(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global())
    for inner in table.get_children():
        yield from _global_reads(inner)


def _changed(node: ast.stmt) -> Iterator[str]:
    for part in ast.walk(node):
        match part:
            case (
                ast.Subscript(value=ast.Name(name), ctx=ast.Store())
                | ast.Attribute(value=ast.Name(name), ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "update")))
            ):
                yield name
