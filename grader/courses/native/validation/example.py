"""The prompt's worked example is true."""

import ast
import doctest
import re
from collections.abc import Iterator

import numpy as np

from grader.judge.building import SuiteBuilder
from grader.judge.trying import step
from grader.runtime.wire.messages import Kind
from grader.values.compare import close
from grader.values.describe import show
from grader.values.expressions import Expression

_DIGITS_SHOWN = 5e-4  # An example may round to four significant digits.
_NAMES = {"array": np.array, "np": np, "nan": np.nan, "inf": np.inf, "float16": np.float16}
_SHOWN = "shown_by_the_example"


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
    if "function" in problem.kinds.values() and not any(example.want for example in examples):
        yield f"{label} has no worked example. Add a block with `>>> a_call(...)` and its result."
    if not examples:
        return
    watched: dict[str, Kind] = {_SHOWN: "value"}
    with builder.running("solution.py", watched=watched) as (session, _):
        for number, example in enumerate(examples, 100):
            code = example.source.strip()
            run = session.run(f"{_SHOWN} = [({code}\n)]" if example.want else code, number)
            if not run.finished:
                why = f"{run.error.kind}: {run.error.message}" if run.error else run.accident
                yield f"{label}: the example `{code}` fails ({why}). Fix the example."
                return
            if example.want:
                (value,) = step(session, lambda p: p.operate(_SHOWN, "read", []), builder.limits)
                if not _agrees(value, example.want.strip()):
                    yield (
                        f"{label}: the example `{code}` shows {example.want.strip()}, but the "
                        f"solution gives {show(value)}. Correct the example."
                    )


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
