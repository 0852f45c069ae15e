"""What an entry in the table of types must provide."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from numpy import ndarray

if TYPE_CHECKING:
    from grader.values.behaviour import Digester
    from grader.values.compare import Comparer
    from grader.values.describe import Writer
    from grader.values.packing import Packer, Unpacker

SHOWN_CHARACTERS = 120


class Unsendable(ValueError):
    """The value is too large or too deep to cross, or what arrived is not a value."""


@dataclass(frozen=True)
class Difference:
    """One part of a value that is not as expected."""

    path: str  # Such as "[1][0]"; empty for the whole value.
    returned: Any
    expected: Any
    off: ndarray | None = None  # Which elements differ, where the shapes agree.

    @property
    def subject(self) -> str:
        return f"Item {self.path}" if self.path else "The result"


class ValueType:
    """One type of value. The defaults suit a value that must be equal and is shown by `str`."""

    classes: tuple[type, ...] = ()
    # The first item of the packed form. Notebooks store packed values, so a tag never changes.
    tag: int | None = None

    def claims(self, cls: type) -> bool:
        """Whether instances of the class are of this type."""
        return issubclass(cls, self.classes)

    def pack(self, value: Any, packer: "Packer") -> Any:
        """Returns `[tag, *parts]`, or something that MessagePack holds as it is."""
        return value

    def unpack(self, parts: list[Any], unpacker: "Unpacker") -> Any:
        """The parts are untrusted. It raises ValueError, TypeError or LookupError on bad ones."""
        raise NotImplementedError

    def compare(
        self, returned: Any, expected: Any, comparer: "Comparer", path: str
    ) -> Iterator[Difference]:
        """`expected` is of this type, and `returned` may be anything."""
        if type(returned) is not type(expected) or returned != expected:
            yield Difference(path, returned, expected)

    def diagnose(self, difference: Difference, secret: bool) -> str:
        """One sentence on a difference from a value of this type, or "".

        With `secret`, the sentence must not give the expected value away.
        """
        return ""

    def show(self, value: Any, writer: "Writer") -> str:
        return shortened(str(value))

    def digest(self, value: Any, digester: "Digester") -> bytes:
        """Bytes that are equal for values that are nearly the same."""
        return str(value).encode()


def is_library_class(cls: type, module: str, *names: str) -> bool:
    """Whether it derives from one of a library's classes. The library is never imported."""
    library = sys.modules.get(module)
    bases = tuple(getattr(library, name, None) for name in names)
    return any(isinstance(base, type) and issubclass(cls, base) for base in bases)


def shortened(text: str) -> str:
    return text if len(text) < SHOWN_CHARACTERS else text[:SHOWN_CHARACTERS] + "..."
