"""What an author writes in `checks.py`. docs/authoring.md is the guide."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from grader.judge.declared import Ban, Cases, Check, Formula, Free, Function, Value, Written
from grader.values.compare import RTOL

STRANDS = ("basics", "concept", "theory", "mathematics", "practice")
UNEVALUATED = ("Derivative", "Integral", "Limit")


class Problem:
    """A problem's title and checks.

    A check with `points` earns them by itself. The rest of the problem's points are shared
    equally among the answers of the other checks, and an answer earns its share only if it
    passes all of them.
    """

    def __init__(
        self,
        title: str,
        *,
        strand: str = "practice",
        points: float | None = None,
        limits: Mapping[str, float] | None = None,
    ) -> None:
        if strand not in STRANDS:
            raise ValueError(f"the strand {strand!r} is not one of {', '.join(STRANDS)}")
        self.title = title
        self.strand = strand
        self.points = points
        self.limits = dict(limits or {})
        self.checks: list[Check] = []
        self.draw_variant: Function | None = None

    def cases(
        self,
        answer: str,
        *,
        points: float | None = None,
        count: int = 60,
        rtol: float = RTOL,
        atol: float | None = None,
        through: Function | None = None,
        plot: tuple[float, float] | None = None,
        practice: bool = True,
    ) -> Callable[[Function], Function]:
        """Decorates `generate(rng, size)`, which returns the arguments of one call.

        The answer must return what the solution returns. With `through`, what is compared is
        `through(answer, *arguments)`, which suits classes and returned functions.
        """
        if not isinstance(answer, str):
            raise TypeError('name the answer, as in @problem.cases("my_function")')

        def declare(generate: Function) -> Function:
            common = _described(generate, (answer,), points, practice)
            how: dict[str, Any] = {"count": count, "through": through, "plot": plot}
            self.checks.append(Cases(**common, **how, generate=generate, rtol=rtol, atol=atol))
            return generate

        return declare

    def formula(
        self,
        answer: str,
        symbols: Mapping[str, Any],
        *,
        points: float | None = None,
        rtol: float | None = None,
        forbid: tuple[str, ...] = UNEVALUATED,
        practice: bool = True,
    ) -> None:
        """The answer equals the solution's formula on the domain that `symbols` declares."""
        letters = ", ".join(f"`{symbol}`" for symbol in symbols)
        about = f"`{answer}` is the right formula" + (f" in {letters}." if letters else ".")
        common = _named(answer, about, points, practice)
        self.checks.append(Formula(**common, symbols=dict(symbols), rtol=rtol, forbid=forbid))

    def number(
        self,
        answer: str,
        *,
        points: float | None = None,
        rtol: float = 1e-6,
        atol: float | None = None,
        practice: bool = True,
    ) -> None:
        """The answer is the solution's number, which feedback never shows."""
        common = _named(answer, f"`{answer}` is the right number.", points, practice)
        self.checks.append(Value(**common, single=True, rtol=rtol, atol=atol))

    def value(
        self,
        answer: str,
        *,
        points: float | None = None,
        rtol: float = RTOL,
        atol: float | None = None,
        practice: bool = True,
    ) -> None:
        """Like `number`, for an array, a list, a set, a dict, a truth value or a word."""
        common = _named(answer, f"`{answer}` has the right value.", points, practice)
        self.checks.append(Value(**common, single=False, rtol=rtol, atol=atol))

    def check(
        self,
        function: Function | None = None,
        *,
        points: float | None = None,
        repeat: int = 1,
        practice: bool = True,
    ) -> Any:
        """Decorates a function of plain asserts, for problems with many right answers.

        Its parameters name the answers that it needs. It may also take `rng`, `size` (which grows
        over `repeat` runs) and `variant`. Its source ships with the self-check, unless
        `practice=False`.
        """

        def declare(function: Function) -> Function:
            parameters = inspect.signature(function).parameters
            answers = tuple(name for name in parameters if name not in ("rng", "size", "variant"))
            common = _described(function, answers, points, practice)
            self.checks.append(Free(**common, function=function, repeat=repeat))
            return function

        return declare(function) if function else declare

    def written(self, answer: str, rubric: Mapping[str, float]) -> None:
        """The answer is a string, which the instructor marks. The rubric gives its points."""
        about = f"`{answer}` is marked by the instructor."
        common = _named(answer, about, sum(rubric.values()), True)
        self.checks.append(Written(**common, rubric=dict(rubric)))

    def ban(self, answer: str, *names: str) -> None:
        """The answer earns nothing if it uses one of these, such as "scipy.special.expit"."""
        about = f"`{answer}` does not use {', '.join(f'`{name}`' for name in names)}."
        common = _named(answer, about, 0, True)
        common["name"] = f"{answer}_shortcuts"
        self.checks.append(Ban(**common, names=names))

    def variant(self, draw: Function) -> Function:
        """Decorates `draw(rng)`, which returns a dict of the variables that differ by student."""
        self.draw_variant = draw
        return draw


def _named(answer: str, about: str, points: float | None, practice: bool) -> dict[str, Any]:
    fields = {"about": about, "points": points, "practice": practice}
    return {"name": answer, "answers": (answer,), **fields}


def _described(
    function: Function, answers: tuple[str, ...], points: float | None, practice: bool
) -> dict[str, Any]:
    if not (about := inspect.getdoc(function)):
        raise ValueError(f"give {function.__name__} a docstring: the sentence that students read")
    fields = {"about": " ".join(about.split()), "points": points, "practice": practice}
    return {"name": function.__name__, "answers": answers, **fields}
