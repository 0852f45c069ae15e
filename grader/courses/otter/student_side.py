"""Runs one test case beside the student's code. Its source is sent there, and never imported.

It says only what happened. What a doctest expects stays with the judge, which compares the two.
"""

import contextlib
import inspect
import io
import sys
import traceback
from typing import Any

# The notebook's own, which the student process supplies.
namespace: dict[str, Any] = globals().get("namespace", {})
_FILENAME = "<test>"
_LONGEST = 1_000_000


def run_examples(sources: list[str]) -> list[dict[str, Any]]:
    """As in doctest, they share a copy of the namespace, and a value is shown by printing it."""
    names, observed = dict(namespace), []
    hook, sys.displayhook = sys.displayhook, sys.__displayhook__
    try:
        for source in sources:
            printed, raised = io.StringIO(), {}
            try:
                with contextlib.redirect_stdout(printed):
                    exec(compile(f"{source}\n", _FILENAME, "single", dont_inherit=True), names)
            except BaseException as error:
                raised = _described(error)
            observed.append({"printed": _valid(printed.getvalue()[:_LONGEST]), **raised})
    finally:
        sys.displayhook = hook
    return observed


def run_function(source: str, name: str) -> list[dict[str, Any]]:
    names: dict[str, Any] = {}
    try:
        exec(compile(source, _FILENAME, "exec", dont_inherit=True), names)
        wanted = inspect.signature(names[name]).parameters
        names[name](**{key: namespace if key == "env" else namespace.get(key) for key in wanted})
    except BaseException as error:
        return [_described(error)]
    return [{}]


def show_rich_outputs(wanted: bool) -> None:
    """Drawing a figure takes longer than grading a notebook, so only a marker's are drawn."""
    formatter = sys.modules["IPython"].get_ipython().display_formatter
    formatter.active_types = formatter.format_types if wanted else ["text/plain"]


def _described(error: BaseException) -> dict[str, Any]:
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == _FILENAME]
    last_line = traceback.format_exception_only(error)[-1]
    return {
        "kind": type(error).__name__[:200],
        "exception": _valid(last_line[:2000]),
        "line": lines[0] if lines else 0,
        "missing": error.name or "" if isinstance(error, ImportError) else "",
    }


def _valid(text: str) -> str:
    return text.encode(errors="replace").decode()
