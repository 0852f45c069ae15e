"""`problem.choice`: multiple choice, with one right option or several."""

import re
from collections.abc import Iterable
from typing import Any, Self

from msgspec.structs import replace

from grader.judge.checks.base import (
    PASSED,
    Check,
    Declarations,
    Finding,
    Observed,
    SolutionFails,
    value_read,
)
from grader.judge.plain import unpacked
from grader.runtime.wire.messages import Raised
from grader.values import behaviour
from grader.values.describe import show
from grader.values.tolerance import folded

_BETWEEN_OPTIONS = re.compile(r"\s*(?:[,;&+]|\band\b)\s*")


def declare(
    problem: Declarations, answer: str, options: Iterable[object], *, points: float | None = None
) -> None:
    """The answer names the options that the solution names, out of ones such as "ABCD"."""
    listed = tuple(str(option) for option in options)
    if len({_bare(option) for option in listed}) < max(len(listed), 2):
        raise ValueError(f'give `{answer}` two or more options that differ, such as "ABCD"')
    about = f"`{answer}` is the right choice."
    problem.checks.append(
        ChoiceCheck(name=answer, about=about, answers=(answer,), points=points, options=listed)
    )


class ChoiceCheck(Check, frozen=True, kw_only=True):
    """The self-check says only whether the answer can be read, or a few tries would find it."""

    options: tuple[str, ...]
    expected: tuple[str, ...] | None = None

    @property
    def undecidable(self) -> bool:  # type: ignore[override]
        return self.expected is None

    def expecting(self, observed: Observed) -> Self:
        value = unpacked(value_read(observed))
        if (chosen := self._chosen(value)) is None:
            raise SolutionFails(self._unreadable(value))
        return replace(self, expected=chosen)

    def assess(self, observed: Observed) -> Finding:
        (result,) = observed.results
        if isinstance(result, Raised):
            return Finding.of_error(result)
        value = unpacked(result)
        if (chosen := self._chosen(value)) is None:
            return Finding.saying("failed", self._unreadable(value))
        you_chose = f"You chose {', '.join(chosen) or 'nothing'}"
        if self.expected is None:
            return Finding.saying("needs-review", f"{you_chose}. That is not checked here.")
        if chosen == self.expected:
            return PASSED
        digest = behaviour.digest(option.encode() for option in chosen)
        return Finding.saying("failed", f"{you_chose}, which is not right.", behaviour=digest)

    def _chosen(self, value: Any) -> tuple[str, ...] | None:
        """The options that a value names, in their own order. None if it names anything else."""
        known = {_bare(option) for option in self.options}
        items = value if isinstance(value, list | tuple | set) else [value]
        named: set[str] = set()
        for item in items:
            text = _bare(item if isinstance(item, str) else show(item).removesuffix("."))
            words = [text] if text in known else list(map(_bare, _BETWEEN_OPTIONS.split(text)))
            for word in words:
                # Single letters may stand side by side, as in "AC" and "A C".
                is_letters = word not in known and word.replace(" ", "").isalpha()
                named.update(word.replace(" ", "") if is_letters else [word])
        if not named <= known:
            return None
        return tuple(option for option in self.options if _bare(option) in named)

    def _unreadable(self, value: Any) -> str:
        return f"`{self.name}` is {show(value)}, but the options are {', '.join(self.options)}."

    def for_practice(self, graded: Self) -> Check:
        return replace(self, expected=None)


def _bare(text: str) -> str:
    return folded(text[:1000]).strip("().").strip()
