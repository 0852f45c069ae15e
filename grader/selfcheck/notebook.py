"""The three functions that a student's notebook calls. When grading, each does nothing."""

import sys
import time
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from html import escape
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from grader.errors import GraderError
from grader.feedback.html import with_code
from grader.feedback.model import Reader, full_sentence, problem_feedback, readable_notes
from grader.feedback.notebook import problem_html, summary_html
from grader.feedback.text import printable, problem_text, summary_line
from grader.notebook.markers import NO_PICTURE
from grader.results import ProblemResult
from grader.runtime.session.process import MachineFault
from grader.selfcheck.finding import SavedNotebook, find_notebook
from grader.selfcheck.kernel import Kernel
from grader.selfcheck.payload import Payload
from grader.selfcheck.running_cells import ON_SHELL

_ORIGIN = "_grader_origin"  # On the shell: the folder that the set-up ran in, and its payload.
_MOST_PRINTED_LINES = 20
_FROM_THE_KERNEL = (
    "This is what the kernel holds now, which may include cells that you have since changed or "
    "deleted. To see what your grade will see, restart the kernel and run all cells."
)


def setup(encoded: str) -> None:
    """Loads the practice cases, and writes the data files that are not there yet."""
    shell = _shell()
    earlier: Kernel | None = getattr(shell, ON_SHELL, None)
    try:
        payload = Payload.decode(encoded)
        payload.write_data(Path.cwd())
    except GraderError as error:
        print(error)
        return
    except ImportError as error:
        print(f"The self-check needs {error.name}. Install it, and run this cell again.")
        return
    if type(earlier) is Kernel and getattr(shell, _ORIGIN)[1] == encoded.strip():
        return  # It has followed the cells so far, and goes on doing so.
    if earlier and hasattr(earlier, "cells"):
        earlier.cells.detach()
    kernel = Kernel(shell, payload.suites, payload.outline)
    setattr(shell, ON_SHELL, kernel)
    setattr(shell, _ORIGIN, (Path.cwd(), encoded.strip()))
    kernel.cells.attach()
    if any("formula" in suite.kinds.values() for suite in payload.suites):
        from grader import formulas

        formulas.read("x")  # Builds the parser now, and not in the middle of a self-check.


def check(problem: str | None = None) -> None:
    """Tries one problem on its practice cases or, with no argument, the whole notebook."""
    kernel: Kernel | None = getattr(_shell(), ON_SHELL, None)
    try:
        if kernel is None:
            print("Run the set-up cell at the top of this notebook first.")
        elif problem is None:
            _check_all(kernel)
        elif problem in kernel.suites:
            _check_one(kernel, problem)
        else:
            print(f"This notebook has no problem {problem}. It has {', '.join(kernel.suites)}.")
    except KeyboardInterrupt:
        print("The self-check was interrupted.")


def explore(draw: Callable[[], object]) -> None:
    """Runs a picture of the student's own answer, and spares them a traceback if it cannot."""
    kernel: Kernel | None = getattr(_shell(), ON_SHELL, None)
    try:
        with kernel.as_values() if kernel else nullcontext():
            draw()
    except ModuleNotFoundError as error:
        print(f"This picture needs {error.name}, which is not installed. Your grade does not.")
    except Exception as error:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        blank = isinstance(error, NotImplementedError) or "ellipsis" in str(error).lower()
        why = "" if blank else f" ({type(error).__name__}: {error})"
        print(f"{NO_PICTURE}{why}.")


def _check_one(kernel: Kernel, problem: str) -> None:
    checked = kernel.last_checks[problem] = kernel.judge(kernel.suites[problem])
    if not checked.is_ready:
        _say(full_sentence(checked.result.flags[-1]))
        return
    _show_problem(problem, checked.result)
    if lines := checked.printed.splitlines():
        shown = printable("\n".join(line[:500] for line in lines[:_MOST_PRINTED_LINES]))
        more = "\n… and more" if len(lines) > _MOST_PRINTED_LINES else ""
        title = "Your code printed this, from the first practice case on:"
        html = f'<div>{title}</div><pre class="tex2jax_ignore">{escape(shown + more)}</pre>'
        _show(f"{title}\n{shown}{more}", html)


def _check_all(kernel: Kernel) -> None:
    shell = _shell()
    folder, payload = getattr(shell, _ORIGIN)
    saved = None
    if sys.platform != "emscripten":  # Pyodide cannot start the fresh process.
        history = kernel.cells.history()
        answers = {history.sources[number] for number in history.defined_in.values() if number}
        saved = find_notebook(folder, payload, answers, shell.user_ns)
    if saved is None or not _check_saved(kernel, saved):
        kernel.was_interrupted = False
        results = {}
        for problem, suite in kernel.suites.items():
            results[problem] = kernel.judge_in_its_place(suite)
            if kernel.was_interrupted:
                _show_problem(problem, results[problem])
                raise KeyboardInterrupt
        _show_summary(results)
        _say(_FROM_THE_KERNEL)


def _check_saved(kernel: Kernel, saved: SavedNotebook) -> bool:
    """False if this machine cannot run the file in a process of its own."""
    saved_at = saved.path.stat().st_mtime
    when = f"{time.strftime('%H:%M:%S %Z on %d %B', time.localtime(saved_at))} ({_ago(saved_at)})"
    try:
        from grader.selfcheck.saved import check_notebook

        result = check_notebook(saved.path, sandbox=False)
    except (ImportError, OSError, GraderError, MachineFault):
        return False
    if saved.is_behind:
        _say(
            "You have changes that are not saved. Save the notebook, and run this cell again.",
            is_urgent=True,
        )
    _show_summary(result.problems)
    _say(f"This is `{saved.path.name}` as it was saved at {when}, run from a fresh start.")
    for note in readable_notes(result.flags, Reader.SELF_CHECK):
        _say(note)
    for problem, fresh in result.problems.items():
        live = kernel.last_checks.get(problem)
        has_dropped = live is not None and (live.result.score or 0) > (fresh.score or 0)
        if fresh.held or (has_dropped and not saved.is_behind):
            _show_problem(problem, fresh)
    return True


def _ago(moment: float) -> str:
    minutes = int(time.time() - moment) // 60
    if minutes < 2:
        return "a moment ago"
    return f"{minutes} minutes ago" if minutes < 120 else f"{minutes // 60} hours ago"


def _shell() -> Any:
    if (shell := get_ipython()) is None:
        raise GraderError("This works in a notebook. In a terminal, run `grader check NOTEBOOK`.")
    return shell


def _show_problem(problem: str, result: ProblemResult) -> None:
    feedback = problem_feedback(problem, result, Reader.SELF_CHECK)
    _show(problem_text(feedback), problem_html(feedback))


def _show_summary(results: Mapping[str, ProblemResult]) -> None:
    problems = [problem_feedback(*each, Reader.SELF_CHECK) for each in results.items()]
    rows = (problem_text(problem).partition("\n")[0] for problem in problems)
    _show("\n".join([summary_line(problems), *rows]), summary_html(problems))


def _say(sentence: str, *, is_urgent: bool = False) -> None:
    html = f"<b>{with_code(sentence)}</b>" if is_urgent else with_code(sentence)
    _show(sentence, f"<div>{html}</div>")


def _show(text: str, html: str) -> None:
    display({"text/plain": text, "text/html": html}, raw=True)
