"""Strings and bytes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from grader.values.entry import SHOWN_CHARACTERS, Difference, ValueType, shortened
from grader.values.tolerance import folded

if TYPE_CHECKING:
    from grader.values.compare import Comparer
    from grader.values.describe import Writer
    from grader.values.packing import Packer


class Strings(ValueType):
    classes = (str,)

    def pack(self, value: Any, packer: Packer) -> Any:
        # This makes a plain string of a subclass, and replaces what UTF-8 cannot hold.
        return str.encode(value, errors="replace").decode()

    def compare(
        self, returned: Any, expected: Any, comparer: Comparer, path: str
    ) -> Iterator[Difference]:
        form = comparer.tolerance.compared_form
        if type(returned) is not str or form(returned) != form(expected):
            yield Difference(path, returned, expected, fault=_fault(returned, expected))

    def show(self, value: Any, writer: Writer) -> str:
        return shortened(repr(value[:SHOWN_CHARACTERS]))


class Bytes(ValueType):
    classes = (bytes,)

    def pack(self, value: Any, packer: Packer) -> Any:
        return bytes(value)

    def show(self, value: Any, writer: Writer) -> str:
        return shortened(repr(value[:SHOWN_CHARACTERS]))


def _fault(returned: Any, expected: str) -> str:
    if type(returned) is not str:
        return "should be a string."
    if folded(returned) == folded(expected):
        return "differs only in capitals, spaces or brackets."
    pairs = enumerate(zip(returned, expected, strict=False))
    at = next((at for at, (one, other) in pairs if one != other), min(len(returned), len(expected)))
    if at < SHOWN_CHARACTERS // 2:
        return ""
    yours, wanted = (text[at - 10 : at + 20] for text in (returned, expected))
    return f"first differs at character {at}: {yours!r} in place of {wanted!r}."
