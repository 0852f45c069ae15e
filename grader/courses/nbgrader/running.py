"""Runs a notebook's cells in one confined process, and learns what the reference does there."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from grader.courses.nbgrader.master import Master, MasterNotebook
from grader.courses.nbgrader.preloading import preloaded
from grader.courses.nbgrader.rebuild import Step
from grader.courses.nbgrader.scoring import CellScore, score_cell
from grader.courses.nbgrader.written_files import overlaid, written_files
from grader.limits import Limits
from grader.notebook.write import NewCell, notebook_bytes
from grader.runtime.session.process import Launcher
from grader.runtime.session.session import CellRun, Session, SessionConfig

_OPENS_NOTEBOOKS = re.compile(r"ipynb|nbimporter|importnb")
# These tell of the machine, not of an answer.
_ABSENT = ("ModuleNotFoundError", "ImportError")
_OUT_OF_REACH = ("FileNotFoundError", "PermissionError", "URLError", "ConnectionError", "gaierror")


class Runner:
    def __init__(self, master: Master) -> None:
        self.master = master
        code = [c.solved for n in master.notebooks for c in n.cells if c.kind == "code"]
        code += [c.decode(errors="replace") for n, c in master.files.items() if n.endswith(".py")]
        self._libraries = preloaded(code, list(master.files))
        self.opens_notebooks = any(map(_OPENS_NOTEBOOKS.search, code))
        self._references: dict[str, Reference] = {}

    def session(
        self, launcher: Launcher, files: Mapping[str, bytes], limits: Limits | None = None
    ) -> Session:
        environment = {"NBGRADER_EXECUTION": "autograde"}
        limits = limits or self.master.limits
        session_config = SessionConfig(
            limits, self._libraries, files, as_jupyter=True, environment=environment
        )
        return Session(launcher, session_config)

    def own_files(self, notebook: MasterNotebook, launcher: Launcher) -> dict[str, bytes]:
        """The folder that the source's own cells run in."""
        notebooks = {
            n.filename: notebook_bytes(
                [NewCell(str(i), c.kind, c.solved, c.metadata) for i, c in enumerate(n.cells)]
            )
            for n in self.master.notebooks
            if self.opens_notebooks
        }
        files = self.master.files | notebooks
        for earlier in self.master.notebooks[: self.master.notebooks.index(notebook)]:
            files = overlaid(files, self.reference(earlier, launcher).written)
        return files

    def reference(self, notebook: MasterNotebook, launcher: Launcher) -> "Reference":
        if notebook.name not in self._references:
            steps, files = solved_steps(notebook), self.own_files(notebook, launcher)
            with self.session(launcher, files) as session:
                runs = [run for _, run in run_steps(session, steps)]
                written = written_files(session, files, self.master.limits.output_mb)
            scores = {
                place: score_cell(cell, runs[place], runs[place], self.master.ignored_stderr)
                for place, cell in enumerate(notebook.cells)
                if cell.role == "test"
            }
            self._references[notebook.name] = Reference(
                notebook, runs, scores, written, session.peak_cpu
            )
        return self._references[notebook.name]


def solved_steps(notebook: MasterNotebook) -> list[Step]:
    cells = enumerate(notebook.cells)
    return [Step(cell.kind, cell.solved, place, place + 1, cell.skipped) for place, cell in cells]


def run_steps(session: Session, steps: Sequence[Step]) -> Iterator[tuple[Step, CellRun]]:
    for number, step in enumerate(steps, 1):
        yield step, session.run(step.source, number) if step.runs else CellRun()


@dataclass(frozen=True)
class Reference:
    notebook: MasterNotebook
    runs: list[CellRun]
    scores: dict[int, CellScore]
    written: dict[str, bytes]
    peak_cpu: float

    def fails(self, place: int) -> bool:
        return self.scores[place].status != "passed"

    def obstacle(self, place: int) -> str:
        """What this machine lacks, if that may be why the reference fails this test."""
        own = self.runs[place]
        if not self.fails(place) or (own.error and own.error.kind == "NotImplementedError"):
            return ""
        earlier = list(enumerate(self.runs[: place + 1]))
        for number, run in earlier if not own.finished else ():
            if run.error and run.error.kind in _ABSENT:
                name = run.error.missing.partition(".")[0]
                if run.error.kind == "ModuleNotFoundError" and name:
                    return (
                        f"the reference needs the library {name}, which is not installed. "
                        "Install it beside grader, and grade again"
                    )
                return f"{self._cell(number)} fails to import: {run.error.message}"
        for number, run in reversed(earlier) if not own.finished else ():
            if run.accident:
                return f"{self._cell(number)} {run.accident.explanation}"
            if run.error and run.error.kind in _OUT_OF_REACH:
                return (
                    f"{self._cell(number)} raises {run.error.kind}: {run.error.message}. The "
                    "sandbox has no network, and only the files that lie beside the source "
                    "notebook or under `libraries` in course.toml"
                )
        return ""

    def _cell(self, place: int) -> str:
        name = self.notebook.cells[place].id or place + 1
        return f"the reference's cell {name} in {self.notebook.filename}"
