"""The one place that depends on how IPython works inside. `test_ipython.py` holds it to that."""

import linecache
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from IPython.core.interactiveshell import InteractiveShell


def cell_number(shell: Any, filename: str) -> int | None:
    """The execution count of the cell that has this file name, in a student's own kernel.

    Each kind of kernel names cells in its own way, but all give their text to `linecache`.
    """
    code = "".join(linecache.getlines(filename)).strip()
    inputs = shell.history_manager.input_hist_parsed
    for number in range(len(inputs) - 1, 0, -1):
        if code and inputs[number].strip() == code:
            return number
    return None


class ForgetfulShell(InteractiveShell):
    """Keeps no record of what cells print or raise.

    IPython 9 has no setting for that, so this overrides two private methods. A version that
    lacks them never calls them.
    """

    def _format_exception_for_storage(self, *args: Any, **keywords: Any) -> Any:
        """Formatting one traceback takes longer than grading a notebook."""
        return {}

    def _tee(self, channel: Any) -> AbstractContextManager[None]:  # type: ignore[override]
        """A copy of all that is printed would count towards the student's memory."""
        return nullcontext()
