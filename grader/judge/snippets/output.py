"""Judges what a snippet prints, writes and draws."""

import hashlib

from msgspec import Struct
from msgspec.structs import replace

from grader.details import Message
from grader.judge import effects
from grader.judge.effects import Fault
from grader.judge.fingerprint import PRACTICE_ROUNDS
from grader.runtime.wire.messages import Capture, Effects, SnippetRan
from grader.values.compare import Tolerance


class ExpectedOutput(Struct, frozen=True):
    done: Effects = Effects()  # By the solution, as far as it is compared.
    compared: Capture = Capture()
    only_own_printing: bool = False  # The solution prints nothing, so an answer's printing is free.
    holds_an_answer: bool = False  # As `print(total)` does. Then it is a secret.
    printing_hash: bytes = b""  # What a self-check has in place of such printing.

    def rules(self, subject: str) -> list[str]:
        seen = Capture(
            printed=bool(self.done.printed) and not self.only_own_printing,
            files=bool(self.done.files),
            figures=bool(self.done.figures),
        )
        return effects.rules(subject, seen)

    def expecting(self, done: Effects) -> "ExpectedOutput":
        effects.require_comparable(done, self.compared)
        return replace(self, done=effects.as_compared(done, self.compared))

    def fault(self, ran: SnippetRan, tolerance: Tolerance) -> Fault | None:
        printed = ran.own_printing if self.only_own_printing else ran.effects.printed
        if self.printing_hash:
            lines = _compared_text(printed, tolerance)
            if _hashed(lines) == self.printing_hash:
                return None
            return Fault((Message("What this printed is not right."),), lines)
        done = replace(ran.effects, printed=printed)
        fault = effects.first_fault(done, self.done, self.compared, tolerance)
        if fault is None or fault.is_unread or not self.holds_an_answer:
            return fault
        said = Message(f"What this {'printed' if self.done.printed else 'made'} is not right.")
        return Fault((said, *(replace(each, secret=True) for each in fault.details)), fault.mark)

    def for_practice(self, tolerance: Tolerance) -> "ExpectedOutput | None":
        if not self.holds_an_answer or self.done == Effects():
            return self
        if self.done.files or self.done.figures:
            return None
        hashed = _hashed(_compared_text(self.done.printed, tolerance))
        return replace(self, done=Effects(), printing_hash=hashed)


def _compared_text(printed: str, tolerance: Tolerance) -> bytes:
    return "\n".join(effects.compared_lines(printed, tolerance)).encode()


def _hashed(text: bytes) -> bytes:
    return hashlib.pbkdf2_hmac("sha256", text, b"printed", PRACTICE_ROUNDS)
