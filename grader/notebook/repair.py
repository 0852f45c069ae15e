"""Turns a notebook into the cells to run, and recovers answers that were made text or split."""

import re
import textwrap
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from grader.notebook.blank import BLANK_ERROR, answered_names
from grader.notebook.markers import headings, without_payloads
from grader.notebook.outline import Outline
from grader.notebook.read import COMMENT, Cell
from grader.notebook.source import (
    compiles,
    fenced_code,
    mentions_definition,
    parse_cell,
)
from grader.notebook.written import with_written_answers
from grader.notes import Note
from grader.notes.notebook import cells_joined, text_run_as_code

_CONTINUATION = re.compile(r"\A\s*?^[ \t]+\S|^(?:return|else|elif)\b", re.M)
_OUR_TEXT = re.compile(r"(?:^opening|^closing|-prompt)\d*$")
_MOST_PIECES = 8


def repair(cells: list[Cell], outline: Outline) -> tuple[list[Cell], list[Note]]:
    """The code cells to run, among the problems' bare headings, and a note for each repair."""
    notes: list[Note] = []
    kept = []
    answers = outline.names()
    cells = with_written_answers(list(map(without_payloads, cells)), outline)
    for cell in cells:
        if cell.kind == "code":
            kept.append(_without_unfinished(cell, outline))
        elif problems := headings(cell.source, outline.answers):
            kept.append(replace(cell, source=f"## {problems[-1]}"))
        elif recovered := _recover(cell, cells, answers, outline):
            kept.append(replace(cell, kind="code", source=recovered))
            notes.append(text_run_as_code(cell.number))
    return list(rejoin([cell for cell in kept if cell.source.strip()], notes)), notes


def _without_unfinished(cell: Cell, outline: Outline) -> Cell:
    """A function that is still as it was handed out, gaps and all, becomes a plain blank."""
    if not (unfinished := outline.unfinished_in(cell.source)):
        return cell
    lines = cell.source.split("\n")
    for name, span in unfinished.items():
        blank = f"def {name}(*_, **__): raise {BLANK_ERROR}"
        lines[span.start - 1 : span[-1]] = [blank, *[""] * (len(span) - 1)]
    return replace(cell, source="\n".join(lines))


def _recover(cell: Cell, cells: list[Cell], answers: set[str], outline: Outline) -> str | None:
    if cell.id == COMMENT or not any(name in cell.source for name in answers):
        return None
    # An id gives our text away even where it has been reworded since the notebook was released.
    if _OUR_TEXT.search(cell.id) or outline.is_handed_out(cell.source):
        return None
    fenced = [code for code in fenced_code(cell.source) if not outline.is_example(code)]
    for source in (cell.source, "\n".join(fenced)):
        for name in _answered(source, answers):
            elsewhere = (c.source for c in cells if c.kind == "code" and name in c.source)
            if not any(_attempts(other, name, outline) for other in elsewhere):
                return source
    return None


def _answered(source: str, answers: Collection[str]) -> set[str]:
    defines = "def " in source or "class " in source or "=" in source
    return answered_names(source).intersection(answers) if defines else set()


def _attempts(source: str, name: str, outline: Outline) -> bool:
    if not mentions_definition(source, name) or outline.is_handed_out(source):
        return False
    return parse_cell(source) is None or bool(_answered(source, [name]))


def rejoin(cells: list[Cell], notes: list[Note]) -> Iterator[Cell]:
    """Joins the cells that are pieces of one, and adds a note for each."""
    index = 0
    while index < len(cells):
        cell, taken = cells[index], 1
        pieces = [cell.source.rstrip()]
        for later in cells[index + 1 : index + _MOST_PIECES]:
            if cell.kind != "code" or not _CONTINUATION.search(later.source[:20_000]):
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
