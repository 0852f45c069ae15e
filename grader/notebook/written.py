"""Answers in words, which a student writes in a Markdown cell or in a string."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from grader.notebook.markers import headings
from grader.notebook.outline import Outline
from grader.notebook.read import Cell
from grader.notebook.write import NewCell

_INVITATION = "*Double-click here, and write your answer in place of this line.*"
_MARKER = re.compile(r"<!-- *answer: *(\w+) *-->")
_LONGEST_ID = 64
# A backslash that Python would spoil. `\n` and `\t` count only where they start a word of TeX.
_TEX = re.compile(
    r"""(?<!\\)(?:\\\\)*\\(?:
        (?!x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|N\{)[a-mo-su-zA-Z]
      | (?:nabla|neq?|neg|nu|notin|theta|times|tau|tanh?|text[a-z]{0,2}|to|top|tilde|tfrac)
        (?![a-zA-Z]|[ ][a-z]{2})
      | (?:nabla|theta|times|tau|tanh)(?![a-zA-Z])
    )""",
    re.X,
)
_STRING = (
    r"(?P<prefix>[fF]?)(?P<quote>\"{3}|'{3}|\"|')(?P<text>(?:[^\\]|\\.)*?)(?P=quote)(?P<gap>\s*)"
)


def written_cell(problem: str, name: str, text: str = "") -> NewCell:
    """The name stands in the text and in the id, so that either may be lost."""
    source = f"<!-- answer: {name} -->\n{text or _INVITATION}"
    return NewCell(f"{problem}-written-{name}", "markdown", source)


def with_written_answers(cells: list[Cell], outline: Outline) -> list[Cell]:
    """Each Markdown answer becomes a code cell that assigns its text."""
    if not outline.written:
        return cells
    # One key turns a Markdown cell into code, where the marker could never stand.
    cells = [replace(c, kind="markdown") if _MARKER.match(c.source) else c for c in cells]
    answers = {cell.number: cell for cell in _markdown_answers(cells, outline)}
    return [answers.get(cell.number) or _keeping_backslashes(cell, outline) for cell in cells]


def _markdown_answers(cells: list[Cell], outline: Outline) -> Iterator[Cell]:
    """An answer goes on through the Markdown cells that the student added below its own.

    If its cell is gone, it is whatever Markdown they added to the problem.
    """
    names = {cell.number: _name_of(cell, outline) for cell in cells if cell.kind != "code"}
    assigned = "\n".join(cell.source for cell in cells if cell.kind == "code")
    lost = {name for name in outline.written if name not in names.values() and name not in assigned}
    name, texts = "", dict[str, list[str]]()
    for cell in cells:
        if cell.kind == "code":
            name = name if name in lost else ""
            continue
        if names[cell.number]:
            name = names[cell.number]
            texts[name] = []
        elif problems := headings(cell.source, outline.answers):
            homeless = lost.intersection(outline.answers[problems[-1]])
            name = homeless.pop() if len(homeless) == 1 else ""
            continue
        if not name or outline.is_handed_out(cell.source):
            continue
        if text := _MARKER.sub("", cell.source).replace(_INVITATION, "").strip():
            texts.setdefault(name, []).append(text)
            whole = "\n\n".join(texts[name])
            yield Cell(cell.number, "code", f"{name} = {whole!r}")


def _name_of(cell: Cell, outline: Outline) -> str:
    if (marker := _MARKER.search(cell.source)) and marker[1] in outline.written:
        return marker[1]
    fitting = (n for n in outline.written if cell.id.endswith(f"-written-{n}"[-_LONGEST_ID:]))
    return next(fitting, "")


def _keeping_backslashes(cell: Cell, outline: Outline) -> Cell:
    r"""Makes a written answer's string raw if it holds TeX: Python reads `\frac` as a form feed."""
    if cell.kind != "code" or "\\" not in cell.source:
        return cell
    source = cell.source
    for name in outline.written:
        source = re.sub(
            rf"^{name}\s*=\s*\(?\s*(?:{_STRING})+", _made_raw, source, flags=re.M | re.S
        )
    return replace(cell, source=source)


def _made_raw(assignment: re.Match[str]) -> str:
    if not _TEX.search(assignment[0]):
        return assignment[0]
    return re.sub(_STRING, lambda string: f"r{string[0]}", assignment[0], flags=re.S)
