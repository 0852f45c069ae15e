"""The floor: the same answers and checks in one warm process, with no fork, IPython or sandbox."""

import contextlib
import io
import os
import tempfile
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from benchmarks.classes import Answers as AnswerCells
from grader import files
from grader.courses.native.course import NativeCourse
from grader.judge.examine import answer_kinds
from grader.judge.history import CellHistory
from grader.judge.score import score
from grader.judge.suite import Suite
from grader.judge.trying import try_answers
from grader.limits import MB, Limits
from grader.notebook.markers import DEFAULT_VARIANT
from grader.notebook.read import Cell
from grader.runtime.session.session import CellRun
from grader.runtime.student.answers import Answers
from grader.runtime.student.calls import Calls
from grader.runtime.wire.peer import JudgePeer


def seconds_each(
    course: NativeCourse,
    suites: list[Suite],
    data: Mapping[str, bytes],
    sets: Sequence[AnswerCells],
) -> float:
    os.environ["MPLBACKEND"] = "agg"
    given = {
        id_: course.problem(id_).given(course.settings.seed, DEFAULT_VARIANT) for id_ in course.ids
    }
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        for name, content in data.items():
            files.write(Path(name), content)
        started = 0.0
        for answers in [sets[0], *sets]:  # The first one imports the libraries.
            notebook = _Notebook(suites)
            notebook.run(course.prelude)
            for suite in suites:
                notebook.run(given[suite.id])
                notebook.run(answers[suite.id])
                found = try_answers(suite, suite.checks, notebook, notebook.history)
                if fault := score(suite, found, notebook.history).fault:
                    raise RuntimeError(fault)
            started = started or time.thread_time()
        return (time.thread_time() - started) / len(sets)


class _Notebook:
    """Stands where the judge expects a student's process."""

    def __init__(self, suites: list[Suite]) -> None:
        self.history = CellHistory()
        self._namespace: dict[str, Any] = {"__name__": "__main__"}
        self._answers = Answers(self._namespace, answer_kinds(suite.kinds for suite in suites))
        room = Limits().answer_mb * MB
        self._peer = JudgePeer(lambda request: calls.reply(request, lambda _: None), room)
        calls = Calls(self._peer.serve, room, self._namespace, self._answers, lambda _: None)

    def run(self, source: str) -> None:
        self._answers.defined = []
        with contextlib.suppress(Exception):  # As in a notebook, the next cell still runs.
            exec(source, self._namespace)
        self._answers.notice(replaces=True)
        cell = Cell(len(self.history.sources) + 1, "code", source)
        self.history.add(cell, CellRun(defined=tuple(self._answers.defined)))

    def isolated(self, answers: list[str], seed: int) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()

    def step(self, use: Callable[[JudgePeer], Any], limits: Limits) -> Any:
        return use(self._peer)
