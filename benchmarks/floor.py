"""The floor: the same answers and checks in one warm process, with no fork, sandbox or files."""

import contextlib
import io
import time
import types
import warnings
from collections.abc import Sequence

from benchmarks.classes import Answers
from grader.courses.native.course import NativeCourse
from grader.judge.suite import Suite
from grader.notebook.markers import DEFAULT_VARIANT
from grader.selfcheck.kernel import Kernel


def seconds_each(
    course: NativeCourse, suites: list[Suite], sets: Sequence[Answers], extra: str
) -> float:
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        for suite in suites:
            suite.mistakes()
        _judge(course, suites, sets[0], extra)
        started = time.thread_time()
        for answers in sets:
            _judge(course, suites, answers, extra)
        return (time.thread_time() - started) / len(sets)


def _judge(course: NativeCourse, suites: list[Suite], answers: Answers, extra: str) -> None:
    namespace: dict[str, object] = {}
    shell = types.SimpleNamespace(
        user_ns=namespace,
        history_manager=types.SimpleNamespace(input_hist_raw=[""]),
        compile=types.SimpleNamespace(_filename_map={}),
    )
    kernel = Kernel(shell, suites)
    exec(course.prelude, namespace)
    for suite in suites:
        exec(course.problem(suite.id).given(course.settings.seed, DEFAULT_VARIANT), namespace)
        exec(answers[suite.id], namespace)
        kernel.judge(suite)
    exec(extra, namespace)
