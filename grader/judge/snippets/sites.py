"""Judges what was observed at one assertion of a snippet."""

import ast
import math
import re
import warnings
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from grader.details import Call, Detail, Message, Mismatch
from grader.judge.effects import Fault
from grader.judge.plain import unpacked
from grader.judge.snippets.program import Site
from grader.runtime.student.snippets import RECORDER, holds
from grader.runtime.wire.messages import Hit
from grader.values import behaviour, parts
from grader.values.arrays import as_array
from grader.values.compare import Tolerance, differences
from grader.values.describe import contrast, show

_EQUALITY = re.compile(r"==|equal|close|\beq", re.IGNORECASE)
_NEGATED = re.compile(r"!=|not", re.IGNORECASE)
_AGAINST_LITERAL = re.compile(r"_0 == (?!.*\b_\d)(.+)|(?!.+\b_[1-9])(.+) == _0")
_LARGEST_BROADCAST = 10**6
_CARRIED = Tolerance(rtol=1e-6)


class Visit(Struct, frozen=True, array_like=True):
    """One time that the solution reached the assertion."""

    expected: tuple[bytes, ...]
    inputs: str
    has_items: bool  # Whether none of the observed operands was empty.
    # Where the solution itself fails it, on a value that is carried forward: what it gave.
    instead: tuple[bytes, ...] | None = None


class AssertionSite(Struct, frozen=True):
    number: int
    source: str
    statement: int
    test: str
    operands: tuple[tuple[str, bool], ...]  # The source of each, and whether it is expected.
    message: str
    conditional: bool
    # An assertion on objects that are not data can only be decided beside the answer. One that the
    # solution fails, in a `try` that catches it, is left to the snippet.
    decided_by: Literal["judge", "student", "nobody"]
    visits: tuple[Visit, ...] = ()
    allows_any_equal: bool = False  # As where the author compares with `mock.ANY`.

    @classmethod
    def of(cls, number: int, site: Site, hits: Sequence[Hit]) -> "AssertionSite":
        assert site.assertion is not None
        prepared = cls(
            number=number,
            source=site.source,
            statement=site.statement,
            test=site.assertion.test,
            operands=tuple((_text_of(o.expression), o.expected) for o in site.assertion.operands),
            message=site.assertion.message,
            conditional=site.conditional,
            decided_by="student",
            allows_any_equal=any(hit.equals_everything for hit in hits),
        )
        if not all(hit.held for hit in hits):
            return replace(prepared, decided_by="nobody")
        # The judge decides if it comes to the same result from the data alone.
        distinct = {tuple(hit.operands) for hit in hits}
        if hits and prepared.operands and all(prepared._why_not(each) is None for each in distinct):
            prepared = replace(prepared, decided_by="judge")
        return prepared.expecting(hits)

    def expecting(self, hits: Sequence[Hit]) -> "AssertionSite":
        return replace(self, visits=tuple(map(self._visit, hits)))

    def _visit(self, hit: Hit) -> Visit:
        if self.decided_by != "judge":
            return Visit((), hit.inputs, has_items=False)
        pairs = list(zip(hit.operands, self.operands, strict=True))
        expected = tuple(value or b"" for value, (_, is_expected) in pairs if is_expected)
        observed = tuple(value or b"" for value, (_, is_expected) in pairs if not is_expected)
        has_items = not any(_is_empty(unpacked(value)) for value in observed)
        return Visit(expected, hit.inputs, has_items, None if hit.held else observed)

    def fault_at(self, index: int, hit: Hit) -> Fault | None:
        """For the student's `index`th visit."""
        if self.decided_by == "nobody":
            return None
        visit = self._visit_for(index)
        lead = self.lead(index)
        if self.decided_by == "student":
            if hit.equals_everything and not self.allows_any_equal:
                said = "An object that claims to equal everything cannot pass a comparison."
                return Fault((*lead, Message(said)), b"equals everything")
            if hit.held:
                return None
            values = [
                f"`{n}` is {text}" for (n, _), text in zip(self.operands, hit.shown, strict=False)
            ]
            return Fault((*lead, *self._remarks(values)), " ".join(hit.shown).encode())
        if visit is None:
            return self._count_fault(index + 1)
        observed, expected = iter(hit.operands), iter(visit.expected)
        operands = [
            next(expected if is_expected else observed, None) for _, is_expected in self.operands
        ]
        if visit.instead is not None and _all_close(hit.operands, visit.instead):
            return None
        why = self._why_not(operands, has_items=visit.has_items)
        if why is None:
            return None
        details = (
            self._contrast([unpacked(each or b"") for each in operands]) if all(operands) else []
        )
        mark = b" ".join(behaviour.of_value(unpacked(each)) for each in hit.operands if each)
        return Fault((*lead, *details, *self._remarks([why] if why else [])), mark)

    def fault_in_count(self, count: int) -> Fault | None:
        """A loop over an answer's items must not pass because there are none, or too few."""
        if self.decided_by == "nobody" or self.conditional or count >= len(self.visits):
            return None
        return self._count_fault(count) if count == 0 or not self._is_uniform() else None

    def weakness(self) -> str:
        line = self.source.rpartition("\n")[2]
        is_about_types = "type(" in line or "dtype" in line  # It holds no expected value.
        if self.decided_by != "student" or not (self.visits and self.operands) or is_about_types:
            return ""
        return f"`{line}` compares objects that are not data, so the student's process decides it"

    def lead(self, index: int) -> tuple[Detail, ...]:
        inputs = self.visits[index].inputs if index < len(self.visits) else ""
        return (Call(self.source), Message(f"Here {inputs}")) if inputs else (Call(self.source),)

    def _visit_for(self, index: int) -> Visit | None:
        if index < len(self.visits):
            return self.visits[index]
        return self.visits[0] if self.visits and self._is_uniform() else None

    def _is_uniform(self) -> bool:
        """Then a right answer may come here more or less often than the solution does."""
        return all(visit.expected == self.visits[0].expected for visit in self.visits)

    def _count_fault(self, count: int) -> Fault:
        if count == 0:
            said = "The check did not get past this line."
        else:
            often = "more often than" if count > len(self.visits) else f"{count} times, and not"
            said = f"The check came to this line {often} the {len(self.visits)} that it should."
        return Fault((Call(self.source), Message(said)), said.encode())

    def _why_not(self, operands: Sequence[bytes | None], has_items: bool = False) -> str | None:
        """None if the assertion holds. Otherwise what the values do not show, which may be ""."""
        for (source, _), packed in zip(self.operands, operands, strict=True):
            if not packed or parts.unfit(unpacked(packed)):
                what = show(unpacked(packed)) if packed else "a generator, or too large"
                return f"`{source}` is {what}, which is not a value that can be compared."
        values = [unpacked(packed or b"", live=True) for packed in operands]
        for (source, is_expected), value in zip(self.operands, values, strict=True):
            # `(values > 0).all()` and `allclose` are true of an empty array.
            if has_items and not is_expected and hasattr(value, "shape") and _is_empty(value):
                return f"`{source}` is empty."
        if _would_swell(values):
            return "The shapes do not agree."
        try:
            with warnings.catch_warnings(action="ignore"):
                return None if holds(self.test, values)[0] else ""
        except Exception as error:
            return f"The two cannot be compared ({type(error).__name__}: {str(error)[:200]})."

    def _contrast(self, values: list[Any]) -> list[Detail]:
        observed = [
            v for v, (_, expected) in zip(values, self.operands, strict=True) if not expected
        ]
        wanted = [v for v, (_, expected) in zip(values, self.operands, strict=True) if expected]
        if len(observed) == 1 and _EQUALITY.search(self.test) and not _NEGATED.search(self.test):
            if literal := _AGAINST_LITERAL.fullmatch(self.test):
                return [Mismatch(show(observed[0], digits=None), literal[1] or literal[2], "gave")]
            exactly = Tolerance.of(rtol=0, atol=0, ordered=True)
            if len(wanted) == 1 and (
                found := next(differences(observed[0], wanted[0], exactly), None)
            ):
                return contrast(observed[0], wanted[0], found, "gave")
        pairs = zip(self.operands, values, strict=True)
        return [Message(f"`{source}` is {show(value, digits=10)}") for (source, _), value in pairs]

    def _remarks(self, texts: list[str]) -> list[Detail]:
        return [Message(text) for text in [*texts, self.message] if text] or (
            [] if self.operands else [Message("The check should not have come to this line.")]
        )


def _text_of(operand: ast.expr) -> str:
    """As the author wrote it."""
    text = ast.unparse(operand)
    return text.removeprefix(f"{RECORDER}.truth(")[:-1] if text.startswith(RECORDER) else text


def _is_empty(value: Any) -> bool:
    shape = getattr(value, "shape", None)
    return 0 in shape if isinstance(shape, tuple) else parts.size(value) == 0


def _would_swell(values: list[Any]) -> bool:
    """A column compared with a row makes a square, which could fill the judge's memory."""
    arrays = (value if hasattr(value, "shape") else as_array(value) for value in values)
    shapes = [tuple(array.shape) for array in arrays if array is not None]
    try:
        size = math.prod(np.broadcast_shapes(*shapes))
    except ValueError:
        return False
    return size > max([_LARGEST_BROADCAST, *map(math.prod, shapes)])


def _all_close(returned: Sequence[bytes | None], expected: Sequence[bytes]) -> bool:
    theirs, ours = ([unpacked(each or b"") for each in side] for side in (returned, expected))
    return next(differences(theirs, ours, _CARRIED), None) is None
