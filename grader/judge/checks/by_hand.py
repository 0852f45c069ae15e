"""`problem.by_hand` and `problem.figure`: code or a figure that a marker judges by a rubric."""

import ast
import textwrap
from collections.abc import Mapping, Sequence
from typing import ClassVar, Self

import msgspec
from msgspec.structs import replace

from grader.details import Message, Picture
from grader.judge.checks.base import Check, Declarations, Finding, Observed, Solution, SolutionFails
from grader.notebook.source import names_in
from grader.runtime.wire.messages import Capture, Inputs, Kind, Raised, RunSnippet, SnippetRan
from grader.runtime.wire.peer import JudgePeer

_PNG = b"\x89PNG\r\n\x1a\n"
_LARGEST_PICTURE = 2**21
# The last value may be a figure that was drawn, and closed, in an earlier cell.
_DRAWING = "{setup}\n__grader__.picture({last})"


def declare(
    problem: Declarations, name: str, rubric: Mapping[str, float], answers: Sequence[str] = ()
) -> None:
    """The instructor marks the problem's code. With `answers`, a blank one needs no marking."""
    check = ByHandCheck(
        name=name,
        about="This part is marked by the instructor.",
        answers=(answers,) if isinstance(answers, str) else tuple(answers),
        points=sum(rubric.values()),
        rubric=tuple(rubric.items()),
    )
    problem.checks.append(check)


def declare_figure(
    problem: Declarations, source: str, rubric: Mapping[str, float], *, name: str | None = None
) -> None:
    """The instructor marks the figure that `source` draws or names: "plot_it(df)", or "fig"."""
    *setup, last = ast.parse(textwrap.dedent(source)).body
    if not isinstance(last, ast.Expr):
        raise ValueError("the code must end in the figure, or in the call that draws it")
    drawing = _DRAWING.format(setup=ast.unparse(ast.Module(setup, [])), last=ast.unparse(last))
    check = ByHandCheck(
        name=name or f"figure_{len(problem.checks) + 1}",
        about="The figure is marked by the instructor.",
        answers=(),
        points=sum(rubric.values()),
        rubric=tuple(rubric.items()),
        drawing=drawing,
    )
    problem.checks.append(check)


class ByHandCheck(Check, frozen=True, kw_only=True):
    rubric: tuple[tuple[str, float], ...]
    drawing: str = ""  # The code that draws the figure, if there is one to mark.

    undecidable: ClassVar[bool] = True
    marked_by_hand: ClassVar[bool] = True

    def with_answers(self, stub: Sequence[str], solution: Sequence[str]) -> Self:
        used = names_in(ast.parse(self.drawing)).used
        found = [name for name in stub if name in used] or [n for n in solution if n in used]
        return replace(self, answers=self.answers or tuple(found))

    def answer_kind(self) -> Kind:
        return "any"

    def prepare(self, solution: Solution) -> Self:
        if self.drawing and self.assess(solution.step(self.observe)).status != "needs-review":
            raise SolutionFails("it draws no figure there")
        return self

    def observe(self, peer: JudgePeer) -> Observed:
        if not self.drawing:
            return Observed()
        names = sorted(names_in(ast.parse(self.drawing)).used)
        capture = Capture(printed=True, files=True, pictures=True)
        ran = peer.ask(RunSnippet(self.drawing, names, capture, Inputs(), None, False))
        if not isinstance(ran, SnippetRan):
            return Observed((Raised("RuntimeError", "the reply did not fit the request"),))
        if ran.raised and not ran.effects.pictures:
            return Observed((ran.raised,))
        return Observed((msgspec.msgpack.encode(ran.effects.pictures),))

    def assess(self, observed: Observed) -> Finding:
        if not self.drawing:
            return Finding.saying("needs-review", self.about)
        (result,) = observed.results
        if isinstance(result, Raised):
            return Finding.of_error(result)
        images = msgspec.msgpack.decode(result, type=list[bytes])
        pictures = [Picture(i) for i in images if i.startswith(_PNG) and len(i) < _LARGEST_PICTURE]
        if not images:
            return Finding.saying("failed", "No figure was drawn.")
        return Finding("needs-review", (Message(self.about), *pictures))

    def marking_rubric(self) -> tuple[tuple[str, float], ...]:
        return self.rubric

    def for_practice(self, graded: Self) -> Check:
        return replace(self, rubric=())  # A rubric says what the answer is.

    def shipped_text(self) -> str:
        return self.drawing
