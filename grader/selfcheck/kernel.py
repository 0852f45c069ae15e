"""Judges the answers in a live IPython kernel, through the same wire as in grading."""

import contextlib
import io
import random
import warnings
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np

from grader.judge.history import CellHistory
from grader.judge.score import score
from grader.judge.suite import Suite
from grader.judge.trying import try_answers
from grader.limits import MB, Limits
from grader.notebook.read import Cell
from grader.results import ProblemResult
from grader.runtime.session.session import CellRun
from grader.runtime.student.answers import Answers
from grader.runtime.student.calls import Calls, describe
from grader.runtime.wire.messages import ListNames, Message, Operate
from grader.runtime.wire.peer import JudgePeer

Found = TypeVar("Found")


class Kernel:
    """Follows the cells that the student runs, as a session does when grading."""

    def __init__(self, shell: Any, suites: list[Suite]) -> None:
        self.suites = {suite.id: suite for suite in suites}
        self._shell = shell
        self._history = CellHistory()
        self._answers = Answers(
            shell.user_ns, {n: k for suite in suites for n, k in suite.kinds.items()}
        )
        limit = max(suite.limits.answer_mb for suite in suites) * MB
        self._judge = JudgePeer(self._deliver, limit)
        self._calls = Calls(self._call_back, limit, shell.user_ns, self._answers, self._cell_of)
        self._notice(Cell(0, "code", ""), None)

    def after_cell(self, result: Any) -> None:
        if result is not None and result.execution_count:
            cell = Cell(result.execution_count, "code", result.info.raw_cell)
            self._notice(cell, result.error_before_exec or result.error_in_exec)

    def judge(self, suite: Suite) -> ProblemResult:
        current = self._shell.history_manager.input_hist_raw
        self._notice(Cell(len(current) - 1, "code", current[-1]), None)
        return score(suite, try_answers(suite, suite.checks, self, self._history), self._history)

    def _notice(self, cell: Cell, error: BaseException | None) -> None:
        answers = self._answers
        answers.defined, answers.ignored = [], {}
        answers.notice(replaces=True)  # Here the student sees each value, and means the last.
        raised = error and describe(error, self._cell_of)
        run = CellRun(raised or None, None, tuple(answers.defined), answers.ignored)
        self._history.add(cell, run)

    @contextlib.contextmanager
    def isolated(self, answers: list[str], seed: int) -> Iterator[None]:
        """Sixty cases' worth of printing and warnings would bury the feedback."""
        states = random.getstate(), np.random.get_state()
        with (
            self._answers.as_they_stood(answers),
            contextlib.redirect_stdout(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
        self._calls.lent.clear()
        random.setstate(states[0])
        np.random.set_state(states[1])

    @contextlib.contextmanager
    def as_values(self) -> Iterator[None]:
        """For a picture: each formula or number that was typed as text stands as its value."""
        namespace = self._shell.user_ns
        checks = [check for suite in self.suites.values() for check in suite.checks]
        kinds = {name: kind for suite in self.suites.values() for name, kind in suite.kinds.items()}
        typed = {name: text for name in kinds if isinstance(text := namespace.get(name), str)}
        try:
            for check in checks:
                name = check.answers[0]
                if name in typed and isinstance(namespace[name], str):
                    namespace[name] = check.read_text(typed[name], kinds[name])
            yield
        finally:
            namespace.update(typed)

    def step(self, use: Callable[[JudgePeer], Found], limits: Limits) -> Found:
        return use(self._judge)

    def _deliver(self, request: Message) -> Message:
        if isinstance(request, ListNames):
            return self._calls.list_names(request)
        assert isinstance(request, Operate)
        return self._calls.serve(request)

    def _call_back(self, request: Message) -> Message:
        assert isinstance(request, Operate)
        return self._judge.serve(request)

    def _cell_of(self, filename: str) -> int | None:
        number: int | None = self._shell.compile._filename_map.get(filename)
        return number
