"""Checking an answer changes nothing in the notebook, whether or not a fork was saved."""

import psutil
import pytest

from grader.limits import Limits
from grader.runtime.session.session import Session, SessionConfig

pytest.importorskip("pandas")
START = "import numpy as np, os, pandas as pd\ntable = pd.DataFrame({'a': range(50)})"
STATE = "def state(): return [np.random.rand(), pd.options.display.max_rows, len(table)]"
# The body of each answer, and whether it is tried in a fork.
ANSWERS = {
    "draws": ("return pd.Series(range(99)).sample(3).tolist()", False),
    "sets an option": ("pd.set_option('display.max_rows', 3)", True),
    "changes a table": ("table.drop(0, inplace=True)", True),
}


def tried(starter, body, calls):
    kinds = dict.fromkeys(("f", "state"), "function")
    with Session(starter, SessionConfig(Limits(), frozenset({"pandas"}), answers=kinds)) as session:
        assert session.run(f"{START}\n{STATE}\ndef f():\n    {body}", 1).finished
        with session.isolated(["f"], seed=7):
            returned = [session.step(call("f"), Limits()) for _ in range(calls)]
            forked = bool(psutil.Process(session._process.pid).children())
        return returned, forked, session.step(call("state"), Limits())


def call(name):
    return lambda peer: peer.operate(name, "call", [])


@pytest.mark.parametrize("answer", ANSWERS)
def test_the_result_and_the_notebook_are_the_same_with_a_fork(unconfined, answer):
    body, needs_fork = ANSWERS[answer]
    returned, forked, state = tried(unconfined, body, calls=1)
    assert forked == needs_fork
    assert (returned, True, state) == tried(unconfined, f"os.getpid(); {body}", calls=1)
    assert state == tried(unconfined, body, calls=0)[2]
