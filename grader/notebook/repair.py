"""Recovers answers from cells that were turned into text or split in two."""

import re
import textwrap
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from grader.notebook.blank import answered_names
from grader.notebook.markers import without_payloads
from grader.notebook.read import Cell
from grader.notebook.source import compiles, fenced_code, mentions_definition, parse
from grader.notes import Note
from grader.notes.notebook import cells_joined, text_run_as_code

_CONTINUATION = re.compile(r"\A\s*?^[ \t]+\S|^(?:return|else|elif)\b", re.M)
_MOST_PIECES = 8


def repair(cells: list[Cell], answers: Collection[str]) -> tuple[list[Cell], list[Note]]:
    """The code cells to run, and a note for each repair."""
    notes: list[Note] = []
    code = []
    cells = list(map(without_payloads, cells))
    for cell in cells:
        if cell.kind == "code":
            code.append(cell)
        elif recovered := _recover(cell, cells, answers):
            code.append(replace(cell, kind="code", source=recovered))
            notes.append(text_run_as_code(cell.number))
    return list(_rejoin([cell for cell in code if cell.source.strip()], notes)), notes


def _recover(cell: Cell, cells: list[Cell], answers: Collection[str]) -> str | None:
    if not any(name in cell.source for name in answers):
        return None
    for source in (cell.source, "\n".join(fenced_code(cell.source))):
        for name in _answered(source, answers):
            elsewhere = (c.source for c in cells if c.kind == "code" and name in c.source)
            if not any(_attempts(other, name) for other in elsewhere):
                return source
    return None


def _answered(source: str, answers: Collection[str]) -> set[str]:
    defines = "def " in source or "class " in source or "=" in source
    return answered_names(source).intersection(answers) if defines else set()


def _attempts(source: str, name: str) -> bool:
    return mentions_definition(source, name) and (
        parse(source) is None or bool(_answered(source, [name]))
    )


def _rejoin(cells: list[Cell], notes: list[Note]) -> Iterator[Cell]:
    index = 0
    while index < len(cells):
        cell, taken = cells[index], 1
        pieces = [cell.source.rstrip()]
        for later in cells[index + 1 : index + _MOST_PIECES]:
            if not _CONTINUATION.search(later.source[:20_000]):
                break
            pieces.append(later.source.strip("\n"))
            if all(map(compiles, map(textwrap.dedent, (pieces[0], pieces[-1])))):
                continue
            if joined := next(filter(compiles, _joinings(pieces)), None):
                cell, taken = replace(cell, source=joined), len(pieces)
        if taken > 1:
            last = cells[index + taken - 1].number
            notes.append(cells_joined(cell.number, last))
        yield cell
        index += taken


def _joinings(pieces: list[str]) -> Iterator[str]:
    """Editors may strip the indentation of a cell's first line, or of all its lines."""
    head, tail = "\n".join(pieces[:-1]), pieces[-1]
    yield from (f"{head}\n{rest}" for rest in (tail, f"    {tail}", textwrap.indent(tail, "    ")))
