"""Judges a value that a snippet shows: its last one, or one that it displays."""

from msgspec import Struct
from msgspec.structs import replace

from grader.details import Call, Message
from grader.judge.checks.base import Observed, SolutionFails
from grader.judge.checks.value import ValueCheck
from grader.judge.effects import Fault
from grader.judge.plain import true_differences, unpacked
from grader.runtime.wire.messages import Hit
from grader.values import parts
from grader.values.compare import Tolerance
from grader.values.describe import contrast


class ShownValue(Struct, frozen=True):
    site: int
    source: str
    value: ValueCheck
    is_an_answer: bool  # Then its expected value is a secret. What a function returns is not.

    @classmethod
    def of(
        cls, hit: Hit, source: str, tolerance: Tolerance, is_an_answer: bool
    ) -> "ShownValue | None":
        """From the solution's run. None for an object that is not data."""
        packed = hit.operands[0]
        if packed is None:
            raise SolutionFails(f"`{source}` is endless, or too large (`answer_mb`)")
        if parts.unfit(unpacked(packed)):
            return None
        check = ValueCheck(
            name=source if "\n" not in source else "the result",
            about="",
            answers=(),
            points=None,
            single=False,
            tolerance=replace(tolerance, text=tolerance.text or "exact"),
        )
        return cls(hit.site, source, check.expecting(Observed((packed,))), is_an_answer)

    @property
    def expected(self) -> object:
        return unpacked(self.value.expected or b"")

    def fault(self, hit: Hit | None) -> Fault | None:
        packed = hit.operands[0] if hit and hit.operands else None
        if packed is None:
            said = "This gave a value that is endless, or too large to compare."
            return Fault((Call(self.source), Message(said)), b"no value")
        finding = self.value.assess(Observed((packed,)))
        if finding.status == "passed":
            return None
        mark = finding.behaviour.encode()
        if self.value.expected is None or finding.held:
            return Fault(finding.details, mark, is_unread=bool(finding.held))
        value, expected = unpacked(packed), self.expected
        difference = next(true_differences(value, expected, self.value.tolerance))
        details = contrast(value, expected, difference, "gave")
        if not self.is_an_answer:
            return Fault((Call(self.source), *details), mark)
        secret = (replace(detail, secret=True) for detail in details)
        return Fault((Message(f"`{self.value.name}` is not right."), *secret), mark)

    def for_practice(self) -> "ShownValue | None":
        value = self.value.for_practice(self.value) if self.is_an_answer else self.value
        return replace(self, value=value) if isinstance(value, ValueCheck) else None
