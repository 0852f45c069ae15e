"""A warm template gives a notebook the same start as a cold one, with less left to import."""

from contextlib import closing

from grader.limits import Limits
from grader.runtime.session.launch import SandboxOptions, launcher
from grader.runtime.session.session import Session, SessionConfig

LOOK = """
import random, sys, numpy, sympy
seen = [sorted(dir()), random.random(), numpy.random.rand(), str(sympy.Symbol("x") + 1)]
is_warm = "sympy.physics.units" in sys.modules  # `simplify` imports it.
"""
SLOW = "import time\nwhile time.process_time() < 1.1: pass"


def test_slow_notebooks_bring_on_the_long_warm_up_which_changes_nothing_else():
    kinds = {"seen": "value", "is_warm": "value"}
    config = SessionConfig(Limits(), frozenset({"sympy"}), answers=kinds)

    def look(*before):
        with Session(starter, config) as session:
            assert all(session.run(cell, 1).finished for cell in (*before, LOOK))
            return [session.peer.operate(name, "read", []) for name in kinds]

    with closing(launcher(SandboxOptions())) as starter:
        cold = look()
        look(SLOW)
        for _ in range(8):
            warm = look()
    assert warm[0] == cold[0]
    assert (cold[1], warm[1]) == (False, True)
