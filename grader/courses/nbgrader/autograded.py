"""Writes autograded/ as `nbgrader autograde` does, and valid whatever the student's code showed."""

import datetime as dt
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from grader import files
from grader.courses.inprocess.written_files import overlaid
from grader.courses.nbgrader.config import CourseConfig
from grader.courses.nbgrader.master import MasterNotebook
from grader.courses.nbgrader.rebuild import Step
from grader.errors import GraderError
from grader.lms.layout import TIMESTAMP
from grader.notebook.blank import squeezed
from grader.runtime.session.session import CellRun

_JSON_TYPE = re.compile(r"application/(.*\+)?json")
# Student code chooses the names of the files that it writes, so only ordinary ones are kept.
_PLAIN_PATH = re.compile(r"(?:[^./\\:][^/\\:]{0,59}(?:/(?!$)|$)){1,8}")
_NOT_KEPT = re.compile(r"\.(ipynb|pyc)(/|$)|^timestamp\.txt", re.I)
_MOST_FILES = 200
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


class AutogradedFolder:
    """One assignment's part of autograded/."""

    def __init__(self, config: CourseConfig, assignment: str) -> None:
        self._config = config
        self._assignment = assignment
        steps = ("source", "submitted", "autograded")
        *kept, written = (config.folder(step, assignment, "x").resolve() for step in steps)
        if any(written.is_relative_to(f) or f.is_relative_to(written) for f in kept):
            raise GraderError(
                "nbgrader_config.py puts autograded notebooks among the source or the submissions, "
                "which would overwrite them. Give `autograded_directory` a folder of its own."
            )

    def of(self, student: str) -> Path:
        if student in ("", ".", "..") or Path(student).name != student:
            raise GraderError(f"{student!r} cannot name a folder. Rename that submission.")
        return self._config.folder("autograded", self._assignment, student)

    def write(self, student: str, time: dt.datetime | None, contents: dict[str, bytes]) -> None:
        folder = self.of(student)
        if time:
            stamp = f"{time.astimezone(dt.UTC):%Y-%m-%d %H:%M:%S.%f} UTC"
            contents = overlaid(contents, {TIMESTAMP: stamp.encode()})
        if folder.is_dir():
            shutil.rmtree(folder)
        for name, content in contents.items():
            files.write(folder / name, content)


def worth_keeping(written: dict[str, bytes], room: int) -> dict[str, bytes]:
    """Of the files that a notebook wrote, those that go beside it."""
    kept: dict[str, bytes] = {}
    for name, content in written.items():
        is_ordinary = _PLAIN_PATH.fullmatch(name) and not _NOT_KEPT.search(name)
        if is_ordinary and len(content) <= room and len(kept) < _MOST_FILES:
            kept[name] = content
            room -= len(content)
    return kept


def autograded_notebook(
    notebook: MasterNotebook, ran: Sequence[tuple[Step, CellRun]], output_lines: int
) -> bytes:
    cells, count = [], 0
    for number, (step, run) in enumerate(ran, 1):
        given = None if step.place is None else notebook.cells[step.place]
        cell: dict[str, Any] = {
            "cell_type": step.kind,
            "id": f"cell-{number}",
            "metadata": given.metadata if given and given.id else {},
            "source": step.source.splitlines(keepends=True),
        }
        if step.kind == "code":
            count += step.runs
            cell["execution_count"] = count if step.runs else None
            cell["outputs"] = [
                *_outputs(run.outputs, count, output_lines),
                *_ending(step, run, ran),
            ]
        elif step.attachments:
            cell["attachments"] = {name: _bundle(data) for name, data in step.attachments.items()}
        cells.append(cell)
    metadata = {
        "kernelspec": _KERNEL | notebook.kernelspec,
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    }
    stored = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return msgspec.json.format(msgspec.json.encode(stored), indent=1) + b"\n"


def blank_answers(notebook: MasterNotebook, saved: bytes | None) -> list[str]:
    """The answer cells of an autograded notebook that are still as they were given."""
    blanks = {cell.id: squeezed(cell.released) for cell in notebook.cells if cell.is_answer}
    cells = msgspec.json.decode(saved)["cells"] if saved else []
    found = ((c["metadata"].get("nbgrader", {}).get("grade_id"), c["source"]) for c in cells)
    return [id_ for id_, lines in found if blanks.get(id_) == squeezed("".join(lines))]


def _outputs(outputs: Iterable[dict[str, Any]], count: int, lines: int) -> Iterator[dict[str, Any]]:
    for output in outputs:
        kind = output.get("output_type")
        if kind == "stream" and lines:
            text = str(output.get("text", "")).split("\n")
            if 0 < lines < len(text):
                text = [*text[: lines - 1], "... Output truncated ..."]
            lines -= len(text) if lines > 0 else 0
            name = "stderr" if output.get("name") == "stderr" else "stdout"
            yield {"output_type": kind, "name": name, "text": "\n".join(text)}
        elif kind in ("display_data", "execute_result"):
            metadata = output.get("metadata")
            shown = {"output_type": kind, "data": _bundle(output.get("data"))}
            shown["metadata"] = metadata if isinstance(metadata, dict) else {}
            yield shown | ({"execution_count": count} if kind == "execute_result" else {})


def _bundle(data: object) -> dict[str, Any]:
    def is_text(value: object) -> bool:
        return all(
            isinstance(line, str) for line in (value if isinstance(value, list) else [value])
        )

    items = data.items() if isinstance(data, dict) else ()
    return {kind: value for kind, value in items if is_text(value) or _JSON_TYPE.fullmatch(kind)}


def _ending(
    own: Step, run: CellRun, ran: Sequence[tuple[Step, CellRun]]
) -> Iterator[dict[str, Any]]:
    if run.accident:
        name = "CellTimeoutError" if run.accident.timed_out else "CellStopped"
        yield _error(name, f"The cell {run.accident.explanation}.", [])
    elif error := run.error:
        inner = ran[error.cell - 1][0] if 0 < error.cell <= len(ran) else own
        places = dict.fromkeys([(own, error.outer_line), (inner, error.line)])
        yield _error(error.kind, error.message, [_line(*place) for place in places])


def _line(step: Step, number: int) -> str:
    lines = step.source.split("\n")
    return f"----> {number} {lines[number - 1][:500]}" if 0 < number <= len(lines) else ""


def _error(name: str, message: str, lines: list[str]) -> dict[str, Any]:
    traceback = [*filter(None, lines), f"{name}: {message}".removesuffix(": ")]
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": traceback}
