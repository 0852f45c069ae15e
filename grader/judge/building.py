"""Makes suites, by running the author's solution and wrong answers as a student's would run.

Each runs in a student process of its own, so the judge survives them, and no student meets them.
"""

import functools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from dataclasses import replace as with_changes
from typing import Any

from msgspec.structs import replace

from grader.judge import declared as checks
from grader.judge.cases import CasesTrial, draw_cases, size_at
from grader.judge.constants import BanTrial, FormulaTrial, ValueTrial, WrittenTrial
from grader.judge.examine import prepared, try_answers
from grader.judge.free import FreeTrial
from grader.judge.history import CellHistory
from grader.judge.problem import BrokenProblem, ProblemFolder, blame, generator, number_from
from grader.judge.suite import Findings, Mistake, Suite
from grader.judge.trial import Code, Trial
from grader.limits import Limits
from grader.notebook import markers
from grader.notebook.read import Cell
from grader.runtime.session.process import Launcher, MachineFault
from grader.runtime.session.session import CellRun, Session, SessionConfig
from grader.runtime.session.watch import Stopped
from grader.runtime.wire.messages import Kind
from grader.values.compare import Tolerance

GRADED, PRACTICE = "graded", "practice"  # Names of draws. Validation makes more.


@dataclass(frozen=True)
class SuiteBuilder:
    """For one variant of one problem."""

    prelude: str
    seed: str
    problem: ProblemFolder
    launcher: Launcher
    variant: str
    limits: Limits

    def suite(self, draw: str) -> Suite:
        """It does not raise for a fault of the author's: the suite carries the fault."""
        try:
            (suite,) = self.suites([draw])
        except BrokenProblem as error:
            blank = (Trial(**self._common(index)) for index in range(len(self.problem.checks)))
            return with_changes(self._suite(tuple(blank), draw), fault=str(error))
        return with_changes(suite, mistakes=functools.cache(lambda: self.mistakes(suite, rounds=1)))

    def suites(self, draws: Sequence[str]) -> list[Suite]:
        with self.running("solution.py") as (session, history):
            for name in self.problem.kinds.keys() - history.defined_in.keys():
                why = history.missing(name, self.problem.kinds[name], ()).detail
                raise BrokenProblem(f"{self.problem.label('solution.py')}: {why} Define it there.")
            return [self._keyed(draw, session) for draw in draws]

    def mistakes(self, suite: Suite, rounds: int) -> list[Mistake]:
        """The wrong answers take turns in one process, each below a fresh run of the solution."""
        found, history = [], CellHistory()
        notebooks = {name: self._cells(name) for name in self.problem.answer_files("wrong")}
        with Session(self.launcher, self._config(*notebooks.values())) as session:
            for name, cells in notebooks.items():
                # A broken file costs a hint, not a grade. Validation reports it.
                with suppress(BrokenProblem):
                    self._run(session, cells, history)
                    findings = try_answers(suite, suite.trials, session, history)
                    if hint := self.problem.hint(name):
                        found.append(Mistake.of(hint, suite.trials, findings, rounds))
        return found

    def attempt(
        self, name: str, suites: Sequence[Suite], source: str | None = None
    ) -> tuple[list[Findings], CellHistory]:
        """Judges one of the problem's files, or `source` in its place."""
        with self.running(name, source) as (session, history):
            found = [try_answers(suite, suite.trials, session, history) for suite in suites]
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
        config = with_changes(self._config(cells), answers=answers, as_jupyter=outputs is not None)
        with Session(self.launcher, config) as session:
            last = self._run(session, cells, history)
            if outputs is not None:
                outputs += last.outputs
            yield session, history

    def _cells(self, name: str, source: str | None = None) -> dict[str, str]:
        problem = self.problem
        given = problem.given(self.seed, self.variant)
        cells = {"problems/prelude.py": self.prelude, problem.label("given.py"): given}
        if name not in ("stub.py", "solution.py"):
            cells[problem.label("solution.py")] = problem.text("solution.py")
        return cells | {problem.label(name): problem.text(name) if source is None else source}

    def _config(self, *notebooks: dict[str, str]) -> SessionConfig:
        libraries = markers.heavy_libraries(code for cells in notebooks for code in cells.values())
        return SessionConfig(self.limits, libraries, self.problem.under("data"), self.problem.kinds)

    def _run(self, session: Session, cells: dict[str, str], history: CellHistory) -> CellRun:
        for number, (label, code) in enumerate(cells.items(), 1):
            run = session.run(code, number, replaces=True)
            history.add(Cell(number, "code", code), run)
            if run.accident:
                raise BrokenProblem(f"{label} {run.accident.explanation}.")
            if error := run.error:
                where = f"{label}, line {error.line}" if error.cell == number else label
                raise BrokenProblem(f"{where}: {error.kind}: {error.message}. Fix that line.")
        return run

    def _suite(self, trials: tuple[Trial, ...], draw: str) -> Suite:
        problem = self.problem
        seed = number_from(self.seed, problem.id, draw, "chance") % 2**32
        return Suite(problem.id, problem.title, trials, dict(problem.kinds), self.limits, seed)

    def _keyed(self, draw: str, session: Session) -> Suite:
        suite = self._suite((), draw)
        with session.isolated(list(suite.kinds), suite.seed):
            indices = range(len(self.problem.checks))
            return self._suite(tuple(self._keyed_trial(i, draw, session) for i in indices), draw)

    def _keyed_trial(self, index: int, draw: str, session: Session) -> Trial:
        failing = f"{self.problem.label('solution.py')} fails {self.problem.checks[index].name}"
        try:
            trial = self._draw(index, draw)
            observed = session.step(lambda peer: trial.observe(prepared(peer)), self.limits)
        except Stopped as stopped:
            raise BrokenProblem(f"{failing}: it {stopped.accident.explanation}.") from None
        except (MachineFault, BrokenProblem):
            raise
        except Exception as error:
            raise blame(error, self.problem.label("checks.py")) from None
        try:
            trial = trial.keyed(observed)
            if isinstance(trial, CasesTrial) and trial.span:
                return replace(trial, curve=session.step(trial.illustrate, self.limits))
        except (ValueError, Stopped) as error:
            raise BrokenProblem(f"{failing}: {error}\nFix the solution or the check.") from None
        return trial

    def _common(self, index: int) -> dict[str, Any]:
        check, share = self.problem.checks[index], self.problem.shares[index]
        described = {"name": check.name, "about": check.about, "answers": check.answers}
        return {**described, "share": share, "shared": check.points is None}

    def _draw(self, index: int, draw: str) -> Trial:
        problem, common, secret = self.problem, self._common(index), self.seed
        check = problem.checks[index]
        rng = generator(secret, problem.id, check.name, draw)
        match check:
            case checks.Cases():
                return CasesTrial(
                    **common,
                    cases=draw_cases(check, problem.parameters.get(check.answers[0], ()), rng),
                    tolerance=Tolerance(check.rtol, check.atol),
                    through=Code(check.through) if check.through else None,
                    span=check.plot,
                )
            case checks.Free():
                return FreeTrial(
                    **common,
                    function=Code(check.function),
                    callables=tuple(a for a in check.answers if problem.kinds[a] == "function"),
                    sizes=tuple(size_at(run, check.repeat) for run in range(check.repeat)),
                    seed=int(rng.integers(2**63)),
                    variant=Code(problem.numbers(secret, self.variant)),
                )
            case checks.Formula():
                form: dict[str, Any] = {"rtol": check.rtol, "forbid": tuple(check.forbid)}
                seed = int(rng.integers(2**31))
                return FormulaTrial(**common, **form, symbols=dict(check.symbols), seed=seed)
            case checks.Value():
                tolerance = Tolerance(check.rtol, check.atol)
                return ValueTrial(**common, single=check.single, tolerance=tolerance)
            case checks.Written():
                return WrittenTrial(**common, rubric=tuple(check.rubric.items()))
        assert isinstance(check, checks.Ban)
        return BanTrial(**common, names=check.names)
