"""How close a value must be: what the author states, and what follows from the numbers' dtype."""

import unicodedata
from typing import Any, Literal, NamedTuple, TypedDict, get_args

import numpy as np
from msgspec import Struct

RTOL = 1e-8
NOISE = 1e-12  # Rounding leaves errors of about this share of the numbers that were added up.

Text = Literal["exact", "forgiving"]


class Precision(NamedTuple):
    """What a floating-point format can be trusted to. A coarser one compares as greater."""

    rtol: float
    noise: float
    epsilon: float


DOUBLE = Precision(RTOL, NOISE, 2.0**-52)
# For a number that has passed through float32 where the solution's result is not float32.
THROUGH_SINGLE = Precision(1e-5, 1e-6, 2.0**-23)
SINGLE = Precision(1e-4, 1e-5, 2.0**-23)
HALF = Precision(5e-3, 2e-3, 2.0**-10)
BFLOAT = Precision(4e-2, 2e-2, 2.0**-7)
_BY_DTYPE = {"e": HALF, "f": SINGLE, "F": SINGLE}


def precision_of(array: np.ndarray) -> Precision:
    if array.dtype.char in _BY_DTYPE:
        return _BY_DTYPE[array.dtype.char]
    return THROUGH_SINGLE if was_single(array) else DOUBLE


def was_single(array: np.ndarray) -> bool:
    """Whether the numbers fill a float32 exactly, as `tensor.item()` does and 0.5 does not."""
    if array.dtype.kind != "f":
        return False
    with np.errstate(all="ignore"):
        single = array.astype(np.float32)
    if not np.array_equal(single, array, equal_nan=True):
        return False
    uses_last_bits = single.view(np.uint32) & 0xFF != 0
    with np.errstate(all="ignore"):
        is_short = array % 2**-6 == 0  # As a large whole number is, or 149998.5.
    return bool((uses_last_bits & ~is_short & np.isfinite(array)).any())


class Options(TypedDict, total=False):
    """What an author may say about comparison, on any check that compares values."""

    rtol: float | None
    atol: float | None
    figures: int | None
    ordered: bool
    text: Text | None
    labels: Literal["same", "any"]


class Tolerance(Struct, frozen=True, omit_defaults=True):
    """An element is right within `rtol` of its expected size, plus `atol`.

    Unless `rtol` is stated, it is only the least that is allowed: a coarser dtype gets more, and
    an integer none. With no `atol`, rounding noise is forgiven on each part's own scale.
    """

    rtol: float = RTOL
    atol: float | None = None
    # The usual size of the solution's results, as a whole and by the path of each part. A sum that
    # cancels to nothing still carries the noise of its terms.
    typical: float = 0.0
    typical_parts: dict[str, float] = {}
    single_inputs: bool = False  # The calls' arguments are float32 or coarser.
    stated: bool = False
    figures: int | None = None  # Significant figures, in place of `rtol`.
    ordered: bool = False  # Whether the order of a table's rows, or of a figure's bars, counts.
    text: Text | None = None
    any_labels: bool = False  # Whether a figure's titles and labels may be worded freely.

    @classmethod
    def of(
        cls,
        rtol: float | None = None,
        atol: float | None = None,
        *,
        figures: int | None = None,
        ordered: bool = False,
        text: Text | None = None,
        labels: str = "same",
    ) -> "Tolerance":
        """From an author's `Options`. It raises ValueError for one that makes no sense."""
        for name, size in (("rtol", rtol), ("atol", atol)):
            if size is not None and not 0 <= size < np.inf:
                raise ValueError(f"{name} is {size!r}, but must be a number from 0 up")
        if figures is not None and (figures not in range(1, 16) or rtol is not None):
            raise ValueError("figures must be a whole number from 1 to 15, in place of rtol")
        if text not in (None, *get_args(Text)):
            raise ValueError(f'text is {text!r}, but must be "exact" or "forgiving"')
        if labels not in ("same", "any"):
            raise ValueError(f'labels is {labels!r}, but must be "same" or "any"')
        return cls(
            rtol=RTOL if rtol is None else float(rtol),
            atol=None if atol is None else float(atol),
            stated=rtol is not None or figures is not None,
            figures=None if figures is None else int(figures),
            ordered=bool(ordered),
            text=text,
            any_labels=labels == "any",
        )

    @property
    def is_loose(self) -> bool:
        """Whether even exact numbers, such as integers, may be a little off."""
        return self.stated or bool(self.atol)

    def as_stated(self) -> tuple[float, float]:
        """The relative and absolute errors that the student's notebook gives."""
        return 0.0 if self.figures else self.rtol, self.atol or 0.0

    def sentences(self, answer: str) -> list[str]:
        """What the student's notebook says of these options. It states rtol and atol apart."""
        said = []
        if self.figures:
            said.append(f"`{answer}` must be right to {self.figures} significant figures.")
        if self.ordered:
            said.append(f"In `{answer}`, the order of the rows counts.")
        if self.text == "exact":
            said.append(f"In `{answer}`, text must be exact, with its capitals and spaces.")
        if self.text == "forgiving":
            said.append(f"In `{answer}`, capitals and extra spaces do not matter.")
        if self.any_labels:
            said.append(f"In `{answer}`, you may word the figure's labels as you like.")
        return said

    def compared_form(self, value: Any) -> Any:
        return folded(value) if self.text == "forgiving" and isinstance(value, str) else value


def folded(text: str) -> str:
    """Text without its case and extra spaces. The choices `(B)`, `B)` and `B.` become `b`."""
    plain = " ".join(unicodedata.normalize("NFC", text).split()).casefold()
    bare = plain.removeprefix("(").removesuffix(".").removesuffix(")")
    return bare if len(bare) == 1 and bare.isalpha() else plain
