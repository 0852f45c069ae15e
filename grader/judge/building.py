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
from grader.judge.checks.base import Check, SolutionFails
from grader.judge.history import CellHistory
from grader.judge.problem import BrokenProblem, ProblemFolder, blame, generator, number_from
from grader.judge.suite import Findings, Mistake, Suite
from grader.judge.trying import step, try_answers
from grader.limits import Limits
from grader.notebook import markers
from grader.notebook.read import Cell
from grader.runtime.session.process import Launcher, MachineFault
from grader.runtime.session.session import CellRun, Session, SessionConfig
from grader.runtime.session.watch import Stopped
from grader.runtime.wire.messages import Kind
from grader.runtime.wire.peer import JudgePeer

GRADED, PRACTICE = "graded", "practice"  # Names of draws. Validation makes more.

Found = TypeVar("Found")


class Given(NamedTuple):
    """What stands above a problem's answer in one handout."""

    source: str  # The variant's numbers as code, and then `given.py`.
    numbers: Mapping[str, Any]


class _AuthorCell(NamedTuple):
    source: str
    label: Callable[[int | None], str]  # From a line of the cell to its place in the author's file.


@dataclass(frozen=True)
class _RunningSolution:
    """`checks.base.Solution`, for one check."""

    session: Session
    limits: Limits
    rng: np.random.Generator
    kinds: Mapping[str, Kind]
    parameters: Mapping[str, tuple[str, ...]]
    variant: Mapping[str, Any]

    def step(self, use: Callable[[JudgePeer], Found]) -> Found:
        return step(self.session, use, self.limits)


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
            return [self._prepared_suite(draw, session) for draw in draws]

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

    def given(self, problem: ProblemFolder) -> Given:
        if problem.id in self.handed_out:
            return self.handed_out[problem.id]
        numbers = problem.numbers(self.seed, self.variant)
        return Given(problem.given(self.seed, self.variant), numbers)

    def _cells(self, name: str, source: str | None = None) -> list[_AuthorCell]:
        problem = self.problem
        files = [("given.py", self.given(problem).source)]
        if name not in ("stub.py", "solution.py"):
            files.append(("solution.py", problem.text("solution.py")))
        files.append((name, problem.text(name) if source is None else source))
        own = [_AuthorCell(text, functools.partial(problem.label, file)) for file, text in files]
        return [_AuthorCell(self.prelude, _prelude_label), *own]

    def _config(self, *notebooks: list[_AuthorCell]) -> SessionConfig:
        libraries = markers.heavy_libraries(cell.source for cells in notebooks for cell in cells)
        return SessionConfig(self.limits, libraries, self.problem.under("data"), self.problem.kinds)

    def _run(self, session: Session, cells: list[_AuthorCell], history: CellHistory) -> CellRun:
        for number, cell in enumerate(cells, 1):
            run = session.run(cell.source, number, replaces=True)
            history.add(Cell(number, "code", cell.source), run)
            if run.accident:
                raise BrokenProblem(f"{cell.label(None)} {run.accident.explanation}.")
            if error := run.error:
                where = cell.label(error.line if error.cell == number else None)
                raise BrokenProblem(f"{where}: {error.kind}: {error.message}. Fix that line.")
        return run

    def _suite(self, checks: tuple[Check, ...], draw: str) -> Suite:
        problem = self.problem
        seed = number_from(self.seed, problem.id, draw, "chance") % 2**32
        kinds = dict(problem.kinds)
        return Suite(
            problem.id, problem.title, checks, kinds, self.limits, seed, label=problem.label
        )

    def _prepared_suite(self, draw: str, session: Session) -> Suite:
        suite = self._suite(self.problem.checks, draw)
        with session.isolated(list(suite.kinds), suite.seed):
            checks = tuple(self._prepared(check, draw, session) for check in suite.checks)
        return replace(suite, checks=checks)

    def _prepared(self, check: Check, draw: str, session: Session) -> Check:
        problem = self.problem
        solution = _RunningSolution(
            session=session,
            limits=self.limits,
            rng=generator(self.seed, problem.id, check.name, draw),
            kinds=problem.kinds,
            parameters=problem.parameters,
            variant=dict(self.given(problem).numbers),
        )
        failing = f"{problem.label('solution.py')} fails {check.name}"
        try:
            return check.prepare(solution)
        except Stopped as stopped:
            raise BrokenProblem(f"{failing}: it {stopped.accident.explanation}.") from None
        except SolutionFails as error:
            raise BrokenProblem(f"{failing}: {error}\nFix the solution or the check.") from None
        except (MachineFault, BrokenProblem):
            raise
        except Exception as error:
            raise blame(error, problem.label) from None


def _prelude_label(line: int | None) -> str:
    return f"problems/prelude.py, line {line}" if line else "problems/prelude.py"
