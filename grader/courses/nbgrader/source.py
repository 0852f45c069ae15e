"""Reads source/ASSIGNMENT into a `Master`, by the steps of `nbgrader generate_assignment`."""

import copy
import glob
import json
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from grader.courses.inprocess.running import modules_in, with_time_limit
from grader.courses.nbgrader.autotests import write_out_autotests
from grader.courses.nbgrader.config import CourseConfig
from grader.courses.nbgrader.data_files import outside_files, own_files, shipped_notebooks
from grader.courses.nbgrader.master import Master, MasterCell, MasterNotebook, Role
from grader.errors import GraderError, WrongCall
from grader.limits import Limits
from grader.notebook.read import read_notebook
from grader.runtime.session.process import Launcher
from grader.runtime.session.session import SessionConfig
from grader.settings import Settings

_SOURCE_LIMITS = Limits(file_mb=1024)  # An instructor's notebook may hold large outputs.
_SCORED = ("manual", "test", "task")
_OTTERS = re.compile(r"BEGIN QUESTION|otter\.Notebook\(")
_FLAGS = ("grade", "solution", "locked", "task")
_HEADING = re.compile(r"^#{1,6} +([^<\n]{0,80}[^<\s#])[ #]*$", re.M)
_FENCED = re.compile(r"^```.*?^```", re.M | re.S)
_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"


def read_master(
    config: CourseConfig,
    name: str,
    settings: Settings,
    launcher: Callable[[], Launcher],
    time_limit: float | None = None,
) -> Master:
    """It calls `launcher`, and closes what that gives, only for a notebook with an AUTOTEST."""
    from nbgrader import preprocessors as steps

    paths = notebook_paths(config, name)
    files = own_files(config, name)
    limits = _limits(settings.limits, config.make(steps.Execute).timeout, time_limit)
    notebooks = []
    for path in paths:
        notebook = read_source(config, path)
        label = label_of(config, path)
        _require_python(label, kernelspec := notebook.metadata.get("kernelspec") or {})
        session_config = SessionConfig(limits, files=files, as_jupyter=True)
        write_out_autotests(config, path, label, notebook, launcher, session_config)
        cells = tuple(_released(config, label, notebook.cells))
        notebooks.append(MasterNotebook(path.stem, cells, _plain(kernelspec)))
    _require_points(config, name, notebooks)
    code = [cell.solved for each in notebooks for cell in each.cells if cell.kind == "code"]
    own = config.settings.Autograde.get("exclude_overwriting", {}).get(name, [])
    ignoring = config.make(steps.IgnorePattern)
    return Master(
        name,
        _with_parts(notebooks),
        files,
        (*settings.student_files, *(glob.escape(Path(file).as_posix()) for file in own)),
        limits,
        ignoring.pattern if ignoring.enabled else "",
        config.make(steps.LimitOutput).max_lines,
        outside_files(config, name, [*code, *modules_in(files)], settings.libraries, limits),
        tuple(shipped_notebooks(config, name, files, limits)),
    )


def notebook_paths(config: CourseConfig, name: str) -> list[Path]:
    if name not in (known := config.assignments()):
        source = label_of(config, config.folder("source", name))
        raise WrongCall(
            f"There is no assignment {name}: {source} holds no notebook. "
            f"There are: {', '.join(known[:30]) or 'none'}."
        )
    return sorted(config.folder("source", name).glob("[!.]*.ipynb"))


def label_of(config: CourseConfig, path: Path) -> str:
    return str(path.relative_to(config.root) if path.is_relative_to(config.root) else path)


def read_source(config: CourseConfig, path: Path) -> Any:
    """The notebook between its header and footer, with its metadata in the present schema."""
    from nbgrader.preprocessors import IncludeHeaderFooter

    frame = config.make(IncludeHeaderFooter)
    notebook = _read(config, path)
    if frame.enabled and frame.header:
        notebook.cells = _read(config, config.path(frame.header)).cells + notebook.cells
    if frame.enabled and frame.footer:
        notebook.cells += _read(config, config.path(frame.footer)).cells
    ids = Counter(cell.metadata.get("nbgrader", {}).get("grade_id") for cell in notebook.cells)
    for repeated in (id_ for id_, count in ids.items() if id_ and count > 1):
        raise GraderError(
            f"{label_of(config, path)}: two cells have the grade_id {repeated}. Rename one."
        )
    return notebook


def _read(config: CourseConfig, path: Path) -> Any:
    from nbformat import from_dict
    from nbgrader.nbgraderformat import MetadataValidator

    label = label_of(config, path)
    try:
        read = read_notebook(label, path.read_bytes(), _SOURCE_LIMITS)
    except OSError as error:
        raise GraderError(f"{label} cannot be read: {error.strerror}.") from None
    cells = [
        {"cell_type": c.kind, "source": c.source, "metadata": c.metadata}
        | ({"attachments": c.attachments} if c.attachments else {})
        for c in read.cells
    ]
    # nbgrader's steps work on nbformat's nodes.
    notebook: Any = from_dict({"cells": cells, "metadata": read.metadata})  # type: ignore[no-untyped-call]
    validator = MetadataValidator()
    validator.log = config.directory.log
    for number, cell in enumerate(notebook.cells, 1):
        try:
            _upgrade(validator, cell)
        except (ValueError, TypeError, AttributeError) as error:
            raise GraderError(f"{label}, cell {number}: bad nbgrader metadata: {error}.") from None
    return notebook


def _upgrade(validator: Any, cell: Any) -> None:
    stated = cell.metadata.get("nbgrader") or {}
    flags = {flag: bool(stated.get(flag)) for flag in _FLAGS}
    carries_points = flags["grade"] or flags["task"]
    if carries_points and not stated.get("grade_id"):
        raise ValueError("the cell carries points, so give it a grade_id")
    if not any(flags.values()) or not stated.get("grade_id"):
        cell.metadata.pop("nbgrader", None)
        return
    validator.upgrade_cell_metadata(cell)
    # Editors other than nbgrader's leave out flags, and write points as text.
    stated.update(flags, schema_version=3, grade_id=str(stated["grade_id"]))
    points = float(stated.pop("points", 0) or 0) if carries_points else stated.pop("points", 0)
    if carries_points:
        if not math.isfinite(points):
            raise ValueError(f"{points} is not a number of points")
        stated["points"] = max(0.0, points)
    cell.metadata["nbgrader"] = stated


def _require_python(label: str, kernelspec: dict[str, Any]) -> None:
    language = str(kernelspec.get("language") or "python")
    if "python" not in language.lower():
        raise GraderError(f"{label} is in {language}. Only Python notebooks can be graded.")


def _require_points(config: CourseConfig, name: str, notebooks: list[MasterNotebook]) -> None:
    folder = label_of(config, config.folder("source", name))
    graded = [each for each in notebooks if any(cell.role in _SCORED for cell in each.cells)]
    for notebook in (each for each in notebooks if each not in graded):
        if any(_OTTERS.search(cell.solved) for cell in notebook.cells):
            raise GraderError(
                f"{folder}/{notebook.filename} is written for Otter, and has no nbgrader tests. "
                f"Run `grader grade {notebook.name}` in the folder of Otter's master notebook."
            )
    if not graded:
        raise GraderError(
            f"{folder} has no tests: no cell is marked as nbgrader's test, task or manually "
            "graded answer. Give the cells their types in Jupyter's nbgrader toolbar."
        )


def _released(config: CourseConfig, label: str, cells: list[Any]) -> Iterator[MasterCell]:
    from nbgrader import preprocessors as steps

    before = [steps.LockCells, steps.ClearSolutions, steps.ComputeChecksums]
    after = [steps.ClearHiddenTests, steps.ClearMarkScheme, steps.ComputeChecksums]
    made = {step: config.make(step) for step in {*before, *after}}
    made[steps.ClearSolutions].code_stub.setdefault("python", _STUB)
    made[steps.ClearMarkScheme].check_attachment_leakage = False
    for step in made.values():  # Validation reports a region in the wrong kind of cell.
        step.enforce_metadata = False

    def apply(chosen: list[Any], cell: Any, number: int) -> Any:
        cell = copy.deepcopy(cell)
        try:
            for step in (made[step] for step in chosen if made[step].enabled):
                step.preprocess_cell(cell, {"language": "python"}, number)
        except RuntimeError as error:
            name = cell.metadata.get("nbgrader", {}).get("grade_id") or number
            raise GraderError(f"{label}, cell {name}: {error}. Check its markers.") from None
        return cell

    for number, cell in enumerate(cells, 1):
        cell.pop("outputs", None)
        graded = apply(before, cell, number)
        released = apply(after, graded, number)
        stated = released.metadata.get("nbgrader", {})
        yield MasterCell(
            cell.cell_type,
            _role(cell.cell_type, stated),
            cell.source,
            graded.source,
            released.source,
            _plain(graded.metadata),
            _plain(cell.get("attachments") or {}),
            stated.get("grade_id", ""),
            stated.get("checksum", ""),
            stated.get("points", 0.0),
        )


def _role(kind: str, stated: dict[str, Any]) -> Role:
    if not stated:
        return "plain"
    carries_points = stated["grade"] or stated["task"]
    if stated["solution"]:
        return "manual" if carries_points else "answer"
    if stated["grade"] and kind == "code":
        return "test"
    return "task" if carries_points else "locked"


def _with_parts(notebooks: list[MasterNotebook]) -> tuple[MasterNotebook, ...]:
    """A grade_id that two notebooks share takes its notebook's name in front."""
    uses = Counter(c.id for notebook in notebooks for c in notebook.cells if c.role in _SCORED)

    def named(notebook: MasterNotebook) -> Iterator[MasterCell]:
        title = ""
        for cell in notebook.cells:
            if cell.kind == "markdown" and not cell.is_answer:
                title = [title, *_HEADING.findall(_FENCED.sub("", cell.released))][-1]
            part = cell.id if uses[cell.id] == 1 else f"{notebook.name}.{cell.id}"
            yield replace(cell, part=part, title=title or part) if cell.role in _SCORED else cell

    return tuple(replace(notebook, cells=tuple(named(notebook))) for notebook in notebooks)


def _limits(stated: Limits, timeout: int | None, time_limit: float | None) -> Limits:
    """--time-limit outranks course.toml, which outranks nbgrader's time-out."""
    theirs = timeout if timeout and timeout > 0 else stated.notebook_cpu_seconds
    changed = stated.cpu_seconds != Limits().cpu_seconds
    return with_time_limit(
        stated, min(time_limit or (stated.cpu_seconds if changed else theirs), 10**5)
    )


def _plain(node: Any) -> dict[str, Any]:
    plain: dict[str, Any] = json.loads(json.dumps(node))
    return plain
