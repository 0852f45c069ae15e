"""Lets the cells of an authored notebook that use `problem` run in the author's own Jupyter."""

import numpy as np
from IPython.core.getipython import get_ipython

from grader.judge.authoring import Problem
from grader.judge.checks.base import Function


class _Rehearsal(Problem):
    """It accepts every check and runs none. `grader validate` runs them."""

    def variant(self, draw: Function) -> Function:
        """Defines one draw of the numbers, for the cells below."""
        if shell := get_ipython():
            shell.user_ns.update(draw(np.random.default_rng(0)))
        return draw


problem = _Rehearsal("A problem of this notebook")
