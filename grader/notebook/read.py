"""Reads the cells of a notebook or a script, and nothing else of it."""

import ast
import json
import re
import warnings
from itertools import pairwise

import msgspec
from msgspec import Struct

from grader.errors import GraderError
from grader.limits import MB, Limits

_SCRIPT_CELL = re.compile(r"^(?=# ?%%|# In ?\[)", re.MULTILINE)
_DEFINITION = re.compile(r"(?<=\n\n)(?=def |class |@|\w+ = )")
_MOST_VALUES = 10**6


class Unreadable(GraderError):
    """The file is not a notebook that can be graded. It gets no score, rather than 0."""


class Cell(Struct, frozen=True):
    number: int  # From 1, counting every kind of cell.
    kind: str
    source: str


class _StoredCell(Struct):
    cell_type: str = "code"
    source: str | list[str] | None = None
    input: str | list[str] | None = None  # Where nbformat 3 keeps code.


class _Stored(Struct):
    cells: list[_StoredCell] | None = None
    worksheets: "list[_Stored]" = []


def read_cells(filename: str, content: bytes, limits: Limits) -> list[Cell]:
    if len(content) > limits.file_mb * MB:
        raise Unreadable(f"{filename} is larger than {limits.file_mb} MB (`file_mb`)")
    text = content.decode(json.detect_encoding(content), errors="replace")
    if not text or text.isspace():
        raise Unreadable(f"{filename} is empty")
    if filename.lower().endswith(".py") and not re.match(r'\s*\{\s*"', text):
        sources = [("code", source) for source in _split_script(filename, text)]
    else:
        sources = _notebook_sources(filename, text, limits)
    if len(sources) > limits.cells:
        raise Unreadable(f"{filename} has more than {limits.cells} cells (`cells`)")
    return [
        Cell(number, kind, source.replace("\r\n", "\n"))
        for number, (kind, source) in enumerate(sources, 1)
    ]


def _notebook_sources(filename: str, text: str, limits: Limits) -> list[tuple[str, str]]:
    if not re.match(r"\s*\{", text):
        raise Unreadable(f"{filename} is not a notebook: it begins with {text.lstrip()[:15]!r}")
    # Decoding builds an object for each brace in the cells, so refuse a flood of them first.
    if text.count("{") > 400 * limits.cells:
        raise Unreadable(f"{filename} has too many cells or outputs (`cells`)")
    try:
        stored = _decoded(text)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise Unreadable(f"{filename} is damaged or cut short: {error}") from None
    if stored.cells is None and not stored.worksheets:
        raise Unreadable(f"{filename} is not a notebook: it is JSON with no cells")
    cells = [cell for sheet in [stored, *stored.worksheets] for cell in sheet.cells or []]
    sources = ("".join(cell.source or cell.input or "") for cell in cells)
    whole = (source.encode(errors="replace").decode() for source in sources)
    return [(cell.cell_type, source) for cell, source in zip(cells, whole, strict=True)]


def _decoded(text: str) -> _Stored:
    try:
        return msgspec.json.decode(text, type=_Stored)  # It skips the outputs, and builds nothing.
    except msgspec.DecodeError:
        if text.count(",") + text.count("[") > _MOST_VALUES:
            raise
        # Jupyter also opens what is not quite JSON: NaN in an output, or half of an emoji.
        return msgspec.convert(json.loads(text), _Stored)


def _split_script(filename: str, text: str) -> list[str]:
    """Cuts a script into cells, so that one accident does not cost all that follows it."""
    if "\0" in text:
        raise Unreadable(f"{filename} is not a Python file: it is not text")
    text = text.replace("\r\n", "\n")
    if len(cells := _SCRIPT_CELL.split(text)) > 2:
        return cells
    tree = parse(text)
    if tree is None:
        return _DEFINITION.split(text)
    lines = text.split("\n")
    ends = [a.end_lineno or 0 for a, b in pairwise(tree.body) if b.lineno != a.end_lineno]
    return ["\n".join(lines[start:end]) for start, end in pairwise([0, *ends, len(lines)])]


def parse(source: str) -> ast.Module | None:
    """The source's tree, or None if it is not plain Python or is too long to be worth it."""
    if len(source) > MB // 4:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
