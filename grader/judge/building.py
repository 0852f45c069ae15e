"""Makes suites, by running the author's solution and wrong answers as a student's would run.

Each runs in a student process of its own, so the judge survives them, and no student meets them.
"""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from grader.details import Message
from grader.judge.author_cells import AuthorCell, cells_of_file, without_repeats
from grader.judge.checks.base import Check, NotebookCode, SolutionFails
from grader.judge.history import CellHistory
from grader.judge.problem import (
    BrokenProblem,
    EarlierAnswer,
    ProblemFolder,
    blame,
    generator,
    number_from,
)
from grader.judge.snippets.surroundings import Surroundings
from grader.judge.suite import Findings, Mistake, Suite
from grader.judge.trying import step, try_answers
from grader.limits import Limits
from grader.notebook import markers
from grader.notebook.read import Cell
from grader.runtime.session.process import Launcher, MachineFault
from grader.runtime.session.session import CellRun, Session, SessionConfig
from grader.runtime.session.watch import Stopped
from grader.runtime.wire.messages import Bind, Kind
from grader.runtime.wire.peer import JudgePeer

GRADED, PRACTICE = "graded", "practice"  # Names of draws. Validation makes more.

Found = TypeVar("Found")


class Given(NamedTuple):
    """What stands above a problem's answer in one handout."""

    source: str  # The variant's numbers as code, and then `given.py`.
    numbers: Mapping[str, Any]


@dataclass(frozen=True)
class _RunningSolution:
    """`checks.base.Solution`, and `suite.SolutionOnAnswers`."""

    builder: "SuiteBuilder"
    session: Session
    history: CellHistory
    rng: np.random.Generator

    @property
    def kinds(self) -> Mapping[str, Kind]:
        return self.builder.problem.kinds

    @property
    def parameters(self) -> Mapping[str, tuple[str, ...]]:
        return self.builder.problem.parameters

    @property
    def variant(self) -> Mapping[str, Any]:
        return dict(self.builder.given(self.builder.problem).numbers)

    @property
    def surroundings(self) -> Surroundings:
        return self.builder.surroundings

    @property
    def earlier_answers(self) -> list[str]:
        return [name for _, name in self.builder.problem.needs]

    @property
    def code(self) -> NotebookCode:
        return NotebookCode(self.history.sources, self.history.defined_in)

    def step(self, use: Callable[[JudgePeer], Found]) -> Found:
        return step(self.session, use, self.builder.limits)

    def carried(self, check: Check) -> Check:
        return check.carried(self)


@dataclass(frozen=True)
class SuiteBuilder:
    """For one variant of one problem."""

    prelude: str
    seed: str
    problem: ProblemFolder
    launcher: Launcher
    variant: str
    limits: Limits
    # By problem, the given cells of an earlier handout. They stand in for the course's own.
    handed_out: Mapping[str, Given] = field(default_factory=dict)

    def suite(self, draw: str) -> Suite:
        """It does not raise for a fault of the author's: the suite carries the fault."""
        try:
            (suite,) = self.suites([draw])
        except BrokenProblem as error:
            return replace(self._suite(self.problem.checks, draw), fault=str(error))
        return replace(suite, mistakes=functools.cache(lambda: self.mistakes(suite, rounds=1)))

    def suites(self, draws: Sequence[str]) -> list[Suite]:
        with self.running("solution.py") as (session, history):
            for name in self.problem.kinds.keys() - history.defined_in.keys():
                details = history.missing(name, self.problem.kinds[name], ()).details
                why = " ".join(each.text for each in details if isinstance(each, Message))
                raise BrokenProblem(f"{self.problem.label('solution.py')}: {why} Define it there.")
            return [self._prepared_suite(draw, session, history) for draw in draws]

    def mistakes(self, suite: Suite, rounds: int) -> list[Mistake]:
        """The wrong answers take turns in one process, each below a fresh run of the solution."""
        found, history = [], CellHistory()
        notebooks = {name: self._cells(name) for name in self.problem.answer_files("wrong")}
        with Session(self.launcher, self._config(*notebooks.values())) as session:
            for name, cells in notebooks.items():
                # A broken file costs a hint, not a grade. Validation reports it.
                with suppress(BrokenProblem):
                    self._run(session, cells, history)
                    findings = try_answers(suite, suite.checks, session, history)
                    if hint := self.problem.hint(name):
                        found.append(Mistake.of(hint, suite.checks, findings, rounds))
        return found

    def attempt(
        self, name: str, suites: Sequence[Suite], source: str | None = None
    ) -> tuple[list[Findings], CellHistory]:
        """Judges one of the problem's files, or `source` in its place."""
        with self.running(name, source) as (session, history):
            found = [try_answers(suite, suite.checks, session, history) for suite in suites]
            history.peak_cpu = session.peak_cpu
            return found, history

    def outputs(self, name: str) -> list[dict[str, Any]]:
        """What one of the problem's files prints and draws."""
        outputs: list[dict[str, Any]] = []
        with self.running(name, outputs=outputs):
            return outputs

    @contextmanager
    def running(
        self,
        name: str,
        source: str | None = None,
        outputs: list[dict[str, Any]] | None = None,
        watched: dict[str, Kind] | None = None,
    ) -> Iterator[tuple[Session, CellHistory]]:
        """A session that has run the file, after all that a notebook would have above it."""
        cells, history = self._cells(name, source), CellHistory()
        answers = watched or self.problem.kinds
        config = replace(self._config(cells), answers=answers, as_jupyter=outputs is not None)
        with Session(self.launcher, config) as session:
            last = self._run(session, cells, history)
            if outputs is not None:
                outputs += last.outputs
            yield session, history

    @contextmanager
    def running_on(
        self, values: Mapping[EarlierAnswer, bytes], functions: Mapping[EarlierAnswer, Any]
    ) -> Iterator[_RunningSolution]:
        """The solution, with a student's earlier answers in place of the earlier solutions'."""
        problem, history = self.problem, CellHistory()
        helpers: dict[str, Kind] = {name: "any" for _, name in problem.needs}
        config = self._config(self._cells("solution.py"))
        with Session(
            self.launcher, replace(config, answers=helpers | dict(problem.kinds))
        ) as session:
            session.peer.offered = {name: function for (_, name), function in functions.items()}
            self._run(session, self._prelude_cells(), history)
            for each in (*problem.earlier, problem):
                self._run(session, self._cells_of(each, "solution.py"), history)
                own = {name: value for (id_, name), value in values.items() if id_ == each.id}
                own |= {name: b"" for id_, name in functions if id_ == each.id}
                if own:
                    self._bind(session, own)
            with session.isolated(list(problem.kinds), self._seed(GRADED)):
                yield _RunningSolution(self, session, history, generator())

    def _bind(self, session: Session, values: dict[str, bytes]) -> None:
        try:
            session.step(lambda peer: peer.ask(Bind(values, for_good=True)), self.limits)
        except Stopped as stopped:
            raise BrokenProblem(stopped.accident.explanation) from None

    @functools.cached_property
    def surroundings(self) -> Surroundings:
        problems = (*self.problem.earlier, self.problem)
        given = [self.prelude, *(self.given(each).source for each in problems)]
        return Surroundings.of(given, [each.text("solution.py") for each in problems])

    def given(self, problem: ProblemFolder) -> Given:
        if problem.id in self.handed_out:
            return self.handed_out[problem.id]
        numbers = problem.numbers(self.seed, self.variant)
        return Given(problem.given(self.seed, self.variant), numbers)

    def _cells(self, name: str, source: str | None = None) -> list[AuthorCell]:
        cells = self._prelude_cells()
        for earlier in self.problem.earlier:
            cells += self._cells_of(earlier, "solution.py")
        return cells + self._cells_of(self.problem, name, source)

    def _prelude_cells(self) -> list[AuthorCell]:
        return cells_of_file(self.prelude, _prelude_label)

    def _cells_of(
        self, problem: ProblemFolder, name: str, source: str | None = None
    ) -> list[AuthorCell]:
        text = problem.text(name) if source is None else source
        files = [("given.py", self.given(problem).source)]
        if name not in ("stub.py", "solution.py"):
            files.append(("solution.py", without_repeats(problem, text)))
        return [
            cell
            for file, code in [*files, (name, text)]
            for cell in cells_of_file(
                code, functools.partial(problem.label, file), file == "stub.py"
            )
        ]

    def _config(self, *notebooks: list[AuthorCell]) -> SessionConfig:
        libraries = markers.heavy_libraries(cell.source for cells in notebooks for cell in cells)
        return SessionConfig(self.limits, libraries, self.problem.data, self.problem.kinds)

    def _run(self, session: Session, cells: list[AuthorCell], history: CellHistory) -> CellRun:
        run = CellRun()
        for number, cell in enumerate(cells, len(history.sources) + 1):
            run = session.run(cell.source, number, replaces=True)
            history.add(Cell(number, "code", cell.source), run)
            if run.accident:
                raise BrokenProblem(f"{cell.label(None)} {run.accident.explanation}.")
            if (error := run.error) and not cell.has_gaps:
                where = cell.label(error.line if error.cell == number else error.outer_line)
                raise BrokenProblem(f"{where}: {error.kind}: {error.message}. Fix that line.")
        return run

    def _seed(self, draw: str) -> int:
        return number_from(self.seed, self.problem.id, draw, "chance") % 2**32

    def _suite(self, checks: tuple[Check, ...], draw: str) -> Suite:
        problem = self.problem
        return Suite(
            id=problem.id,
            title=problem.title,
            checks=checks,
            kinds=dict(problem.kinds),
            limits=self.limits,
            seed=self._seed(draw),
            label=problem.label,
            needs=problem.needs,
            solution=None if draw == PRACTICE else self,
        )

    def _prepared_suite(self, draw: str, session: Session, history: CellHistory) -> Suite:
        checks = []
        with session.isolated(list(self.problem.kinds), self._seed(draw)):
            for check in self.problem.checks:
                rng = generator(self.seed, self.problem.id, check.name, draw)
                checks.append(self._prepared(check, _RunningSolution(self, session, history, rng)))
        return self._suite(tuple(checks), draw)

    def _prepared(self, check: Check, solution: _RunningSolution) -> Check:
        failing = f"{self.problem.label('solution.py')} fails {check.name}"
        try:
            return check.prepare(solution)
        except Stopped as stopped:
            raise BrokenProblem(f"{failing}: it {stopped.accident.explanation}.") from None
        except SolutionFails as error:
            raise BrokenProblem(f"{failing}: {error}\nFix the solution or the check.") from None
        except (MachineFault, BrokenProblem):
            raise
        except Exception as error:
            raise blame(error, self.problem.label) from None


def _prelude_label(line: int | None) -> str:
    return f"problems/prelude.py, line {line}" if line else "problems/prelude.py"
