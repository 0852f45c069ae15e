"""A trial is a check with its cases drawn and, once the reference has run, its expected results."""

import hashlib
import math
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from msgspec import Struct

from grader.results import Plot, Status
from grader.runtime.wire.messages import Raised
from grader.runtime.wire.peer import JudgePeer
from grader.values import packing
from grader.values.expressions import Expression

if TYPE_CHECKING:
    from grader.formulas import Budget

PRACTICE_ROUNDS = 50_000  # Makes each guess at a sealed number cost about as much as a self-check.


class Code:
    """A function or other live value of the author's. The self-check rebuilds it from source."""

    def __init__(self, value: Any) -> None:
        self.value = value


class Observed(Struct, frozen=True):
    """What an answer did."""

    results: tuple[bytes | Raised, ...] = ()
    complaints: tuple[str | Raised, ...] = ()  # One for each run of a free check; "" if it held.


class Finding(Struct, frozen=True):
    status: Status
    detail: str = ""
    raised: Raised | None = None
    size: float = math.inf  # Of the failing input, so that only the smallest is shown.
    behaviour: str = ""  # Equal for answers that fail alike.
    position: float | None = None  # Of a single number, in units of its tolerance.
    plot: Plot | None = None
    written: str = ""
    fault: str = ""


PASSED = Finding("passed", behaviour="passed")


class Fingerprint(Struct, frozen=True, array_like=True):
    """Recognises a behaviour, or a number to within its tolerance, without holding it."""

    salt: str
    rounds: int
    offset: float | None  # Centres the number in its bucket.
    digest: bytes

    @classmethod
    def of(cls, finding: Finding, salt: str, rounds: int) -> "Fingerprint":
        offset = None if finding.position is None else round(finding.position % 2 * 16) / 16
        return cls(salt, rounds, offset, cls(salt, rounds, offset, b"")._hash(finding))

    def fits(self, finding: Finding) -> bool:
        return bool(finding.behaviour) and self._hash(finding) == self.digest

    def _hash(self, finding: Finding) -> bytes:
        text = finding.behaviour
        if self.offset is not None and finding.position is not None:
            text = str(round((finding.position - self.offset) / 2))
        return hashlib.pbkdf2_hmac("sha256", text.encode(), self.salt.encode(), self.rounds, 12)


class Trial(Struct, frozen=True, kw_only=True, tag=True):
    name: str
    about: str
    answers: tuple[str, ...]
    share: float
    shared: bool  # Its points depend on the other checks of the same answers.

    def observe(self, peer: JudgePeer) -> Observed:
        """Reads the answer's value. Other trials call it."""
        return Observed(tuple(peer.operate_each(self.answers[0], "read", [peer.pack([None])])))

    def keyed(self, reference: Observed) -> Self:
        """This trial, knowing what to expect. It raises ValueError if the reference will not do."""
        return self

    def assess(self, observed: Observed) -> Finding:
        raise NotImplementedError

    def illustrate(self, peer: JudgePeer) -> Plot | None:
        return None

    def sealed(self, graded: "Trial") -> "Trial":
        """What may ship to students, given the trial that will grade them."""
        return self

    def withheld(self) -> "Withheld":
        return Withheld(**self.common())

    def common(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Trial.__struct_fields__}


class Withheld(Trial, frozen=True):
    """Stands, in a self-check, for a check that cannot ship without giving the answer away."""

    def observe(self, peer: JudgePeer) -> Observed:
        return Observed()

    def assess(self, observed: Observed) -> Finding:
        return Finding("needs-review", f"Checked only for your grade: {self.about}")


def raised_finding(raised: Raised, doing: str = "", size: float = math.inf) -> Finding:
    if raised.kind == "NotImplementedError":
        return Finding("unanswered", raised=raised)
    return Finding("error", doing, raised, size)


class Opaque:
    """A returned function or object, once its process has gone. It equals nothing."""

    def __init__(self, label: str) -> None:
        self.label = label

    def __repr__(self) -> str:
        return f"<{self.label}>"


class Evaluator:
    """Reads a formula with no symbols as its number, or its array of numbers.

    All that it reads shares one bound on work, so a long list of hard ones cannot stall the judge.
    """

    _budget: "Budget | None" = None

    def __call__(self, expression: Expression) -> object:
        from grader import formulas

        if formulas.free_symbols(expression):
            return expression
        if expression.head in ("Matrix", "Tuple"):
            return [self(part) for part in expression.args]
        self._budget = self._budget or formulas.Budget()
        try:
            return formulas.as_number(expression, self._budget)
        except formulas.FormulaError:
            return expression


class _AtRest:
    def __init__(self, symbolic: bool) -> None:
        self._evaluate = None if symbolic else Evaluator()

    def lend(self, value: object) -> list[Any]:
        raise packing.Unsendable(f"a {type(value).__name__} is not plain data")

    def borrow(self, handle: list[Any]) -> object:
        return Opaque(str(handle[-1])[:60])

    def generator(self, value: np.random.Generator) -> np.random.Generator:
        return value

    def formula(self, expression: Expression) -> object:
        return self._evaluate(expression) if self._evaluate else expression


def opened(packed: bytes, *, symbolic: bool = False) -> Any:
    """The value in bytes that a peer has already accepted or made."""
    try:
        return packing.unpack(packed, _AtRest(symbolic), packing.TREE_SHARE * len(packed))
    except packing.Unsendable:
        return Opaque("unreadable value")


def stored(value: object) -> bytes:
    return packing.pack(value, _AtRest(True), 2**28)
