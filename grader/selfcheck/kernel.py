"""Judges the answers in a live IPython kernel, through the same wire as in grading."""

import contextlib
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from msgspec.structs import replace

from grader.judge.checks.base import Finding
from grader.judge.examine import answer_kinds
from grader.judge.history import CellHistory, Judged
from grader.judge.problem import EarlierAnswer
from grader.judge.score import score
from grader.judge.suite import Findings, Suite
from grader.judge.trying import try_answers
from grader.limits import MB, Limits
from grader.notebook.outline import Outline
from grader.notes import Note
from grader.notes.notebook import answer_cell_not_run, changed_by_another_cell, not_run_yet
from grader.results import ProblemResult
from grader.runtime.student import chance
from grader.runtime.student.answers import Answers
from grader.runtime.student.calls import Calls
from grader.runtime.student.effects import Printed
from grader.runtime.wire.messages import Message, Operate
from grader.runtime.wire.peer import JudgePeer
from grader.selfcheck.running_cells import RunningCells
from grader.selfcheck.time_limit import TimeLimit

Found = TypeVar("Found")


@dataclass(frozen=True)
class SelfCheck:
    result: ProblemResult
    printed: str
    cells: dict[str, int]  # Where each answer was defined.
    judged: dict[EarlierAnswer, Judged]  # For the problems that build on this one.
    is_ready: bool = True  # False while a cell that we handed out has still to be run.


class Kernel:
    def __init__(self, shell: Any, suites: Sequence[Suite], outline: Outline) -> None:
        self.suites = {suite.id: suite for suite in suites}
        self.last_checks: dict[str, SelfCheck] = {}
        self.was_interrupted = False
        self._outline = outline
        self._namespace: dict[str, Any] = shell.user_ns
        self._kinds = answer_kinds(suite.kinds for suite in suites)
        self._answers = Answers(self._namespace, self._kinds)
        self.cells = RunningCells(shell, self._answers, outline)
        limit = max(suite.limits.answer_mb for suite in suites) * MB
        self._judge = JudgePeer(self._deliver, limit)
        self._calls = Calls(
            self._call_back, limit, self._namespace, self._answers, self.cells.cell_of
        )
        self._printed = Printed()
        self._time_limit = TimeLimit(Limits(), self._namespace)

    def judge(self, suite: Suite) -> SelfCheck:
        self.cells.collect()
        history = self.cells.history()
        self._judge_earlier(suite, history)
        history = history.without_leftovers(self._inherited(suite, history))
        self._printed = Printed()
        found = try_answers(suite, suite.checks, self, history)
        unseen = [name for name in suite.kinds if not self.cells.has_seen(name)]
        for check in suite.checks:
            if check.answers and check.answers[0] in set(unseen) & set(self._outline.written):
                found[check.name] = Finding.saying(
                    "needs-review", "Not checked here: your instructor marks what you write."
                )
        result = score(suite, found, history)
        waiting = self._cell_to_run(suite, found, history)
        notes = [waiting] if waiting else list(self._notes(suite, result, history))
        if not waiting and set(unseen) - set(self._outline.written):
            notes.append(answer_cell_not_run())
        cells = {name: history.definition(name) for name in suite.kinds}
        result = replace(result, flags=(*result.flags, *notes))
        return SelfCheck(result, self._printed.text(), cells, history.judged, is_ready=not waiting)

    def judge_in_its_place(self, suite: Suite) -> ProblemResult:
        """For the summary. What later problems did to a name does not undo its self-check."""
        now, earlier = self.judge(suite), self.last_checks.get(suite.id)
        if earlier is None or (earlier.result.score or 0) <= (now.result.score or 0):
            return now.result
        standing = {ran.cell.number: ran for ran in self.cells.standing}
        shared = self._outline.shared_names()
        for name, number in earlier.cells.items():
            if number and (number not in standing or not now.cells[name]):
                return now.result  # Its cell has been edited, or has failed.
            is_an_edit = now.cells[name] != number and number and not standing[number].cell.id
            if is_an_edit and name not in shared:
                return now.result
        stale = self.cells.stale_names() & self.cells.history().names_behind(suite.kinds)
        same_functions = now.cells == earlier.cells and "function" in suite.kinds.values()
        return now.result if stale or same_functions else earlier.result

    def _judge_earlier(self, suite: Suite, history: CellHistory) -> None:
        """A failure below a wrong earlier answer may be no fault of this one."""
        needed = {problem for problem, _ in suite.needs}
        for earlier in (each for each in self.suites.values() if each.id in needed):
            # The kernel no longer holds an answer that this problem has gone on to change.
            if earlier.kinds.keys() & suite.kinds.keys():
                if last := self.last_checks.get(earlier.id):
                    history.judged |= last.judged
            elif not any(problem == earlier.id for problem, _ in history.judged):
                self._judge_earlier(earlier, history)
                try_answers(earlier, earlier.checks, self, history)

    def _inherited(self, suite: Suite, history: CellHistory) -> set[str]:
        """The names that still hold what an earlier problem's self-check saw."""
        earlier = list(self.suites)[: list(self.suites).index(suite.id)]
        seen = [self.last_checks[id_].cells for id_ in earlier if id_ in self.last_checks]
        defined = suite.kinds.keys() & history.defined_in.keys()
        return {n for n in defined if any(cells.get(n) == history.definition(n) for cells in seen)}

    def _cell_to_run(self, suite: Suite, found: Findings, history: CellHistory) -> Note | None:
        """After a restart, a name that we provide is missing through no fault of the answer."""
        errors = [finding.raised for finding in found.values()]
        for name in suite.kinds.keys() - history.defined_in.keys():
            errors += self.cells.failures_to_define(name)
        missing = {error.missing for error in errors if error and error.kind == "NameError"}
        for name in sorted(missing - self._namespace.keys()):
            if name in self._outline.provided:
                return not_run_yet(name, self._outline.provided[name])
        return None

    def _notes(self, suite: Suite, result: ProblemResult, history: CellHistory) -> Iterator[Note]:
        """A kernel has only the latest value of a name that a later problem goes on with."""
        order = list(self.suites)
        if result.status not in ("failed", "partial", "error"):
            return
        for later in order[order.index(suite.id) + 1 :]:
            cells = self.last_checks[later].cells if later in self.last_checks else {}
            for name in suite.kinds:
                if cells.get(name) == history.definition(name):
                    yield changed_by_another_cell(name, later)
                    return

    @contextlib.contextmanager
    def isolated(self, answers: list[str], seed: int) -> Iterator[None]:
        """Afterwards each name holds what it held before, and the random numbers go on."""
        namespace, before = self._namespace, dict(self._namespace)
        for name in self.cells.stale_names():
            namespace.pop(name, None)
        try:
            with (
                chance.restored(),
                self._answers.as_they_stood(answers),
                contextlib.redirect_stdout(self._printed),
                warnings.catch_warnings(action="ignore"),
            ):
                chance.seed(seed)
                yield
        finally:
            for name in namespace.keys() - before.keys():
                del namespace[name]
            namespace.update(before)
            self._calls.lent.clear()

    @contextlib.contextmanager
    def as_values(self) -> Iterator[None]:
        """For a picture: each formula or number that was typed as text stands as its value."""
        namespace = self._namespace
        checks = [check for suite in self.suites.values() for check in suite.checks]
        typed = {name: text for name in self._kinds if isinstance(text := namespace.get(name), str)}
        try:
            for check in checks:
                for name in check.answers[:1]:
                    if name in typed and isinstance(namespace[name], str):
                        namespace[name] = check.read_text(typed[name], self._kinds[name])
            yield
        finally:
            namespace.update(typed)

    def step(self, use: Callable[[JudgePeer], Found], limits: Limits) -> Found:
        self._time_limit = TimeLimit(limits, self._namespace)
        try:
            with self._time_limit.running():
                return use(self._judge)
        finally:
            self.was_interrupted |= self._time_limit.was_interrupted

    def _deliver(self, request: Message) -> Message:
        return self._calls.reply(request, self._time_limit.reached)

    def _call_back(self, request: Message) -> Message:
        assert isinstance(request, Operate)
        return self._judge.serve(request)
