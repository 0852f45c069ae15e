"""Practice suites: what a self-check needs, with no solution, graded case or one-number answer."""

import base64
import contextlib
import functools
import lzma
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import msgspec
from msgspec import Struct

from grader.errors import GraderError
from grader.judge import shipping
from grader.judge.building import GRADED, PRACTICE, SuiteBuilder
from grader.judge.cases import CasesTrial
from grader.judge.constants import BanTrial, FormulaTrial, ValueTrial, WrittenTrial
from grader.judge.free import FreeTrial
from grader.judge.suite import Mistake, Suite
from grader.judge.trial import PRACTICE_ROUNDS, Code, Trial, Withheld
from grader.limits import Limits
from grader.runtime.wire.messages import Kind

FORMAT = 1
AnyTrial = CasesTrial | FreeTrial | FormulaTrial | ValueTrial | WrittenTrial | BanTrial | Withheld


class _StoredSuite(Struct):
    id: str
    title: str
    trials: tuple[AnyTrial, ...]
    kinds: dict[str, Kind]
    limits: Limits
    seed: int
    mistakes: list[Mistake]


class _Bundle(Struct):
    format: int
    keys: list[msgspec.Raw]
    files: dict[str, bytes]


def practice_suite(builder: SuiteBuilder) -> Suite:
    graded, practice = builder.suite(GRADED), builder.suite(PRACTICE)
    if graded.fault or practice.fault:
        return graded if graded.fault else practice
    trials = tuple(
        _shippable(trial.sealed(secret)) if check.practice else trial.withheld()
        for check, trial, secret in zip(
            builder.problem.checks, practice.trials, graded.trials, strict=True
        )
    )
    suite = replace(practice, trials=trials)
    return replace(
        suite, mistakes=functools.cache(lambda: builder.mistakes(suite, PRACTICE_ROUNDS))
    )


def _shippable(trial: Trial) -> Trial:
    with contextlib.suppress(shipping.Unshippable):
        _encode(trial)
        return trial
    return trial.withheld()


def shipped_source(suite: Suite) -> list[str]:
    return list(dict.fromkeys(shipping.sources(msgspec.msgpack.decode(_encode(suite.trials)))))


def encode(suites: Sequence[Suite], files: dict[str, bytes]) -> str:
    stored = (
        _StoredSuite(k.id, k.title, k.trials, k.kinds, k.limits, k.seed, list(k.mistakes()))  # type: ignore[arg-type]
        for k in suites
    )
    bundle = _Bundle(FORMAT, [msgspec.Raw(_encode(suite)) for suite in stored], files)
    return base64.b64encode(lzma.compress(_encode(bundle))).decode()


def decode(text: str) -> tuple[list[Suite], dict[str, bytes]]:
    """The suites, and the data files. It runs the checks' source: use it on one's own notebook."""
    try:
        bundle = msgspec.msgpack.decode(lzma.decompress(base64.b64decode(text)), type=_Bundle)
    except (ValueError, lzma.LZMAError, msgspec.DecodeError):
        raise GraderError("The set-up cell is damaged. Copy it from a fresh notebook.") from None
    if bundle.format != FORMAT:
        raise GraderError("This notebook was made by another version of grader.")
    decoder = msgspec.msgpack.Decoder(_StoredSuite, dec_hook=lambda _, v: Code(shipping.rebuild(v)))
    stored = [decoder.decode(raw) for raw in bundle.keys]
    suites = [
        Suite(k.id, k.title, k.trials, k.kinds, k.limits, k.seed, k.mistakes.copy) for k in stored
    ]
    return suites, bundle.files


def _encode(value: Any) -> bytes:
    return msgspec.msgpack.encode(value, enc_hook=lambda code: shipping.ship(code.value))
