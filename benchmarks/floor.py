"""The floor: the same answers and checks in one warm process, with no fork, sandbox or files."""

import contextlib
import io
import time
import types
import warnings
from collections.abc import Sequence

from benchmarks.classes import Answers
from grader.courses.native.course import Course
from grader.judge.suite import Key
from grader.notebook.markers import DEFAULT_VARIANT
from grader.selfcheck.kernel import Kernel


def seconds_each(course: Course, keys: list[Key], sets: Sequence[Answers], extra: str) -> float:
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        for key in keys:
            key.mistakes()
        _judge(course, keys, sets[0], extra)
        started = time.thread_time()
        for answers in sets:
            _judge(course, keys, answers, extra)
        return (time.thread_time() - started) / len(sets)


def _judge(course: Course, keys: list[Key], answers: Answers, extra: str) -> None:
    namespace: dict[str, object] = {}
    shell = types.SimpleNamespace(
        user_ns=namespace,
        history_manager=types.SimpleNamespace(input_hist_raw=[""]),
        compile=types.SimpleNamespace(_filename_map={}),
    )
    kernel = Kernel(shell, keys)
    exec(course.prelude, namespace)
    for key in keys:
        exec(course.problem(key.id).given(course.settings.seed, DEFAULT_VARIANT), namespace)
        exec(answers[key.id], namespace)
        kernel.judge(key)
    exec(extra, namespace)
