"""Reads a student's notebooks, and decides which of the source's notebooks each one is."""

import contextlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec import Struct

from grader.courses.nbgrader.master import SKIP_TAG, Master, MasterNotebook
from grader.courses.nbgrader.texts import defined, squeezed
from grader.limits import Limits
from grader.notebook.read import Unreadable, read_cells


@dataclass(frozen=True)
class HandedCell:
    number: int
    kind: str
    source: str
    id: str = ""  # The grade_id that it claims.
    checksum: str = ""
    skipped: bool = False
    attachments: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class SubmittedNotebook:
    filename: str
    content: bytes
    cells: list[HandedCell]
    kernel: str = ""


class _Cell(Struct):
    metadata: Any = None
    attachments: Any = None


class _Notebook(Struct):
    cells: list[_Cell] = []
    metadata: Any = None


def read_handed(filename: str, content: bytes, limits: Limits) -> SubmittedNotebook:
    cells = read_cells(filename, content, limits)
    stored = _metadata(content.decode(json.detect_encoding(content), errors="replace"))
    extras = stored.cells if len(stored.cells) == len(cells) else [_Cell()] * len(cells)
    handed = [
        HandedCell(
            cell.number,
            cell.kind if cell.kind in ("code", "raw") else "markdown",
            cell.source,
            str(_at(extra.metadata, "nbgrader", "grade_id") or ""),
            str(_at(extra.metadata, "nbgrader", "checksum") or ""),
            isinstance(tags := _at(extra.metadata, "tags"), list) and SKIP_TAG in tags,
            extra.attachments if isinstance(extra.attachments, dict) else {},
        )
        for cell, extra in zip(cells, extras, strict=True)
    ]
    return SubmittedNotebook(
        filename, content, handed, str(_at(stored.metadata, "kernelspec", "name") or "")
    )


def _metadata(text: str) -> _Notebook:
    with contextlib.suppress(msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(text, type=_Notebook)
    try:  # Python also writes NaN, and halves of characters, which are not JSON.
        lenient = json.dumps(json.loads(text, parse_constant=str), ensure_ascii=False)
        return msgspec.json.decode(lenient.encode(errors="replace"), type=_Notebook)
    except (ValueError, msgspec.DecodeError, RecursionError):  # A script.
        return _Notebook()


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def match_notebooks(master: Master, files: Mapping[str, bytes]) -> dict[str, SubmittedNotebook]:
    """By the source notebook's name. It raises Unreadable rather than score lost work as 0.

    A file with the expected name counts, unless it is blank or damaged and another has the work.
    """
    readable: dict[str, SubmittedNotebook] = {}
    damaged: dict[str, Unreadable] = {}
    for filename, content in files.items():
        try:
            readable[filename] = read_handed(filename, content, master.limits)
        except Unreadable as error:
            damaged[filename] = error
    expected = {notebook.filename for notebook in master.notebooks}
    renamed: dict[str, list[SubmittedNotebook]] = {
        notebook.name: [] for notebook in master.notebooks
    }
    for handed in (readable[name] for name in readable if name not in expected):
        likeness = {n.name: _likeness(n, handed) for n in master.notebooks}
        if likeness[likest := max(likeness, key=likeness.__getitem__)] > 0:
            renamed[likest].append(handed)
    matched = {}
    for notebook in master.notebooks:
        named, others = readable.get(notebook.filename), renamed[notebook.name]
        if others and not (named and _work(notebook, named)):
            named = _most_worked_on(notebook, others) or named or others[0]
        if named and (_work(notebook, named) if notebook.filename in damaged else True):
            matched[notebook.name] = named
        elif notebook.filename in damaged:
            raise damaged[notebook.filename]
    strays = [error for name, error in damaged.items() if name not in expected]
    if strays and len(matched) < len(expected):
        raise strays[0]
    if not matched:
        raise Unreadable(
            f"{next(iter(files))} is not this assignment: it has nothing in common with "
            f"{', '.join(sorted(expected))}"
        )
    return matched


def _likeness(notebook: MasterNotebook, handed: SubmittedNotebook) -> float:
    named = notebook.name.casefold() in handed.filename.casefold()
    return (shared_cells(notebook, handed) + named) / (len(notebook.cells) + 1)


def shared_cells(notebook: MasterNotebook, handed: SubmittedNotebook) -> int:
    ids = {cell.id for cell in handed.cells}
    texts = {squeezed(cell.source) for cell in handed.cells}
    names = {name for cell in handed.cells for name in defined(cell.source)}
    return sum(
        (bool(cell.id) and cell.id in ids)
        + (bool(cell.released) and not cell.is_answer and squeezed(cell.released) in texts)
        + (cell.is_answer and not names.isdisjoint(defined(cell.solved)))
        for cell in notebook.cells
    )


def _work(notebook: MasterNotebook, handed: SubmittedNotebook) -> frozenset[str]:
    given = {"", *(squeezed(cell.released) for cell in notebook.cells)}
    return frozenset(squeezed(cell.source) for cell in handed.cells) - given


def _most_worked_on(
    notebook: MasterNotebook, copies: list[SubmittedNotebook]
) -> SubmittedNotebook | None:
    versions = {_work(notebook, handed): handed for handed in copies}
    latest = [work for work in versions if work and not any(work < other for other in versions)]
    if len(latest) > 1:
        names = " and ".join(versions[work].filename for work in latest)
        raise Unreadable(
            f"{names} hold different answers to {notebook.filename}. Give that name to the one "
            "that counts"
        )
    return versions[latest[0]] if latest else None
