"""`problem.written`: an answer in words, which the instructor marks against a rubric."""

from collections.abc import Mapping
from typing import ClassVar, Self

from msgspec.structs import replace

from grader.judge.checks.base import Check, Declarations, Finding, Observed
from grader.judge.plain import unpacked
from grader.runtime.wire.messages import Raised
from grader.values.describe import show

_LONGEST_TEXT = 20_000


def declare(problem: Declarations, answer: str, rubric: Mapping[str, float]) -> None:
    """The answer is a string, which the instructor marks. The rubric gives its points."""
    check = WrittenCheck(
        name=answer,
        about=f"`{answer}` is marked by the instructor.",
        answers=(answer,),
        points=sum(rubric.values()),
        rubric=tuple(rubric.items()),
    )
    problem.checks.append(check)


class WrittenCheck(Check, frozen=True, kw_only=True):
    rubric: tuple[tuple[str, float], ...]

    undecidable: ClassVar[bool] = True
    marked_by_hand: ClassVar[bool] = True
    is_in_words: ClassVar[bool] = True

    def assess(self, observed: Observed) -> Finding:
        (result,) = observed.results
        if isinstance(result, Raised):
            return Finding.of_error(result)
        value = unpacked(result)
        text = value if isinstance(value, str) else show(value)
        if not text.strip(" \t\n.…"):
            return Finding.saying("unanswered", f"`{self.name}` has no answer yet.")
        return Finding.saying("needs-review", self.about, written=text.strip()[:_LONGEST_TEXT])

    def marking_rubric(self) -> tuple[tuple[str, float], ...]:
        return self.rubric

    def for_practice(self, graded: Self) -> Check:
        return replace(self, rubric=())  # A rubric says what the answer is.
