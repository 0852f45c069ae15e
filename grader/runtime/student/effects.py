"""Captures what student code does besides returning: printing, reading, writing and drawing."""

import builtins
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any, TextIO

from grader.runtime.wire.messages import (
    MAX_FILES,
    MAX_PICTURES,
    MAX_PRINTED,
    Capture,
    Effects,
    Inputs,
)

_WRITING = os.O_WRONLY | os.O_RDWR
_LONGEST_NAME = 200


class Printed(io.StringIO):
    """Keeps the start of what is printed, so that an endless loop cannot fill the memory."""

    echo: TextIO | None = None  # Where the text also goes.

    def write(self, text: str) -> int:
        if self.echo:
            self.echo.write(text)
        super().write(text[: max(0, MAX_PRINTED - self.tell())])
        return len(text)

    def text(self) -> str:
        return self.getvalue().encode(errors="replace").decode()


class Capturing(ExitStack):
    """Around one call. Afterwards the working folder and the open figures are as they were."""

    def __init__(self, capture: Capture, inputs: Inputs, arguments: Iterable[object] = ()) -> None:
        super().__init__()
        self._capture = capture
        self.printed = Printed()
        self._typed = io.StringIO("".join(f"{line}\n" for line in inputs.typed or ()))
        self._files = _Files()
        if capture.printed:
            self.enter_context(redirect_stdout(self.printed))
        if inputs.typed is not None:
            self.enter_context(_replaced(builtins, "input", self._read_line))
            self.enter_context(_replaced(sys, "stdin", self._typed))
        if capture.files or inputs.files:
            self.enter_context(self._files.watching(inputs.files, arguments))
        self.figures: list[Any] = []
        if capture.figures or capture.pictures:
            self._watch_figures()

    def effects(self, pack: Callable[[object], bytes], arguments: bytes | None = None) -> Effects:
        if self._capture.figures or self._capture.pictures:
            self._note_figures()
        drawn = [figure for figure in self.figures if figure.axes]
        return Effects(
            printed=self.printed.text(),
            arguments=arguments,
            files=self._files.written() if self._capture.files else {},
            figures=pack(_as_one_figure(drawn)) if drawn and self._capture.figures else None,
            pictures=list(map(_png, drawn[:MAX_PICTURES])) if self._capture.pictures else [],
            lines_read=self._typed.getvalue().count("\n", 0, self._typed.tell()),
        )

    def _watch_figures(self) -> None:
        """Showing a figure closes it in a notebook, so each is noted before that happens."""
        self.callback(_close_figures)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            close = pyplot.close
            close("all")

            def noting_close(figure: object = None) -> None:
                self._note_figures()
                close(figure)

            self.enter_context(_replaced(pyplot, "close", noting_close))
            self.enter_context(_replaced(pyplot, "show", lambda *_, **__: noting_close("all")))

    def _note_figures(self) -> None:
        if (pyplot := sys.modules.get("matplotlib.pyplot")) and pyplot.get_fignums():
            current = pyplot.gcf()
            figures = list(map(pyplot.figure, pyplot.get_fignums()))
            self.figures += [figure for figure in figures if figure not in self.figures]
            pyplot.figure(current.number)

    def _read_line(self, prompt: object = "") -> str:
        """The prompt is not printed, so its wording is the student's choice."""
        if not (line := self._typed.readline()):
            raise EOFError("input() was called again, but nothing more was typed")
        return line.removesuffix("\n")


def _close_figures() -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def _as_one_figure(figures: list[Any]) -> object:
    from grader.values.figures import Figure, read

    return Figure([panel for figure in figures for panel in read(figure).panels])


def _png(figure: Any) -> bytes:
    """At most 900 pixels along its longer side, since the gradebook keeps it."""
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=min(100, 900 / max(figure.get_size_inches())))
    return image.getvalue()


@contextmanager
def _replaced(owner: object, name: str, value: object) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)


class _Files:
    """Learns of writes from Python's audit events: a student's own folder may be huge to search.

    A library that writes from C raises no event, so a file that an argument names is watched too.
    """

    listening: "_Files | None" = None
    _is_hooked = False

    def __init__(self) -> None:
        self._before: dict[str, bytes | None] = {}  # What each file held. None if it was not there.
        self._provided: dict[str, bytes] = {}
        self._opened: set[str] = set()

    @contextmanager
    def watching(self, provided: dict[str, bytes], arguments: Iterable[object]) -> Iterator[None]:
        if not _Files._is_hooked:  # A hook cannot be taken away again, so it is added only once.
            sys.addaudithook(_on_audit_event)
            _Files._is_hooked = True
        self._provided = provided
        for name in (*provided, *(each for each in arguments if _may_name_a_file(each))):
            self._remember(str(name))
        for name, content in provided.items():
            Path(name).write_bytes(content)
        outer, _Files.listening = _Files.listening, self
        try:
            yield
        finally:
            _Files.listening = outer
            self._restore()

    def opening(self, path: str) -> None:
        name = os.path.relpath(path)
        if not name.startswith("..") and "__pycache__" not in name:
            self._remember(name)
            self._opened.add(name)

    def written(self) -> dict[str, bytes]:
        now = {name: _content(name) for name in self._before}
        return {
            Path(name).as_posix(): content
            for name, content in now.items()
            if content is not None
            and (name in self._opened or content != self._provided.get(name, self._before[name]))
        }

    def _remember(self, name: str) -> None:
        if name not in self._before and len(self._before) < MAX_FILES:
            self._before[name] = _content(name)

    def _restore(self) -> None:
        for name, content in self._before.items():
            with suppress(OSError):
                if content is None:
                    Path(name).unlink()
                elif content != _content(name):
                    Path(name).write_bytes(content)


def _on_audit_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and (files := _Files.listening):
        path, _, flags = arguments
        if flags & _WRITING and not isinstance(path, int):
            files.opening(os.fsdecode(path))


def _may_name_a_file(value: object) -> bool:
    is_short_text = isinstance(value, str) and len(value) < _LONGEST_NAME and value.isprintable()
    return is_short_text and "." in str(value) and os.path.basename(str(value)) == value


def _content(name: str) -> bytes | None:
    try:
        return Path(name).read_bytes()
    except OSError:
        return None
