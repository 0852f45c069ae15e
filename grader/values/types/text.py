"""Strings and bytes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from grader.values.entry import SHOWN_CHARACTERS, ValueType, shortened

if TYPE_CHECKING:
    from grader.values.describe import Writer
    from grader.values.packing import Packer


class Strings(ValueType):
    classes = (str,)

    def pack(self, value: Any, packer: Packer) -> Any:
        # This makes a plain string of a subclass, and replaces what UTF-8 cannot hold.
        return str.encode(value, errors="replace").decode()

    def show(self, value: Any, writer: Writer) -> str:
        return shortened(repr(value[:SHOWN_CHARACTERS]))


class Bytes(ValueType):
    classes = (bytes,)

    def pack(self, value: Any, packer: Packer) -> Any:
        return bytes(value)

    def show(self, value: Any, writer: Writer) -> str:
        return shortened(repr(value[:SHOWN_CHARACTERS]))
