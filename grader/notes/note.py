"""What a note is, how a kind of note is declared, and how a note becomes a sentence."""

import importlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, Literal, ParamSpec

from msgspec import Struct
from msgspec.structs import replace

# Staff read every note. A student reads only those meant for them, which name no classmate.
Audience = Literal["student", "staff"]
# What has to be mended. "grader" covers the machine too: grading again may be enough.
Fault = Literal["submission", "course", "grader"]
Fields = ParamSpec("Fields")


class Note(Struct, frozen=True, omit_defaults=True):
    kind: str  # The area and the name of the function that words it, such as "grades.late".
    audience: Audience
    fields: dict[str, "str | int | float | bool | tuple[str, ...] | Note | None"] = {}
    fault: Fault | None = None

    def __hash__(self) -> int:
        return hash((self.kind, frozenset(self.fields.items())))

    def __str__(self) -> str:
        return sentence(self)


class Kind(Generic[Fields]):
    """Calling it makes a note. Fields are text, numbers, sequences of text or other notes."""

    def __init__(
        self,
        wording: Callable[Fields, str],
        audience: Audience,
        fault: Fault | None,
        naming: Sequence[str],
    ):
        self.name = f"{wording.__module__.rpartition('.')[2]}.{wording.__name__}"
        self.wording = wording
        self.audience = audience
        self.fault = fault
        self.naming = naming

    def __call__(self, *positional: Fields.args, **named: Fields.kwargs) -> Note:
        code = self.wording.__code__
        names = code.co_varnames[: code.co_argcount]
        given: dict[str, Any] = dict(zip(names[: len(positional)], positional, strict=True)) | named
        fields = {name: tuple(v) if isinstance(v, list) else v for name, v in given.items()}
        return Note(self.name, self.audience, fields, self.fault)

    def matches(self, note: Note | None) -> bool:
        return note is not None and note.kind == self.name


def kind(
    audience: Audience, fault: Fault | None = None, naming: Sequence[str] = ()
) -> Callable[[Callable[Fields, str]], Kind[Fields]]:
    """Declares a kind of note, from the function that words it.

    `naming` lists the fields that may show who a student is.
    """
    return lambda wording: Kind(wording, audience, fault, naming)


def sentence(note: Note) -> str:
    return _kind_of(note).wording(**note.fields)


def anonymous(note: Note) -> Note:
    """For a marker who is not to know whose work it is."""
    fields = dict(note.fields)
    for name in filter(fields.get, _kind_of(note).naming):
        fields[name] = ("…",) if isinstance(fields[name], tuple) else "…"
    return replace(note, fields=fields)


def sentences(notes: Iterable[Note]) -> list[str]:
    return [sentence(note) for note in notes]


def for_student(notes: Iterable[Note]) -> list[Note]:
    return [note for note in notes if note.audience == "student"]


def _kind_of(note: Note) -> Kind[...]:
    area, _, name = note.kind.partition(".")
    declared: Kind[...] = getattr(importlib.import_module(f"grader.notes.{area}"), name)
    return declared
