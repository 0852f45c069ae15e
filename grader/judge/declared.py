"""The kinds of check that an author can declare. `grader.judge` carries them out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

Function = Callable[..., Any]


@dataclass(frozen=True, kw_only=True)
class Check:
    name: str
    about: str  # The sentence that the student reads.
    answers: tuple[str, ...]
    points: float | None
    practice: bool = True


@dataclass(frozen=True, kw_only=True)
class Cases(Check):
    generate: Function
    count: int
    rtol: float
    atol: float | None
    through: Function | None
    plot: tuple[float, float] | None


@dataclass(frozen=True, kw_only=True)
class Formula(Check):
    symbols: Mapping[str, Any]
    rtol: float | None
    forbid: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Value(Check):
    single: bool
    rtol: float
    atol: float | None


@dataclass(frozen=True, kw_only=True)
class Free(Check):
    function: Function
    repeat: int


@dataclass(frozen=True, kw_only=True)
class Written(Check):
    rubric: Mapping[str, float]


@dataclass(frozen=True, kw_only=True)
class Ban(Check):
    names: tuple[str, ...]
