"""Recovers answers from cells that were turned into text or split in two."""

import ast
import re
import textwrap
import warnings
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from grader.notebook.markers import without_payloads
from grader.notebook.read import Cell, parse

_FENCE = re.compile(r"^```\w*\n(.*?)^```", re.M | re.S)
_CONTINUATION = re.compile(r"\A\s*?^[ \t]+\S|^(?:return|else|elif)\b", re.M)
_MOST_PIECES = 8


def repair(cells: list[Cell], answers: Collection[str]) -> tuple[list[Cell], list[str]]:
    """The code cells to run, and a sentence for each repair."""
    notes: list[str] = []
    code = []
    cells = list(map(without_payloads, cells))
    for cell in cells:
        if cell.kind == "code":
            code.append(cell)
        elif recovered := _recover(cell, cells, answers):
            code.append(replace(cell, kind="code", source=recovered))
            notes.append(f"cell {cell.number} held an answer as text, and was run as code")
    return list(_rejoin([cell for cell in code if cell.source.strip()], notes)), notes


def mentions_definition(source: str, name: str) -> bool:
    """Whether the source seems to define the name. It works on source that does not parse."""
    if name not in source:
        return False
    word = rf"\b{re.escape(name)}\b"
    ways = rf"(?:def|class) +{word}|[\w, (]{{0,200}}{word}[\w, ):]{{0,200}}=(?!=)"
    imported = rf"(?:import|from) .{{0,200}}{word}"
    return re.search(rf"^[ \t]{{0,40}}(?:{ways}|{imported})", source, re.M) is not None


def bound_names(tree: ast.Module) -> dict[str, ast.stmt]:
    """The top-level statement that last binds each name."""
    bound: dict[str, ast.stmt] = {}
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            bound[node.name] = node
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            for part in (part for target in targets for part in ast.walk(target)):
                if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                    bound[part.id] = node
    return bound


def is_placeholder(node: ast.stmt) -> bool:
    if isinstance(node, ast.ClassDef):
        return all(is_placeholder(part) for part in node.body if isinstance(part, ast.FunctionDef))
    if isinstance(node, ast.FunctionDef):
        return all(isinstance(part, ast.Raise | ast.Pass | ast.Expr) for part in node.body)
    value = getattr(node, "value", None)
    return isinstance(value, ast.Constant) and value.value in (..., None)


def _recover(cell: Cell, cells: list[Cell], answers: Collection[str]) -> str | None:
    if not any(name in cell.source for name in answers):
        return None
    for source in (cell.source, "\n".join(_FENCE.findall(cell.source[:50_000]))):
        for name in _answered(source, answers):
            elsewhere = (c.source for c in cells if c.kind == "code" and name in c.source)
            if not any(_attempts(other, name) for other in elsewhere):
                return source
    return None


def _answered(source: str, answers: Collection[str]) -> list[str]:
    tree = parse(source) if "def " in source or "class " in source or "=" in source else None
    bound = bound_names(tree) if tree else {}
    return [name for name, node in bound.items() if name in answers and not is_placeholder(node)]


def _attempts(source: str, name: str) -> bool:
    return mentions_definition(source, name) and (
        parse(source) is None or bool(_answered(source, [name]))
    )


def _rejoin(cells: list[Cell], notes: list[str]) -> Iterator[Cell]:
    index = 0
    while index < len(cells):
        cell, taken = cells[index], 1
        pieces = [cell.source.rstrip()]
        for later in cells[index + 1 : index + _MOST_PIECES]:
            if not _CONTINUATION.search(later.source[:20_000]):
                break
            pieces.append(later.source.strip("\n"))
            if all(map(_compiles, map(textwrap.dedent, (pieces[0], pieces[-1])))):
                continue
            if joined := next(filter(_compiles, _joinings(pieces)), None):
                cell, taken = replace(cell, source=joined), len(pieces)
        if taken > 1:
            last = cells[index + taken - 1].number
            notes.append(f"cells {cell.number} to {last} were one cell split up, and were joined")
        yield cell
        index += taken


def _joinings(pieces: list[str]) -> Iterator[str]:
    """Editors may strip the indentation of a cell's first line, or of all its lines."""
    head, tail = "\n".join(pieces[:-1]), pieces[-1]
    yield from (f"{head}\n{rest}" for rest in (tail, f"    {tail}", textwrap.indent(tail, "    ")))


def _compiles(source: str) -> bool:
    if parse(source) is None:
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
