"""The three functions that a student's notebook calls. When grading, each does nothing."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from grader.errors import GraderError
from grader.feedback.model import Reader, problem_feedback
from grader.feedback.notebook import problem_html, summary_html
from grader.feedback.text import problem_text, summary_line
from grader.notebook.markers import NO_PICTURE
from grader.selfcheck.kernel import Kernel
from grader.selfcheck.packing import unpack

_ATTRIBUTE = "_grader_kernel"  # Kept on the shell, and so out of the student's namespace.


def setup(encoded: str) -> None:
    """Loads the practice cases, and writes the data files that are not there yet."""
    shell = _shell()
    suites, files, _ = unpack(encoded)
    for name, content in files.items():
        if not (path := Path(name)).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    if earlier := getattr(shell, _ATTRIBUTE, None):
        shell.events.unregister("post_run_cell", earlier.after_cell)
    if any("formula" in suite.kinds.values() for suite in suites):
        from grader import formulas

        formulas.read("x")  # Builds the parser now, and not in the middle of a self-check.
    kernel = Kernel(shell, suites)
    shell.events.register("post_run_cell", kernel.after_cell)
    setattr(shell, _ATTRIBUTE, kernel)


def check(problem: str | None = None) -> None:
    """Tries one problem on its practice cases or, with no argument, sums up all of them."""
    kernel: Kernel | None = getattr(_shell(), _ATTRIBUTE, None)
    if kernel is None:
        print("Run the set-up cell at the top of this notebook first.")
    elif problem is None:
        results = {id_: kernel.judge(suite) for id_, suite in kernel.suites.items()}
        problems = [problem_feedback(*each, Reader.SELF_CHECK) for each in results.items()]
        _show(summary_line(problems), summary_html(problems))
    elif problem in kernel.suites:
        result = kernel.judge(kernel.suites[problem])
        feedback = problem_feedback(problem, result, Reader.SELF_CHECK)
        _show(problem_text(feedback), problem_html(feedback))
    else:
        print(f"This notebook has no problem {problem}. It has {', '.join(kernel.suites)}.")


def explore(draw: Callable[[], object]) -> None:
    """Runs a picture of the student's own answer, and spares them a traceback if it cannot."""
    kernel: Kernel | None = getattr(_shell(), _ATTRIBUTE, None)
    try:
        with kernel.as_values() if kernel else nullcontext():
            draw()
    except Exception as error:
        import matplotlib.pyplot as plt

        plt.close("all")
        blank = isinstance(error, NotImplementedError) or "ellipsis" in str(error).lower()
        why = "" if blank else f" ({type(error).__name__}: {error})"
        print(f"{NO_PICTURE}{why}.")


def _shell() -> Any:
    if (shell := get_ipython()) is None:
        raise GraderError("This works in a notebook. In a terminal, run `grader check NOTEBOOK`.")
    return shell


def _show(text: str, html: str) -> None:
    display({"text/plain": text, "text/html": html}, raw=True)
