"""What an entry in the table of types must provide."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy import ndarray

from grader.details import TableDiff
from grader.values.tolerance import Precision

if TYPE_CHECKING:
    from grader.values.behaviour import Digester
    from grader.values.compare import Comparer
    from grader.values.describe import Writer
    from grader.values.packing import Packer, Unpacker

SHOWN_CHARACTERS = 120


class Unsendable(ValueError):
    """The value is too large or too deep to cross, or what arrived is not a value."""


class Numbers(NamedTuple):
    """One array within a value. All its elements are compared on one scale."""

    array: ndarray
    precision: Precision | None = None  # Where the array's dtype does not tell.
    # For a quantity, the array in base units is `array * factor + offset`.
    factor: float = 1.0
    offset: float = 0.0


@dataclass(frozen=True)
class Difference:
    """One part of a value that is not as expected."""

    path: str  # Such as "[1][0]"; empty for the whole value.
    returned: Any
    expected: Any
    off: ndarray | None = None  # Which elements differ, where the shapes agree.
    # What is wrong with the part, as the rest of a sentence: "has 3 rows too many."
    fault: str = ""
    secret_fault: str = ""  # The same, without giving the expected value away.
    rows: TableDiff | None = None
    ordered: bool = False  # Whether the order of the rows is part of the mistake.
    name: str = ""  # What a sentence calls the part, where its path would not do.
    is_unread: bool = False  # What is missing may be in a part of a figure that cannot be read.

    @property
    def subject(self) -> str:
        if self.name:
            return self.name
        return f"Item {self.path}" if self.path else "The result"


class ValueType:
    """One type of value. The defaults suit a value that must be equal and is shown by `str`.

    A library's own object, such as a DataFrame, is first copied into a record of plain data. The
    other methods see only records, so the judge compares them without importing the library.
    """

    classes: tuple[type, ...] = ()
    # The first item of the packed form. Notebooks store packed values, so a tag never changes.
    tag: int | None = None

    def claims(self, cls: type) -> bool:
        """Whether instances of the class are of this type."""
        return issubclass(cls, self.classes)

    def record(self, value: Any) -> Any:
        return value

    def pack(self, value: Any, packer: "Packer") -> Any:
        """Returns `[tag, *parts]`, or something that MessagePack holds as it is.

        It is given the value itself, not its record.
        """
        return value

    def unpack(self, parts: list[Any], unpacker: "Unpacker") -> Any:
        """The parts are untrusted. It raises ValueError, TypeError or LookupError on bad ones.

        It returns the library's own object if the unpacker is live, and otherwise the record.
        """
        raise NotImplementedError

    def compare(
        self, returned: Any, expected: Any, comparer: "Comparer", path: str
    ) -> Iterator[Difference]:
        """`expected` is of this type, and `returned` may be anything."""
        if (numbers := self.numbers(expected)) is not None:
            yield from comparer.numbers(returned, numbers, path)
        elif type(returned) is not type(expected) or returned != expected:
            yield Difference(path, returned, expected)

    def show(self, value: Any, writer: "Writer") -> str:
        return shortened(str(value))

    def digest(self, value: Any, digester: "Digester") -> bytes:
        """Bytes that are equal for values that are nearly the same."""
        if (numbers := self.numbers(value)) is not None:
            return digester.numbers(numbers.array)
        return str(value).encode()

    def numbers(self, value: Any) -> Numbers | None:
        """The value as one array, if it is one."""
        return None

    def parts(self, value: Any) -> Iterable[tuple[str, Any]] | None:
        """The values within it, each with its step of a path. None if it is not made of any."""
        return None

    def ignores_order(self, value: Any, ordered: bool) -> bool:
        """Whether an equal value may hold the same parts in another order."""
        return False

    def outline(self, value: Any) -> str:
        """What a student may be told of a secret value, such as "a table of 3 rows"."""
        return ""

    def rule(self, value: Any) -> str:
        """What the student's notebook says of how such a value is compared, or ""."""
        return ""

    def unfit(self, value: Any) -> str:
        """Why an answer cannot be compared with this value, or "" if it can."""
        return ""


def is_library_class(cls: type, module: str, *names: str) -> bool:
    """Whether it derives from one of a library's classes. The library is never imported."""
    if (library := sys.modules.get(module)) is None:
        return False
    bases = (getattr(library, name, None) for name in names)
    return any(isinstance(base, type) and issubclass(cls, base) for base in bases)


def shortened(text: str, length: int = SHOWN_CHARACTERS) -> str:
    return text if len(text) < length else text[:length] + "..."


def written(value: object, convert: Callable[[object], str] = repr) -> str:
    try:
        return convert(value)
    except ValueError:  # Python refuses to write an integer of more than 4,300 digits.
        return "<a huge integer>"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
