"""The arguments of a call: what an author can put among them, and what an answer did to them."""

import contextlib
import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import replace

from grader.details import Message
from grader.judge.effects import Fault
from grader.judge.plain import Opaque, packed, unpacked
from grader.runtime.wire.messages import Capture, Effects, Inputs
from grader.runtime.wire.peer import JudgePeer
from grader.values import behaviour, parts
from grader.values.compare import Difference, Tolerance, differences
from grader.values.describe import contrast, diagnose, show
from grader.values.packing import Unsendable

# A step that is taken and taken back, as in `x[i] += h; x[i] -= h`, may leave a rounding error.
_UNCHANGED = Tolerance.of(rtol=1e-12, atol=0, ordered=True, text="exact")
_RESTORED = Tolerance.of(rtol=1e-12, ordered=True, text="exact")


class Typed:
    """Among a case's arguments: the lines that `input()` gets. It is not passed on."""

    def __init__(self, *lines: object) -> None:
        self.lines = tuple(map(str, lines))


@dataclass(frozen=True)
class File:
    """Among a case's arguments: a file that is there for the call, which is passed its name."""

    name: str
    content: str | bytes


def split_inputs(generated: Sequence[Any]) -> tuple[list[Any], Inputs]:
    """What the answer is called with, and what else it can read."""
    typed = [each for each in generated if isinstance(each, Typed)]
    files = {
        each.name: each.content if isinstance(each.content, bytes) else each.content.encode()
        for each in generated
        if isinstance(each, File)
    }
    arguments = [
        a.name if isinstance(a, File) else a for a in generated if not isinstance(a, Typed)
    ]
    lines = tuple(line for each in typed for line in each.lines) if typed else None
    return arguments, Inputs(lines, files)


def inputs_text(inputs: Inputs) -> str:
    """Comments that follow the call."""
    lines = [
        f"# {name} holds {show(data.decode(errors='replace'))}"
        for name, data in inputs.files.items()
    ]
    if inputs.typed:
        lines.append(f"# typed: {', '.join(map(repr, inputs.typed))}")
    return "".join(f"\n{line}" for line in lines)


def first_change(
    after: Any, before: Sequence[Any], tolerance: Tolerance | None = None
) -> tuple[int, Difference] | None:
    """The place of the first argument that differs. Functions and random generators never do."""
    if not isinstance(after, list) or len(after) != len(before):
        return None
    for place, (theirs, ours) in enumerate(zip(after, before, strict=True)):
        if isinstance(ours, np.random.Generator) or parts.unfit(ours):
            continue
        # Rounding noise is forgiven only on an ordinary scale: tiny numbers can be changed too.
        usual = _RESTORED if parts.largest(ours) > 1e-3 else _UNCHANGED
        if difference := next(differences(theirs, ours, tolerance or usual), None):
            return place, difference
    return None


def argument_fault(
    after: bytes, wanted: bytes, names: Sequence[str], tolerance: Tolerance | None
) -> Fault | None:
    """With no `tolerance`, the arguments were to stay as they were."""
    theirs, ours = unpacked(after), unpacked(wanted)
    change = first_change(theirs, ours, tolerance and replace(tolerance, ordered=True))
    if change is None:
        return None
    place, difference = change
    name = names[place] if place < len(names) else f"argument {place + 1}"
    details = contrast(theirs[place], ours[place], difference, f"left {name} as")
    values = [detail for detail in details if not isinstance(detail, Message)]
    if tolerance is None:
        said = f"It must not change `{name}`. Work on a copy."
    else:
        named = dataclasses.replace(difference, name=f"After the call, `{name}{difference.path}`")
        said = diagnose(named) or f"It does not leave `{name}` as it should."
    return Fault((*values, Message(said)), behaviour.of_difference(difference))


class CallWatcher:
    """Follows the calls that an author's own code makes to an answer, one by one.

    Arguments cross as copies. So a change that the answer makes to one is made again to the
    author's object, as if they shared one process.
    """

    def __init__(
        self,
        peer: JudgePeer,
        capture: Capture,
        inputs: Inputs,
        *,
        keeps: bool,
        copies_back: bool = True,
    ) -> None:
        self._peer, self._keeps, self._copies_back = peer, keeps, copies_back
        self.effects = Effects()  # Of all the calls together.
        self.saw_a_change = False
        peer.capture, peer.inputs = replace(capture, arguments=True), inputs
        peer.on_effects = self._note

    def _note(self, done: Effects, arguments: Sequence[object], keywords: object) -> None:
        so_far, inputs = self.effects, self._peer.inputs
        self.effects = Effects(
            printed=so_far.printed + done.printed,
            files=so_far.files | done.files,
            figures=done.figures or so_far.figures,
        )
        # A file that one call has written is there for the next.
        typed = inputs.typed and inputs.typed[max(0, done.lines_read) :]
        self._peer.inputs = Inputs(typed, inputs.files | done.files)
        if done.arguments is not None:
            self._take_over(done.arguments, [*arguments, keywords or None])

    def _take_over(self, changed: bytes, arguments: list[Any]) -> None:
        after, before = unpacked(changed), list(map(_as_data, arguments))
        if (change := first_change(after, before)) is None:
            return
        self.saw_a_change = True
        if self._keeps:
            was, now = show(before[change[0]]), show(after[change[0]])
            raise AssertionError(f"It must not change its argument, but it left {was} as {now}.")
        if self._copies_back:
            for own, was, new in zip(arguments, before, self._peer.unpack(changed), strict=True):
                if not isinstance(was, Opaque):
                    _copy_into(own, new)


def _as_data(value: object) -> Any:
    try:
        return unpacked(packed(value))
    except Unsendable:
        return Opaque("function or object")


def _copy_into(own: Any, new: Any) -> None:
    library = type(own).__module__.partition(".")[0]
    with contextlib.suppress(ValueError, TypeError, RuntimeError):
        if isinstance(own, list | tuple) and isinstance(new, list | tuple):
            if isinstance(own, list):
                own[:] = new
            else:
                for old, item in zip(own, new, strict=True):
                    _copy_into(old, item)
        elif isinstance(own, dict | set) and isinstance(new, type(own)):
            own.clear()
            own.update(new)
        elif isinstance(own, np.ndarray):
            own[...] = new
        elif library == "torch":
            own.detach().copy_(new.detach())
        elif library == "pandas" and type(new) is type(own):
            type(own).__init__(own, new)
