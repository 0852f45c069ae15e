"""Reads a notebook or a course that is to be imported, whichever tool it was written for."""

import re
import shutil
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from grader import files
from grader.courses.importing import from_nbgrader, from_otter
from grader.courses.importing.draft import Draft
from grader.courses.native.outline.reading import read_authored, read_outline
from grader.courses.nbgrader.assignment import NbgraderAssignment
from grader.courses.nbgrader.course import NbgraderCourse
from grader.courses.otter.source import read_master
from grader.errors import BrokenProblem, GraderError, WrongCall
from grader.judge.problem import read_files
from grader.notebook.read import Cell, metadata_at

_OTTER = re.compile(r"^\s*(#\s*)?(BEGIN QUESTION|ASSIGNMENT CONFIG)\b", re.M | re.I)
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_-]+")


def read_source(path: Path, name: str | None) -> Iterator[Draft | GraderError]:
    """One for each notebook. In a course, a notebook that cannot be read does not stop the rest."""
    if path.is_dir():
        if name:
            raise WrongCall("--name goes with one notebook, and this is a folder.")
        yield from _nbgrader_course(path.resolve())
        return
    name = _as_name(name or path.stem)
    cells = read_authored(path)
    if any(cell.kind != "code" and _OTTER.search(cell.source) for cell in cells):
        draft = from_otter.draft_of(name, path.name, read_master(path))
        draft.data = _mentioned_files(path, cells, but=draft.private.keys()) | draft.data
    elif any(_is_nbgraders(cell) for cell in cells):
        draft = _nbgrader_notebook(path.resolve(), name, cells)
    else:
        try:
            outline = read_outline(name, path.name, cells)
        except BrokenProblem as error:
            why = "It has no nbgrader metadata and no Otter question, so it was read as ours."
            raise BrokenProblem(f"{error}\n{why}") from None
        draft = Draft(outline, _mentioned_files(path, cells), was_handed_out=False)
    yield draft


def _as_name(text: str) -> str:
    return _NOT_IN_A_NAME.sub("-", text).strip("-_") or "assignment"


def _is_nbgraders(cell: Cell) -> bool:
    return any(metadata_at(cell.metadata, "nbgrader", key) for key in ("grade", "solution", "task"))


def _mentioned_files(
    notebook: Path, cells: Sequence[Cell], but: Collection[str] = ()
) -> dict[str, bytes]:
    """The files, folders and modules beside the notebook whose names stand in its code."""
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    modules = re.findall(r"^\s*(?:from|import) +(\w+)", code, re.M)
    found: dict[str, bytes] = {}
    for path in sorted(notebook.parent.iterdir()):
        quoted = re.search(
            rf"""(["']|["']\./|[!%].* ){re.escape(path.name)}(["'/ ]|$)""", code, re.M
        )
        imported = path.name.removesuffix(".py") in modules
        if path.name.startswith(".") or path.suffix == ".ipynb" or not (quoted or imported):
            continue
        if path.is_dir():
            found |= {f"{path.name}/{name}": data for name, data in read_files(path).items()}
        elif path != notebook:
            found[path.name] = path.read_bytes()
    return {name: data for name, data in found.items() if name not in but}


def _nbgrader_course(folder: Path) -> Iterator[Draft | GraderError]:
    """The folder is the course, its source/ or one assignment in that."""
    roots = (root for root in (folder, *folder.parents[:2]) if _is_course(root))
    if (root := next(roots, None)) is None:
        raise WrongCall(f"{folder} is not an nbgrader course. Name one, or a notebook.")
    course = NbgraderCourse(root)
    for assignment in course.assignments():
        if folder != root and not course.config.folder("source", assignment).is_relative_to(folder):
            continue
        try:
            master = _master(course, assignment).master
        except GraderError as error:
            yield error
            continue
        for notebook in master.notebooks:
            name = assignment if len(master.notebooks) == 1 else f"{assignment}-{notebook.name}"
            label = f"{assignment}/{notebook.filename}"
            yield from_nbgrader.draft_of(_as_name(name), label, notebook, master)


def _is_course(folder: Path) -> bool:
    return NbgraderCourse.is_declared_in(folder) or NbgraderCourse.is_laid_out_in(folder)


def _master(course: NbgraderCourse, assignment: str) -> NbgraderAssignment:
    opened = course.assignment(assignment)
    assert isinstance(opened, NbgraderAssignment)
    return opened


def _nbgrader_notebook(path: Path, name: str, cells: Sequence[Cell]) -> Draft:
    """In a course it is read with that course's settings and files, and elsewhere with none."""
    master = None
    if path.parent.parent.name == "source":
        with suppress(GraderError):  # The fault may lie in the course's other files.
            master = _master(NbgraderCourse(path.parents[2]), path.parent.name).master
    if master is None:
        with tempfile.TemporaryDirectory() as root:
            folder = Path(root, "source", name)
            files.write(folder / path.name, path.read_bytes())
            for file, content in _mentioned_files(path, cells).items():
                files.write(folder / file, content)
            for templates in path.parent.glob("autotests.yml"):
                shutil.copy(templates, root)
            master = _master(NbgraderCourse(Path(root)), name).master
    notebook = next(each for each in master.notebooks if each.name == path.stem)
    return from_nbgrader.draft_of(name, path.name, notebook, master)
