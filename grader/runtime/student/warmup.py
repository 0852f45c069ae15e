"""Does once, in the template, the lazy imports and first calls that each notebook would repeat."""

import gc
import mmap
import resource
import socket
import sys

import numpy as np

from grader.runtime.student import huge_pages, server
from grader.runtime.student.shell import Shell
from grader.runtime.wire import messages as m
from grader.runtime.wire.channel import Channel
from grader.runtime.wire.peer import StudentPeer

# For each library: what nearly every notebook does with it, and what many do.
_CELLS = {
    "numpy": (
        """
import numpy as np, numpy.random, numpy.linalg, math, itertools, functools, fractions, json
def f(x, n):
    return np.diag(np.exp(x - x.max())).sum(axis=0) @ np.outer(x, x), np.float16(n), [n < 1]
value = [f(np.asarray([1.0, 2.0]), 1), np.random.default_rng(0), np.float16]
""",
        "repr(value), np.allclose(1, 1), np.unique([1]), np.polynomial",
    ),
    "sympy": (
        """
import sympy as sp
x, (n, k) = sp.Symbol("x", real=True), sp.symbols("n k", positive=True, integer=True)
value = [n**k, -x * sp.symbols("y") + 1, sp.Rational(1, 4)]
""",
        """
value = [sp.diff(1 / (1 + sp.exp(-x)), x), sp.sqrt(2 / n) + 0.5]
sp.simplify(value[0]), str(value), sp.Matrix([[x]]), sp.integrate(x * x, (x, 0, n))
""",
    ),
    "scipy": ("import scipy", "sp.lambdify(x, x)"),
    "matplotlib.pyplot": (
        "import matplotlib.pyplot as plt, io\nplt.close(plt.figure())",
        """
plt.plot([0, 1], label="a"), plt.scatter([0], [0]), plt.legend(), plt.title("$x$")
plt.savefig(io.BytesIO())
plt.show()
""",
    ),
    "pandas": (
        "import pandas as pd, io",
        "repr(pd.read_csv(io.StringIO('a,b\\nx,1')).groupby('a').mean().describe())",
    ),
    "sklearn.pipeline": (
        "from sklearn import linear_model, pipeline, preprocessing",
        """
model = pipeline.make_pipeline(preprocessing.StandardScaler(), linear_model.LogisticRegression())
model.fit(np.eye(4), [0, 1, 0, 1]).score(np.eye(4), [0, 1, 0, 1])
""",
    ),
}
_MESSAGE_BYTES = 2**20
_ROUNDS = 10  # Python specialises a function's bytecode, and so writes to it, after a few calls.
_FORKS_OF_A_CLASS = 10  # After so many, more are likely to come.
_LIGHT_NOTEBOOK_SECONDS = 0.03
_RARER_WARM_UP_SECONDS = 0.7


class WarmUp:
    """Warms the template in three stages, each once it is likely to pay for itself."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._forks = 0
        self._did_rarer = False
        _warm(shell, rounds=1)

    def before_fork(self) -> None:
        self._forks += 1
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        excess = children.ru_utime + children.ru_stime - self._forks * _LIGHT_NOTEBOOK_SECONDS
        is_class = self._forks >= _FORKS_OF_A_CLASS
        needs_rarer = is_class and not self._did_rarer and excess > _RARER_WARM_UP_SECONDS
        if needs_rarer or self._forks == _FORKS_OF_A_CLASS:
            self._did_rarer |= needs_rarer
            _warm(self._shell, _ROUNDS, with_rarer=needs_rarer)
            huge_pages.collapse()


def _warm(shell: Shell, rounds: int, with_rarer: bool = False) -> None:
    """Afterwards a child that does the usual things has few imports to do and pages to copy."""
    cells = [pair for library, pair in _CELLS.items() if library in sys.modules]
    for _ in range(rounds):
        _serve_sample(shell, [usual for usual, _ in cells])
    if with_rarer:
        _serve_sample(shell, [rarer for _, rarer in cells])
    gc.freeze()  # A collection would visit, and in a child copy, every page.
    shell.show_outputs(False)
    shell.outputs.room = 0
    shell.reset()
    # A reset deletes these, and a spawned pool needs `__spec__`.
    shell.user_ns.update(dict.fromkeys(("__spec__", "__doc__", "__package__", "__loader__")))
    gc.freeze()


def _serve_sample(shell: Shell, sources: list[str]) -> None:
    """Serves a short notebook as a child will. Its requests and replies fit the socket's buffer."""
    pack = StudentPeer(lambda request: request, _MESSAGE_BYTES).pack
    requests: list[m.Message] = [m.Run("one = 1\none / 0", 0)]
    for source in sources:
        requests += [m.Run(source, 0), m.Operate("value", "read", [pack([None])])]
    requests += [m.Isolate(["f"], 0), m.Operate("f", "call", [pack([np.ones(2), 1.0, None])])]
    judge, student = socket.socketpair()
    with judge, student, mmap.mmap(-1, server.PROGRESS_BYTES) as progress:
        for request in [*requests, m.Release(), m.Release()]:
            Channel(judge, "judge", _MESSAGE_BYTES).send(request)
        begin = m.Begin({}, {"value": "value", "f": "function"}, 0, 0, _MESSAGE_BYTES, True, {})
        channel = Channel(student, "student", _MESSAGE_BYTES)
        server.Server(channel, progress, shell, begin).serve_until_release()
