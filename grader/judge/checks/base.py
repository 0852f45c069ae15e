"""What every kind of check has in common."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol, Self, TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from grader.details import Detail, Message
from grader.judge.snippets.surroundings import Surroundings
from grader.notes import Note
from grader.notes.checks import unread_figure
from grader.results import Status
from grader.runtime.wire.messages import Kind, Raised
from grader.runtime.wire.peer import JudgePeer
from grader.values.expressions import to_sympy

Function = Callable[..., Any]
Found = TypeVar("Found")
# An exception class or several. One that the notebook defines is given by its name.
Raises = type[BaseException] | str | tuple[type[BaseException] | str, ...]

LARGEST_SIZE = 6


class AuthorCode:
    """A function or other live value from `checks.py`. The self-check rebuilds it from source."""

    def __init__(self, value: Any) -> None:
        self.value = value


class Observed(Struct, frozen=True):
    """What an answer did, as plain data."""

    results: tuple[bytes | Raised, ...] = ()
    complaints: tuple[str | Raised, ...] = ()  # What the check noticed while it was observing.
    effects: bytes = b""  # What each call did besides returning, encoded so that it can be hashed.


class NotebookCode(NamedTuple):
    sources: Mapping[int, str]  # Of the cells that have run, by number.
    defined_in: Mapping[str, int]  # The cell of each answer.


class Finding(Struct, frozen=True):
    """What one check found in one answer."""

    status: Status
    details: tuple[Detail, ...] = ()
    raised: Raised | None = None  # Scoring adds the line of the notebook that raised it.
    size: float = math.inf  # Of the failing input, so that only the smallest is shown.
    behaviour: str = ""  # A digest that is equal for answers that fail alike.
    position: float | None = None  # Of a single number, in units of its tolerance.
    written: str = ""  # An answer in words, for the instructor to mark.
    fault: str = ""  # What is wrong with the check itself.
    held: Note | None = None  # Why the instructor must look at the whole problem.

    @property
    def has_failed(self) -> bool:
        return self.status not in ("passed", "needs-review")

    @classmethod
    def saying(cls, status: Status, text: str, **fields: Any) -> "Finding":
        return cls(status, (Message(text),), **fields)

    @classmethod
    def of_error(cls, raised: Raised, *context: Detail, size: float = math.inf) -> "Finding":
        if raised.kind == "NotImplementedError":
            return cls("unanswered", raised=raised)
        return cls("error", context, raised, size)

    def held_if(self, is_unread: bool) -> "Finding":
        """A figure that cannot be read is not known to be wrong."""
        return replace(self, status="needs-review", held=unread_figure()) if is_unread else self


PASSED = Finding("passed", behaviour="passed")


class SolutionFails(Exception):
    """The solution does not pass one of its own checks, or gives it nothing to compare."""


class Solution(Protocol):
    """The running solution, from which a check learns what to expect."""

    @property
    def rng(self) -> np.random.Generator: ...
    @property
    def kinds(self) -> Mapping[str, Kind]: ...
    @property
    def parameters(self) -> Mapping[str, tuple[str, ...]]: ...
    @property
    def variant(self) -> Mapping[str, Any]: ...
    @property
    def surroundings(self) -> Surroundings: ...
    @property
    def earlier_answers(self) -> Sequence[str]: ...
    @property
    def code(self) -> NotebookCode: ...
    def step(self, use: Callable[[JudgePeer], Found]) -> Found: ...


class Check(Struct, frozen=True, kw_only=True, tag=True):
    """One check of a problem.

    `checks.py` declares it. `prepare` draws its cases and runs the solution, once for a class.
    For each student, `observe` uses the answer and `assess` judges what was observed.
    """

    name: str
    about: str  # The sentence that the student reads.
    answers: tuple[str, ...]
    points: float | None  # As stated. With None, it shares its answers' points with other checks.
    practice: bool = True  # Whether the self-check may run it.
    max_score: float = 0.0  # Its points, or its part of the shared ones.

    # Whether a right answer ends as `needs-review`, because this judge cannot decide it.
    undecidable: ClassVar[bool] = False
    # Whether an instructor marks it, by its `rubric`.
    marked_by_hand: ClassVar[bool] = False
    # Whether its answer is prose, for which the notebook may have a Markdown cell.
    is_in_words: ClassVar[bool] = False
    # Whether it uses other names of the notebook than its answers, such as those it was given.
    reads_notebook: ClassVar[bool] = False
    # Whether a wrong earlier answer can be why it fails.
    can_carry: ClassVar[bool] = True

    def with_answers(self, stub: Sequence[str], solution: Sequence[str]) -> Self:
        """For a kind that can find its answers among the names that these two files set."""
        return self

    def names_used(self) -> set[str]:
        """The notebook's names that it reads, besides its answers."""
        return set()

    def answer_kind(self) -> Kind:
        """What its answer is, unless the stub makes it a function."""
        return "value"

    def rules(self) -> list[str]:
        """What the student's notebook says of it, below the prompt."""
        return []

    def stated_tolerance(self) -> tuple[float, float] | None:
        """Its relative and absolute tolerance. The notebook states an answer's tightest."""
        return None

    def prepare(self, solution: Solution) -> Self:
        """This check, ready to judge. It may raise SolutionFails."""
        return self.expecting(solution.step(self.observe))

    def expecting(self, observed: Observed) -> Self:
        """This check, expecting what the solution was observed to do."""
        return self

    def carried(self, solution: Solution) -> Self:
        """This check, expecting what the solution does on a student's own earlier answers."""
        return self.expecting(solution.step(self.observe))

    def expected_values(self) -> list[bytes]:
        return []

    def read_code(self, code: NotebookCode) -> Observed | None:
        """In place of `observe`, for a kind that judges the source and runs nothing."""
        return None

    def observe(self, peer: JudgePeer) -> Observed:
        """Reads the answer's value, unless the kind of check does more."""
        return Observed(tuple(peer.operate_each(self.answers[0], "read", [peer.pack([None])])))

    def assess(self, observed: Observed) -> Finding:
        raise NotImplementedError

    def illustrate(self, peer: JudgePeer, finding: Finding) -> tuple[Detail, ...]:
        """Further details of a failure, for which the answer must be used again."""
        return ()

    def working_on(self, progress: int) -> tuple[Detail, ...]:
        """What the answer was doing when it was stopped."""
        return ()

    def forfeits(self, other: "Check") -> bool:
        """Whether failing this check costs the points of the other one too."""
        return self.points is None and other.points is None and self.answers == other.answers

    def marking_rubric(self) -> tuple[tuple[str, float], ...]:
        return ()

    def for_practice(self, graded: Self) -> "Check":
        """What may ship to students, given the check that will grade them."""
        return self

    def for_grading_only(self) -> "GradingOnly":
        return GradingOnly(**{name: getattr(self, name) for name in Check.__struct_fields__})

    def shipped_text(self) -> str:
        """Code that reaches students as text, in which `validate` looks for secrets."""
        return ""

    def is_guessable(self) -> bool:
        """Whether a few thousand tries against its self-check would find the answer."""
        return False

    def flaws(self) -> list[str]:
        """Why it cannot do what its author meant, for `validate`. Each ends with its fix."""
        return []

    def weaknesses(self) -> list[str]:
        """How a student who rewrote the grader's code in their own process could pass it."""
        return []

    def secret_number(self) -> tuple[float, float] | None:
        """The number that is the answer, with its relative tolerance. No handout may state it."""
        return None

    def read_text(self, text: str, kind: Kind) -> object:
        """The value that an answer of this kind stands for when it is typed as text."""
        if kind not in ("number", "formula"):
            return text
        from grader import formulas

        try:
            if kind == "number":
                return formulas.as_number(text)
            return to_sympy(formulas.read(text, self.formula_symbols()))
        except formulas.FormulaError:
            return text

    def formula_symbols(self) -> dict[str, Any] | None:
        return None


class GradingOnly(Check, frozen=True):
    """Stands, in a self-check, for a check that cannot ship without giving the answer away."""

    undecidable: ClassVar[bool] = True

    def observe(self, peer: JudgePeer) -> Observed:
        return Observed()

    def assess(self, observed: Observed) -> Finding:
        return Finding.saying(
            "needs-review", "Not checked here. This check runs when you are graded."
        )


class Declarations(Protocol):
    """The `problem` of `checks.py`, as a kind's `declare` function sees it."""

    checks: list[Check]


def docstring_of(function: Function) -> str:
    if not (about := inspect.getdoc(function)):
        raise ValueError(f"give {function.__name__} a docstring: the sentence that students read")
    return " ".join(about.split())


def names_of_errors(raises: Raises) -> tuple[str, ...]:
    kinds = raises if isinstance(raises, tuple | list) else (raises,)
    for kind in kinds:
        is_class = isinstance(kind, type) and issubclass(kind, BaseException)
        if not is_class and not isinstance(kind, str):
            raise TypeError(f"raises is {kind!r}, but must be an exception class or its name")
    return tuple(kind if isinstance(kind, str) else kind.__name__ for kind in kinds)


def is_kind_of(raised: Raised, names: Sequence[str]) -> bool:
    """A blank answer's NotImplementedError is a RuntimeError too, but is never what was asked."""
    if raised.kind in ("NotImplementedError", "Unsendable"):
        return raised.kind in names
    return not {raised.kind, *raised.bases}.isdisjoint(filter(None, names))


def size_at(index: int, count: int) -> int:
    """Sizes run from 1 to LARGEST_SIZE. A single run gets the largest."""
    return math.ceil((index + 1) * LARGEST_SIZE / count)


def value_read(observed: Observed) -> bytes:
    """The packed value of the solution's answer, from `Check.observe`."""
    (result,) = observed.results
    if isinstance(result, Raised):
        raise SolutionFails(f"reading it raised {result.kind}: {result.message}")
    return result
