"""Runs a notebook's cells in one confined process, and learns what the reference does there."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.courses.inprocess.causes import obstacle
from grader.courses.inprocess.running import Kernel
from grader.courses.inprocess.written_files import WrittenFiles, overlaid, written_files
from grader.courses.nbgrader.master import Master, MasterNotebook
from grader.courses.nbgrader.pictures import KnownPictures
from grader.courses.nbgrader.rebuild import Step
from grader.courses.nbgrader.scoring import CellScore, score_cell
from grader.limits import MB, Limits
from grader.notebook.blank import BLANK_ERROR
from grader.notebook.write import NewCell, notebook_bytes
from grader.runtime.session.process import Launcher
from grader.runtime.session.session import CellRun, Session

_WORTH_TRYING_FROM = 3


class Runner:
    def __init__(self, master: Master) -> None:
        self.master = master
        code = [c.solved for n in master.notebooks for c in n.cells if c.kind == "code"]
        self._kernel = Kernel(code, master.files)
        self.opens_notebooks = self._kernel.opens_notebooks
        self._references: dict[str, Reference] = {}
        self._pictures: dict[str, KnownPictures] = {}
        self._graded: Counter[str] = Counter()

    def session(
        self,
        launcher: Launcher,
        files: dict[str, bytes],
        limits: Limits | None = None,
        known: KnownPictures | None = None,
    ) -> Session:
        every = files | self.master.outside_files
        environment = {"NBGRADER_EXECUTION": "autograde", **(known.environment if known else {})}
        return self._kernel.session(launcher, every, limits or self.master.limits, **environment)

    def written(
        self, notebook: MasterNotebook, session: Session, given: dict[str, bytes]
    ) -> WrittenFiles:
        """A later notebook may need all of them. After the last, they only go to autograded/."""
        limits = self.master.limits
        if notebook is self.master.notebooks[-1]:
            return written_files(session, given, limits, limits.output_mb * MB // 2)
        return written_files(session, given, limits, limits.disk_mb * MB)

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
            self._references[notebook.name] = self._solve(notebook, launcher, KnownPictures())
        return self._references[notebook.name]

    def known_pictures(self, notebook: MasterNotebook, launcher: Launcher) -> KnownPictures | None:
        """None for the first few notebooks, or if a test can tell that a figure was not drawn."""
        self._graded[notebook.name] += 1
        if self._graded[notebook.name] == _WORTH_TRYING_FROM:
            reference = self.reference(notebook, launcher)
            known = KnownPictures(reference.runs)
            if known.pictures and self._solve(notebook, launcher, known).agrees_with(reference):
                self._pictures[notebook.name] = known
        return self._pictures.get(notebook.name)

    def _solve(
        self, notebook: MasterNotebook, launcher: Launcher, known: KnownPictures
    ) -> "Reference":
        files = self.own_files(notebook, launcher)
        with self.session(launcher, files, known=known) as session:
            runs = [run for _, run in run_steps(session, solved_steps(notebook))]
            written = self.written(notebook, session, files).kept
        scores = {
            place: score_cell(cell, runs[place], runs[place], self.master.ignored_stderr)
            for place, cell in enumerate(notebook.cells)
            if cell.role == "test"
        }
        return Reference(notebook, runs, scores, written, session.peak_cpu)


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

    def agrees_with(self, other: "Reference") -> bool:
        errors = zip(self.runs, other.runs, strict=True)
        return self.scores == other.scores and all(a.finished == b.finished for a, b in errors)

    def fails(self, place: int) -> bool:
        return self.scores[place].status != "passed"

    def earns_nothing(self, place: int) -> bool:
        """Whether the source has a solution, and this test gives it nothing."""
        if not self.fails(place) or self.scores[place].score:
            return False
        question = next(q for q in self.notebook.questions() if place in q.tests)
        runs = (self.runs[at] for at in (*question.answers, place))
        return not any(run.error and run.error.kind == BLANK_ERROR for run in runs)

    def obstacle(self, place: int) -> str:
        """What this machine lacks, if that may be why the reference fails this test."""
        own = self.runs[place]
        if not self.fails(place) or own.finished or (own.error and own.error.kind == BLANK_ERROR):
            return ""
        return obstacle([(self._name(at), run) for at, run in enumerate(self.runs[: place + 1])])

    def _name(self, place: int) -> str:
        name = self.notebook.cells[place].id or place + 1
        return f"the reference's cell {name} in {self.notebook.filename}"
