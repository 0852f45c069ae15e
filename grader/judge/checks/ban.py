"""`problem.ban` and `problem.require`: rules about an answer's code. Breaking one costs it all."""

import ast
import builtins
import importlib.util
import pkgutil
import sys
from pathlib import Path
from typing import ClassVar, Self

import msgspec
import numpy as np
from msgspec.structs import replace

from grader.details import Call, Message
from grader.judge.checks.base import (
    PASSED,
    Check,
    Declarations,
    Finding,
    NotebookCode,
    Observed,
    Solution,
    SolutionFails,
)
from grader.judge.snippets.surroundings import Surroundings
from grader.judge.usage import PLAIN_TYPES, SYNTAX, AnswerCode, digest_of_statement, has_method_form
from grader.notes.checks import doubtful_use
from grader.runtime.wire.messages import Kind

# A course may ban these on a machine that does not have them.
_WELL_KNOWN = ("jax", "keras", "pandas", "polars", "scipy", "sklearn", "tensorflow", "torch")
_WORDS = {
    "for": "`for` loops or comprehensions",
    "while": "`while` loops",
    "recursion": "recursion",
}


def declare(problem: Declarations, answer: str, *names: str) -> None:
    """The answer earns nothing if it uses one of these: "sorted", ".sort", "for", "numpy.sum"."""
    _add(problem, answer, names, required=False)


def declare_required(problem: Declarations, answer: str, *names: str) -> None:
    """The answer earns nothing unless it uses all of these: "recursion", "my_helper", "while"."""
    _add(problem, answer, names, required=True)


def _add(problem: Declarations, answer: str, names: tuple[str, ...], required: bool) -> None:
    if not names or not all(isinstance(name, str) and name for name in (answer, *names)):
        raise TypeError('give the names as text, as in problem.ban("my_sort", "sorted")')
    name = f"{answer}_method" if required else f"{answer}_shortcuts"
    taken = sum(check.name.startswith(name) for check in problem.checks)
    check = BanCheck(
        name=f"{name}_{taken + 1}" if taken else name,
        about=f"`{answer}` {'uses' if required else 'does not use'} {_listed(names)}.",
        answers=(answer,),
        points=0,
        names=names,
        required=required,
    )
    problem.checks.append(check)


class BanCheck(Check, frozen=True, kw_only=True):
    names: tuple[str, ...]
    required: bool = False
    patterns: tuple[str, ...] = ()  # The names, as `judge.usage` looks for them.
    given: tuple[bytes, ...] = ()  # Digests of the statements that were handed out.
    trusted: tuple[str, ...] = ()  # Earlier answers, whose code is no part of this one.

    can_carry: ClassVar[bool] = False

    def answer_kind(self) -> Kind:
        return "any"

    def rules(self) -> list[str]:
        if self.required:
            return [f"`{self.answers[0]}` must use {_listed(self.names)}."]
        methods = any(map(has_method_form, self.patterns or self.names))
        also = ", or a method of that name" if methods else ""
        return [f"`{self.answers[0]}` and its helpers may not use {_listed(self.names)}{also}."]

    def prepare(self, solution: Solution) -> Self:
        around = solution.surroundings
        ready = replace(
            self,
            patterns=tuple(_pattern(name, around) for name in self.names),
            given=tuple(sorted({digest_of_statement(node) for node in around.given_statements})),
            trusted=tuple(name for name in solution.earlier_answers if name not in self.answers),
        )
        finding = ready.assess(ready.read_code(solution.code))
        if finding.status != "passed":
            raise SolutionFails(" ".join(d.text for d in finding.details if isinstance(d, Message)))
        return ready

    def read_code(self, code: NotebookCode) -> Observed:
        """For each rule that may be broken: its name, whether that is certain, and the place."""
        answer = AnswerCode(self.answers[0], code, self.given, self.trusted)
        broken = []
        for name, pattern in zip(self.names, self.patterns or self.names, strict=True):
            best = max(answer.uses(pattern), key=lambda use: use.is_certain, default=None)
            if best is None and not answer.is_visible:
                broken.append((name, False, code.defined_in.get(self.answers[0], 0), ""))
            elif best is None and self.required:
                broken.append((name, True, 0, ""))
            elif best and not (self.required and best.is_certain):
                line = code.sources[best.cell].split("\n")[best.line - 1].strip()[:200]
                broken.append((name, best.is_certain, best.cell, line))
        return Observed((msgspec.msgpack.encode(broken),))

    def assess(self, observed: Observed) -> Finding:
        assert isinstance(observed.results[0], bytes)
        broken = msgspec.msgpack.decode(observed.results[0], type=list[tuple[str, bool, int, str]])
        if not broken:
            return PASSED
        name, is_certain, cell, line = max(broken, key=lambda each: each[1])
        answer, shown = self.answers[0], (Call(line),) if line else ()
        if not is_certain:
            said = Message(f"`{answer}` may be using {_listed([name])}, which a person must judge.")
            return Finding("needs-review", (said, *shown), held=doubtful_use(name, cell))
        if self.required:
            text = f"`{answer}` does not use {_listed([name])}, but the task is to do it that way."
            return Finding.saying("failed", text, size=0, behaviour=f"`{answer}` lacks `{name}`")
        used = f"`{answer}` uses `{name}`"
        advice = (
            "the task forbids that"
            if name in (*SYNTAX, *_WORDS)
            else "the task is to write that yourself"
        )
        return Finding(
            "failed", (Message(f"{used}, but {advice}."), *shown), size=0, behaviour=used
        )

    def forfeits(self, other: Check) -> bool:
        # A failed rule costs every check of its answer, and of a snippet that names none.
        return self.answers[0] in other.answers or not other.answers

    def flaws(self) -> list[str]:
        dotted = (p for p in self.patterns if p[0].isalpha() and p not in (*SYNTAX, *_WORDS))
        return [
            f"{self.name} names {pattern}, which does not exist, so the rule would never apply. "
            "Correct the name."
            for pattern in dotted
            if not _exists(pattern)
        ]


def _pattern(name: str, around: Surroundings) -> str:
    name = name.removesuffix("()")
    first, _, rest = name.partition(".")
    owner, _, last = name.rpartition(".")
    if name in (*SYNTAX, "recursion"):
        return name
    if first in around.imports:
        first = around.imports[first]
        name = f"{first}.{rest}" if rest else first
    elif first in around.bound and not rest:
        return f"={name}"
    elif hasattr(builtins, name):
        return f"builtins.{name}"
    is_of_a_type = owner.rpartition(".")[2] in ("ndarray", "Tensor", "DataFrame", "Series")
    if not first or is_of_a_type or isinstance(getattr(builtins, first, None), type):
        if not _is_a_method(last, getattr(builtins, first, None), around):
            raise SolutionFails(
                f"no usual type has a method `{last}`, so the rule would never apply"
            )
        return f".{last}"
    if rest or name in _WELL_KNOWN or (name.isidentifier() and importlib.util.find_spec(name)):
        return name
    if _is_a_method(name, None, around):
        return f".{name}"
    raise SolutionFails(
        f"`{name}` is no built-in, method or name of the notebook, so the rule would never apply. "
        'A library\'s function needs its full name, such as "numpy.sum"'
    )


def _is_a_method(name: str, owner: type | None, around: Surroundings) -> bool:
    if owner:
        return hasattr(owner, name)
    if any(hasattr(cls, name) for cls in (*PLAIN_TYPES, np.ndarray)):
        return True
    if any(getattr(n, "name", "") == name for s in around.given_statements for n in ast.walk(s)):
        return True
    packages = {origin.partition(".")[0] for origin in around.imports.values()} | {"pandas"}
    return any(_is_defined_in(package, name) for package in sorted(packages))


def _exists(name: str) -> bool:
    package, last = name.partition(".")[0], name.rpartition(".")[2]
    if package not in sys.modules and not importlib.util.find_spec(package):
        return package in _WELL_KNOWN
    # Only the package and the last name are matched, so a class may be named without its module.
    if last[:1].isupper() and _is_defined_in(package, last):
        return True
    try:
        pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError):
        return False
    return True


def _is_defined_in(package: str, name: str) -> bool:
    """Searching a library's source is quicker than importing all of it."""
    spec = importlib.util.find_spec(package)
    folders = spec.submodule_search_locations if spec else None
    files = (path for folder in folders or () for path in Path(folder).rglob("*.py*"))
    starts = [f"{word} {name}{end}".encode() for word in ("def", "class") for end in "(:["]
    sources = (path.read_bytes() for path in files if path.suffix in (".py", ".pyi"))
    return any(start in source for source in sources for start in starts)


def _listed(names: tuple[str, ...] | list[str]) -> str:
    return ", ".join(_WORDS.get(name, f"`{name}`") for name in names)
