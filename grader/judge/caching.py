"""Keeps built suites and their hints on disk, so that all workers and runs share them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import msgspec

from grader.cache import Cache, digest_of
from grader.judge.building import GRADED, PRACTICE, SuiteBuilder
from grader.judge.checks.base import AuthorCode, Check
from grader.judge.suite import Mistake, Suite

_NO_NUMBERS = ""  # Stands for the empty variant of a problem that draws none.


class _NotStorable(Exception):
    """The check holds a function that was made while its cases were drawn."""


@dataclass(frozen=True, kw_only=True)
class CachingSuiteBuilder(SuiteBuilder):
    """What cannot be stored exactly is built each time, as by any builder."""

    cache: Cache

    def suites(self, draws: Sequence[str]) -> list[Suite]:
        if list(draws) not in ([GRADED], [PRACTICE]):
            return super().suites(draws)
        name = ("suite", self.problem.id, self.variant, draws[0])
        if not (stored := self.cache.get(name, self.basis)):
            (suite,) = super().suites(draws)
            if not (stored := self._encode(suite.checks)):
                return [suite]
            self.cache.put(name, self.basis, stored)
        return [self._suite(self._decode(stored), draws[0])]

    def mistakes(self, suite: Suite, rounds: int) -> list[Mistake]:
        name = ("mistakes", self.problem.id, self.variant, suite.seed, rounds)
        if stored := self.cache.get(name, self.basis):
            return msgspec.msgpack.decode(stored, type=list[Mistake])
        mistakes = super().mistakes(suite, rounds)
        self.cache.put(name, self.basis, msgspec.msgpack.encode(mistakes))
        return mistakes

    @cached_property
    def basis(self) -> bytes:
        names = (each.name for each in fields(self) if each.name not in ("launcher", "cache"))
        return digest_of(*(getattr(self, name) for name in names))

    def _encode(self, checks: Sequence[Check]) -> bytes | None:
        """An author's function is stored as the name of the field that declares it."""
        stored = []
        for check, declared in zip(checks, self.problem.checks, strict=False):
            originals = _author_code(declared)

            def name_of(code: Any, originals: dict[str, AuthorCode] = originals) -> str:
                if isinstance(code, AuthorCode) and type(code.value) is dict and not code.value:
                    originals[_NO_NUMBERS] = code
                for name, original in originals.items():
                    if code is original:
                        return name
                raise _NotStorable

            try:
                encoded = msgspec.msgpack.encode(check, enc_hook=name_of)
                if _decode_check(encoded, declared, originals) != check:
                    return None
            except (_NotStorable, TypeError, ValueError, OverflowError, msgspec.MsgspecError):
                return None
            stored.append(encoded)
        return msgspec.msgpack.encode(stored) if len(checks) == len(self.problem.checks) else None

    def _decode(self, stored: bytes) -> tuple[Check, ...]:
        pairs = zip(msgspec.msgpack.decode(stored), self.problem.checks, strict=True)
        return tuple(_decode_check(each, check, _author_code(check)) for each, check in pairs)


def _author_code(check: Check) -> dict[str, AuthorCode]:
    values = msgspec.structs.asdict(check).items()
    declared = {name: value for name, value in values if isinstance(value, AuthorCode)}
    return declared | {_NO_NUMBERS: AuthorCode({})}


def _decode_check(encoded: bytes, declared: Check, originals: dict[str, AuthorCode]) -> Check:
    return msgspec.msgpack.decode(
        encoded, type=type(declared), dec_hook=lambda _, name: originals[name]
    )
