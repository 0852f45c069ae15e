"""The prompt's worked examples are true."""

import ast
import doctest
import re
from collections.abc import Iterator

import numpy as np

from grader.judge.building import SuiteBuilder
from grader.judge.trying import step
from grader.notebook.source import parse
from grader.runtime.wire.messages import Kind
from grader.runtime.wire.peer import JudgePeer
from grader.values.compare import close
from grader.values.describe import show
from grader.values.expressions import Expression

_DIGITS_SHOWN = 5e-4  # An example may round to four significant digits.
_NAMES = {"array": np.array, "np": np, "nan": np.nan, "inf": np.inf, "float16": np.float16}
_SHOWN = "shown_by_the_example"
_OBSERVER = """\
with __import__("contextlib").redirect_stdout(__import__("io").StringIO()) as _printed:
    _value = {run}({code!r})
{shown} = dict(value=_value, printed=_printed.getvalue(), as_text=repr(_value))
"""


def example_is_true(builder: SuiteBuilder) -> Iterator[str]:
    problem = builder.problem
    label = problem.label("prompt.md")
    # doctest would take a closing fence for output.
    text = re.sub(r"(?m)^\s*```.*$", "", problem.text("prompt.md").replace("\n\n", "\n \n"))
    try:
        examples = doctest.DocTestParser().get_examples(text)
    except ValueError as error:
        yield f"{label}: {error}. Fix the example."
        return
    if not examples:
        return
    watched: dict[str, Kind] = {_SHOWN: "value"}
    with builder.running("solution.py", watched=watched) as (session, _):
        for number, example in enumerate(examples, 100):
            code = example.source.strip()
            run = session.run(_observed(code), number)
            if not run.finished:
                why = f"{run.error.kind}: {run.error.message}" if run.error else run.accident
                if run.error and run.error.kind == _exception_in(example.want):
                    continue
                yield f"{label}: the example `{code}` fails ({why}). Fix the example."
                return
            if claimed := example.want.strip():
                value, printed, as_text = step(session, _read_shown, builder.limits)
                if not _shows(claimed, value, printed, as_text):
                    given = printed + ("" if printed and value is None else show(value))
                    yield (
                        f"{label}: the example `{code}` shows {claimed}, but the solution gives "
                        f"{given.strip()}. Correct the example."
                    )


def _observed(code: str) -> str:
    """Code that runs an example, and keeps its value, what it prints, and the value as text."""
    tree = parse(code)
    is_expression = tree is not None and [type(node) for node in tree.body] == [ast.Expr]
    return _OBSERVER.format(run="eval" if is_expression else "exec", code=code, shown=_SHOWN)


def _read_shown(peer: JudgePeer) -> tuple[object, str, str]:
    shown = peer.operate(_SHOWN, "read", [])
    return shown["value"], shown["printed"], shown["as_text"]


def _exception_in(claimed: str) -> str:
    """The name that begins the last line of a traceback, which may be all that is shown."""
    last = claimed.strip().rpartition("\n")[2]
    return last.partition(":")[0].rpartition(".")[2].strip()


def _shows(claimed: str, value: object, printed: str, as_text: str) -> bool:
    claimed, printed = (" ".join(t.replace("<BLANKLINE>", "").split()) for t in (claimed, printed))
    if not claimed.startswith(printed):
        return False
    rest = claimed.removeprefix(printed).strip()
    if value is None and not rest:
        return True
    return rest == " ".join(as_text.split()) or _agrees(value, rest)


def _agrees(value: object, shown: str) -> bool:
    if isinstance(value, Expression):
        from grader import formulas

        try:
            return formulas.equivalent(shown, value).equal is True
        except formulas.FormulaError:
            return False
    try:
        # The author's own text, as trusted as their checks.
        claimed = eval(compile(ast.parse(shown, mode="eval"), "example", "eval"), dict(_NAMES))
    except Exception:
        return False
    return close(claimed, value, rtol=_DIGITS_SHOWN)
