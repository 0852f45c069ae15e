"""The one reader of notebooks and scripts."""

import json
import re
from itertools import pairwise
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from grader.errors import GraderError
from grader.limits import MB, Limits
from grader.notebook.source import parse

_SCRIPT_CELL = re.compile(r"^(?=# ?%%|# In ?\[)", re.MULTILINE)
_DEFINITION = re.compile(r"(?<=\n\n)(?=def |class |@|\w+ = )")
_MOST_VALUES = 10**6


class Unreadable(GraderError):
    """The file is not a notebook that can be graded. It gets no score, rather than 0."""


class Cell(Struct, frozen=True):
    number: int  # From 1, counting every kind of cell.
    kind: str  # "code", "markdown" or "raw".
    source: str
    id: str = ""
    # Only `read_notebook` fills these in. What is inside them is as the file had it, unchecked.
    metadata: dict[str, Any] = {}
    attachments: dict[str, Any] = {}
    outputs: tuple[dict[str, Any], ...] = ()


class Notebook(Struct, frozen=True):
    cells: list[Cell]
    metadata: dict[str, Any] = {}


# The decoder skips, and builds nothing for, each field that the chosen class leaves out.
class _Source(Struct):
    cell_type: str = "code"
    source: str | list[str] | None = None
    input: str | list[str] | None = None  # Where nbformat 3 keeps code.
    id: Any = None


class _WithMetadata(_Source):
    metadata: Any = None
    attachments: Any = None


class _WithOutputs(_WithMetadata):
    outputs: Any = None


StoredCell = TypeVar("StoredCell", bound=_Source)


class _Worksheet(Struct, Generic[StoredCell]):
    cells: list[StoredCell] | None = None


class _Stored(Struct, Generic[StoredCell]):
    cells: list[StoredCell] | None = None
    worksheets: list[_Worksheet[StoredCell]] = []  # Where nbformat 3 keeps the cells.
    metadata: Any = None


_SOURCES = msgspec.json.Decoder(_Stored[_Source])
_METADATA = msgspec.json.Decoder(_Stored[_WithMetadata])
_EVERYTHING = msgspec.json.Decoder(_Stored[_WithOutputs])


def read_cells(filename: str, content: bytes, limits: Limits) -> list[Cell]:
    """The quickest way: each cell's number, kind, source and id."""
    return _read(filename, content, limits, _SOURCES).cells


def read_notebook(
    filename: str, content: bytes, limits: Limits, *, outputs: bool = False
) -> Notebook:
    """The cells with their metadata and attachments and, if asked for, their saved outputs."""
    return _read(filename, content, limits, _EVERYTHING if outputs else _METADATA)


def metadata_at(metadata: Any, *keys: str) -> Any:
    """A nested entry, or None wherever the file has something else on the way."""
    for key in keys:
        metadata = metadata.get(key) if isinstance(metadata, dict) else None
    return metadata


def _read(
    filename: str, content: bytes, limits: Limits, decoder: "msgspec.json.Decoder[Any]"
) -> Notebook:
    if len(content) > limits.file_mb * MB:
        raise Unreadable(f"{filename} is larger than {limits.file_mb} MB (`file_mb`)")
    text = content.decode(json.detect_encoding(content), errors="replace")
    if not text or text.isspace():
        raise Unreadable(f"{filename} is empty")
    if filename.lower().endswith(".py") and not re.match(r'\s*\{\s*"', text):
        stored = _Stored([_Source(source=source) for source in _split_script(filename, text)])
    else:
        stored = _decode_notebook(filename, text, limits, decoder)
    cells = list(stored.cells or [])
    cells += [cell for sheet in stored.worksheets for cell in sheet.cells or []]
    if len(cells) > limits.cells:
        raise Unreadable(f"{filename} has more than {limits.cells} cells (`cells`)")
    return Notebook([_cell(n, cell) for n, cell in enumerate(cells, 1)], _mapping(stored.metadata))


def _cell(number: int, stored: _Source) -> Cell:
    outputs = getattr(stored, "outputs", None)
    return Cell(
        number,
        stored.cell_type if stored.cell_type in ("code", "raw") else "markdown",
        "".join(stored.source or stored.input or "").replace("\r\n", "\n"),
        stored.id if isinstance(stored.id, str) else "",
        _mapping(getattr(stored, "metadata", None)),
        _mapping(getattr(stored, "attachments", None)),
        tuple(map(_mapping, outputs)) if isinstance(outputs, list) else (),
    )


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _decode_notebook(
    filename: str, text: str, limits: Limits, decoder: "msgspec.json.Decoder[Any]"
) -> _Stored[_Source]:
    if not re.match(r"\s*\{", text):
        raise Unreadable(f"{filename} is not a notebook: it begins with {text.lstrip()[:15]!r}")
    # Decoding builds an object for each brace in the cells, so refuse a flood of them first.
    if text.count("{") > 400 * limits.cells:
        raise Unreadable(f"{filename} has too many cells or outputs (`cells`)")
    try:
        stored: _Stored[_Source] = _decode_leniently(text, decoder)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise Unreadable(f"{filename} is damaged or cut short: {error}") from None
    if stored.cells is None and not stored.worksheets:
        raise Unreadable(f"{filename} is not a notebook: it is JSON with no cells")
    return stored


def _decode_leniently(text: str, decoder: "msgspec.json.Decoder[Any]") -> Any:
    try:
        return decoder.decode(text)
    except msgspec.DecodeError:
        if text.count(",") + text.count("[") > _MOST_VALUES:
            raise
    # Jupyter also opens what is not quite JSON: NaN in an output, or half of an emoji.
    strict = json.dumps(json.loads(text, parse_constant=str), ensure_ascii=False)
    return decoder.decode(strict.encode(errors="replace"))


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
