"""Salted hashes, by which a self-check recognises an answer or a mistake without holding it."""

from msgspec import Struct

from grader.judge.checks.base import Finding
from grader.values.stretching import stretched

PRACTICE_ROUNDS = 50_000  # Makes each guess at a hashed number cost about as much as a self-check.


class Fingerprint(Struct, frozen=True, array_like=True):
    """Recognises a behaviour, or a number to within its tolerance."""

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
        return stretched(text.encode(), self.salt.encode(), self.rounds)[:12]
