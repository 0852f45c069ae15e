"""The one reader of notebooks and scripts."""

import contextlib
import io
import json
import re
import tokenize
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from grader.errors import GraderError
from grader.limits import MB, Limits
from grader.notebook.source import parse_cell

COMMENT = "comment"  # The id of a Markdown cell that was a comment in a script.

_SCRIPT_CELL = re.compile(r"^(?=# ?%%|# In ?\[)", re.MULTILINE)
_DEFINITION = re.compile(r"(?<=\n\n)(?=def |class |@|\w+ = )")
# The Markdown that matters, as an export writes it: in comments or, from Colab, in a string.
_PROSE = re.compile(
    r"^(?:# %% \[markdown\].*\n|(?=# #{1,4} |# <!-- answer:))((?:\n*+#(?! ?%%| In ?\[).*+)++)"
    r'|(?<![^\n]\n)^"""((?=#{1,4} |<!-- answer:)(?:[^"]|"(?!""))*+)"""[ \t]*$',
    re.MULTILINE,
)
_PROSE_STARTS = re.compile(r"^(?=#{1,4} |<!-- answer:)", re.MULTILINE)
_INDENTED = re.compile(r"\s*\n[ \t]+\S")
_PAYLOAD = re.compile(r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{1000,}=*")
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
    is_script = filename.lower().endswith(".py")
    text = content.decode(_encoding(content, is_script), errors="replace")
    if not text or text.isspace():
        raise Unreadable(f"{filename} is empty")
    if is_script and not re.match(r'\s*\{\s*"', text):
        stored = _Stored(list(_script_cells(filename, text)))
    else:
        stored = _decode_notebook(filename, text, limits, decoder)
    cells = list(stored.cells or [])
    cells += [cell for sheet in stored.worksheets for cell in sheet.cells or []]
    if len(cells) > limits.cells:
        raise Unreadable(f"{filename} has more than {limits.cells} cells (`cells`)")
    return Notebook([_cell(n, cell) for n, cell in enumerate(cells, 1)], _mapping(stored.metadata))


def _encoding(content: bytes, is_script: bool) -> str:
    encoding = json.detect_encoding(content)
    if is_script and encoding == "utf-8":
        with contextlib.suppress(SyntaxError, LookupError):  # Python would not run it as it is.
            stated, _ = tokenize.detect_encoding(io.BytesIO(content).readline)
            content.decode(stated)
            return stated
    return encoding


def _cell(number: int, stored: _Source) -> Cell:
    outputs = getattr(stored, "outputs", None)
    source = "".join(stored.source or stored.input or "")
    if "\r" in source:  # Looking for one character is many times quicker than for two.
        source = source.replace("\r\n", "\n")
    return Cell(
        number,
        stored.cell_type if stored.cell_type in ("code", "raw") else "markdown",
        source,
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
    most_braces = 400 * limits.cells
    if len(text) > most_braces and text.count("{") > most_braces:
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


def _script_cells(filename: str, text: str) -> Iterator[_Source]:
    """A script that was exported keeps the headings of problems."""
    if "\0" in text:
        raise Unreadable(f"{filename} is not a Python file: it is not text")
    for cell in _split_script(text.replace("\r\n", "\n").replace("\r", "\n")):
        start = 0
        for prose in _PROSE.finditer(cell):
            code = cell[start : prose.start()]
            if _INDENTED.match(cell, prose.end()) or parse_cell(code) is None:
                break  # The lines stand inside a function or a string.
            if code.strip():
                yield _Source("code", code)
            blocks = re.split(r"\n\n+", prose[1]) if prose[1] else []
            for markdown in [re.sub(r"(?m)^# ?", "", block) for block in blocks] or [prose[2]]:
                for part in filter(None, _PROSE_STARTS.split(markdown)):
                    yield _Source("markdown", part, id=COMMENT)
            start = prose.end()
        if not start or cell[start:].strip():
            yield _Source("code", cell[start:])


def _split_script(text: str) -> list[str]:
    """Cuts a script into cells, so that one accident does not cost all that follows it."""
    if len(cells := _SCRIPT_CELL.split(text)) > 2:
        return cells
    tree = parse_cell(_PAYLOAD.sub("", text))  # An exported set-up cell is too long to parse.
    if tree is None:
        return _DEFINITION.split(text)
    lines = text.split("\n")
    ends = [a.end_lineno or 0 for a, b in pairwise(tree.body) if b.lineno != a.end_lineno]
    return ["\n".join(lines[start:end]) for start, end in pairwise([0, *ends, len(lines)])]
