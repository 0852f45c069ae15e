"""Practice suites: what a self-check needs, with no solution, graded case or one-number answer."""

import base64
import functools
import lzma
import operator
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import msgspec
from msgspec import Struct

from grader.errors import GraderError
from grader.judge import format1, shipping
from grader.judge.building import GRADED, PRACTICE, SuiteBuilder
from grader.judge.checks.base import AuthorCode, Check
from grader.judge.fingerprint import PRACTICE_ROUNDS
from grader.judge.suite import Mistake, Suite
from grader.limits import Limits
from grader.runtime.wire.messages import Kind

FORMAT = 2


class _StoredSuite(Struct):
    id: str
    title: str
    checks: list[Any]
    kinds: dict[str, Kind]
    limits: Limits
    seed: int
    mistakes: list[Mistake]
    needs: tuple[tuple[str, str], ...] = ()


class _Bundle(Struct):
    format: int
    suites: list[_StoredSuite]
    files: dict[str, bytes]


def practice_suite(builder: SuiteBuilder) -> Suite:
    graded, practice = builder.suite(GRADED), builder.suite(PRACTICE)
    if graded.fault or practice.fault:
        return graded if graded.fault else practice
    checks = tuple(map(_for_practice, practice.checks, graded.checks))
    suite = replace(practice, checks=checks)
    mistakes = functools.cache(lambda: builder.mistakes(suite, PRACTICE_ROUNDS))
    return replace(suite, mistakes=mistakes)


def _for_practice(check: Check, graded: Check) -> Check:
    if not check.practice:
        return check.for_grading_only()
    shipped = check.for_practice(graded)
    try:
        _encode(shipped)
    except shipping.Unshippable:
        return check.for_grading_only()
    return shipped


def shipped_source(suite: Suite) -> list[str]:
    functions = shipping.sources(msgspec.msgpack.decode(_encode(suite.checks)))
    return list(dict.fromkeys([*functions, *(check.shipped_text() for check in suite.checks)]))


def encode(suites: Sequence[Suite], files: dict[str, bytes]) -> str:
    stored = [
        _StoredSuite(
            s.id, s.title, list(s.checks), s.kinds, s.limits, s.seed, list(s.mistakes()), s.needs
        )
        for s in suites
    ]
    return base64.b64encode(lzma.compress(_encode(_Bundle(FORMAT, stored, files)))).decode()


def decode(text: str) -> tuple[list[Suite], dict[str, bytes]]:
    """The suites, and the data files. It runs the checks' source: use it on one's own notebook."""
    try:
        plain = msgspec.msgpack.decode(lzma.decompress(base64.b64decode(text)), type=dict)
        if plain.get("format") == 1:
            plain = format1.migrated(plain)
        if plain.get("format") != FORMAT:
            raise GraderError("This notebook was made by a later version of grader.")
        bundle = msgspec.convert(plain, _Bundle)
    except (ValueError, LookupError, lzma.LZMAError, msgspec.DecodeError):
        raise GraderError("The set-up cell is damaged. Copy it from a fresh notebook.") from None
    suites = [
        Suite(
            s.id,
            s.title,
            _checks(s.checks),
            s.kinds,
            s.limits,
            s.seed,
            s.mistakes.copy,
            needs=s.needs,
        )
        for s in bundle.suites
    ]
    return suites, bundle.files


def _checks(stored: list[Any]) -> tuple[Check, ...]:
    any_kind: Any = functools.reduce(operator.or_, Check.__subclasses__())

    def rebuild(_: type, shipped: shipping.Shipped) -> AuthorCode:
        return AuthorCode(shipping.rebuild(shipped))

    return tuple(msgspec.convert(check, any_kind, dec_hook=rebuild) for check in stored)


def _encode(value: Any) -> bytes:
    return msgspec.msgpack.encode(value, enc_hook=lambda code: shipping.ship(code.value))
