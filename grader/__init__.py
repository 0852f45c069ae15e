"""Exercises in Jupyter notebooks, graded right, confined and fast.

Authors use `Problem`, `File`, `Typed`, `close` and `equivalent`. A student's notebook uses `setup`,
`check` and `explore`, and an exported nbgrader course uses `nbgrader_score`. Each loads on first
use, so that the command line starts at once.
"""

import importlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from grader.formulas import equivalent as equivalent
    from grader.judge.arguments import File as File
    from grader.judge.arguments import Typed as Typed
    from grader.judge.authoring import Problem as Problem
    from grader.selfcheck.exported import nbgrader_score as nbgrader_score
    from grader.selfcheck.notebook import check as check
    from grader.selfcheck.notebook import explore as explore
    from grader.selfcheck.notebook import setup as setup
    from grader.values.compare import close as close

__version__ = "0.2.0"

_HOMES = {
    "problem": "grader.courses.native.outline.rehearsal",
    "Problem": "grader.judge.authoring",
    "File": "grader.judge.arguments",
    "Typed": "grader.judge.arguments",
    "close": "grader.values.compare",
    "equivalent": "grader.formulas",
    "setup": "grader.selfcheck.notebook",
    "check": "grader.selfcheck.notebook",
    "explore": "grader.selfcheck.notebook",
    "nbgrader_score": "grader.selfcheck.exported",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
