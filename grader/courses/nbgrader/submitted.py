"""Reads a student's notebooks, and decides which of the source's notebooks each one is."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from grader.courses.nbgrader.data_files import cells_digest
from grader.courses.nbgrader.master import SKIP_TAG, Master, MasterNotebook
from grader.courses.nbgrader.texts import defined
from grader.limits import Limits
from grader.notebook.blank import squeezed
from grader.notebook.read import Cell, Unreadable, metadata_at, read_cells, read_notebook


@dataclass(frozen=True)
class SubmittedCell:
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
    cells: list[SubmittedCell]
    kernel: str = ""


def read_submitted(filename: str, content: bytes, limits: Limits) -> SubmittedNotebook:
    notebook = read_notebook(filename, content, limits)
    submitted = [
        SubmittedCell(
            cell.number,
            cell.kind,
            cell.source,
            str(metadata_at(cell.metadata, "nbgrader", "grade_id") or ""),
            str(metadata_at(cell.metadata, "nbgrader", "checksum") or ""),
            isinstance(tags := cell.metadata.get("tags"), list) and SKIP_TAG in tags,
            cell.attachments,
        )
        for cell in notebook.cells
    ]
    kernel = str(metadata_at(notebook.metadata, "kernelspec", "name") or "")
    return SubmittedNotebook(filename, content, submitted, kernel)


def match_notebooks(master: Master, files: Mapping[str, bytes]) -> dict[str, SubmittedNotebook]:
    """By the source notebook's name. It raises Unreadable rather than score lost work as 0.

    A file with the expected name counts, unless it is blank or damaged and another has the work.
    """
    readable: dict[str, SubmittedNotebook] = {}
    damaged: dict[str, Unreadable] = {}
    expected = {notebook.filename for notebook in master.notebooks}
    for filename, content in files.items():
        if _is_shipped(master, filename, content):
            if filename in expected or len(files) == 1:
                damaged[filename] = Unreadable(f"{filename} is a copy of one that the course ships")
            continue
        try:
            readable[filename] = read_submitted(filename, content, master.limits)
        except Unreadable as error:
            damaged[filename] = error
    renamed: dict[str, list[SubmittedNotebook]] = {
        notebook.name: [] for notebook in master.notebooks
    }
    for submitted in (readable[name] for name in readable if name not in expected):
        likeness = {n.name: _likeness(n, submitted) for n in master.notebooks}
        if likeness[likest := max(likeness, key=likeness.__getitem__)] > 0:
            renamed[likest].append(submitted)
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


def _is_shipped(master: Master, filename: str, content: bytes) -> bool:
    """Whether this came from an archive of the course's, as a worked example may."""
    if not master.shipped_notebooks:
        return False
    names, digests = zip(*master.shipped_notebooks, strict=True)
    expected = [notebook.filename for notebook in master.notebooks]
    if filename not in expected and filename.rpartition("/")[2] in set(names) - set(expected):
        return True
    try:
        digest = cells_digest(read_cells(filename, content, master.limits))
    except Unreadable:
        return False
    blanks = (cells_digest(Cell(0, c.kind, c.released) for c in n.cells) for n in master.notebooks)
    return digest in digests and digest not in blanks


def _likeness(notebook: MasterNotebook, submitted: SubmittedNotebook) -> float:
    named = notebook.name.casefold() in submitted.filename.casefold()
    return (_shared_cells(notebook, submitted) + named) / (len(notebook.cells) + 1)


def has_cells_of(notebook: MasterNotebook, submitted: SubmittedNotebook) -> bool:
    ids = {cell.id for cell in notebook.cells if cell.id}
    return any(cell.id in ids for cell in submitted.cells) or _shared_cells(notebook, submitted) > 0


def _shared_cells(notebook: MasterNotebook, submitted: SubmittedNotebook) -> int:
    ids = {cell.id for cell in submitted.cells}
    texts = {squeezed(cell.source) for cell in submitted.cells}
    names = {name for cell in submitted.cells for name in defined(cell.source)}
    return sum(
        (bool(cell.id) and cell.id in ids)
        + (bool(cell.released) and not cell.is_answer and squeezed(cell.released) in texts)
        + (cell.is_answer and not names.isdisjoint(defined(cell.solved)))
        for cell in notebook.cells
    )


def _work(notebook: MasterNotebook, submitted: SubmittedNotebook) -> frozenset[str]:
    given = {"", *(squeezed(cell.released) for cell in notebook.cells)}
    return frozenset(squeezed(cell.source) for cell in submitted.cells) - given


def _most_worked_on(
    notebook: MasterNotebook, copies: list[SubmittedNotebook]
) -> SubmittedNotebook | None:
    versions = {_work(notebook, submitted): submitted for submitted in copies}
    latest = [work for work in versions if work and not any(work < other for other in versions)]
    if len(latest) > 1:
        names = " and ".join(versions[work].filename for work in latest)
        raise Unreadable(
            f"{names} hold different answers to {notebook.filename}. Give that name to the one "
            "that counts"
        )
    return versions[latest[0]] if latest else None
