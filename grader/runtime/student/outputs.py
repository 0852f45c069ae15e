"""Collects what cells print and display, as nbformat outputs, up to a limit."""

import base64
import contextlib
import io
import json
import os
import sys
import tempfile
import warnings
from typing import IO, Any

from grader.runtime.wire.messages import Signals

_LONGEST_SIGNAL = 500
_OVERHEAD = 100  # Bytes charged for each output, so that empty ones are bounded too.


class Outputs:
    def __init__(self) -> None:
        self.room = 0
        self._items: list[dict[str, Any]] = []
        self._value: str | None = None
        self._stderr = ""
        self._warned = False
        self._showing_warning = False
        self._program_stderr: IO[bytes] | None = None

    def capture_stderr_of_programs(self) -> None:
        """As in Jupyter, what a child process or a C library writes to stderr is the cell's."""
        self._program_stderr = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        os.dup2(self._program_stderr.fileno(), 2)

    def _read_program_stderr(self) -> None:
        with contextlib.suppress(OSError):  # The notebook may have closed the descriptor.
            if (file := self._program_stderr) and file.tell():
                file.seek(0)
                text = file.read(max(self.room, _LONGEST_SIGNAL)).decode(errors="replace")
                file.seek(0)
                file.truncate()
                self.write("stderr", text)

    def show_warning(
        self,
        message: Any,
        category: Any,
        filename: str,
        lineno: int,
        file: Any = None,
        line: Any = None,
    ) -> None:
        """Stands in for `warnings.showwarning`, to tell a warning from other text on stderr."""
        self._showing_warning = True
        try:
            text = warnings.formatwarning(message, category, filename, lineno, line)
            (file or sys.stderr).write(text)
        finally:
            self._showing_warning = False

    def write(self, name: str, text: str) -> None:
        if name == "stderr" and self._value is None:
            if self._showing_warning:
                self._warned = True
            else:
                self._stderr += text[: _LONGEST_SIGNAL - len(self._stderr)]
        if self.room <= 0 or not text:
            return
        if not self._items or self._items[-1].get("name") != name:
            self._items.append({"output_type": "stream", "name": name, "text": []})
            self.room -= _OVERHEAD
        kept = text[: max(0, self.room)]
        self.room -= len(json.dumps(kept)) - 2
        self._items[-1]["text"].append(kept if self.room > 0 else kept + "\n[output cut]\n")

    def add(self, kind: str, data: dict[str, Any], metadata: Any, **more: Any) -> None:
        self._read_program_stderr()
        if kind == "execute_result" and self._value is None:
            self._value = str(data.get("text/plain", ""))[:_LONGEST_SIGNAL]
        if self.room <= 0 and kind != "execute_result":
            return
        output = {"output_type": kind, "data": data, "metadata": metadata or {}, **more}
        size = len(_dump(output))
        if size > self.room:  # A short result always fits.
            output["data"] = {"text/plain": str(data.get("text/plain", ""))[:_OVERHEAD]}
            output["metadata"] = {}
            size = 2 * _OVERHEAD
        self.room -= size
        self._items.append(output)

    def clear(self) -> None:
        self._read_program_stderr()
        self._items.clear()
        self._stderr, self._warned = "", False

    def take_signals(self) -> Signals:
        signals = Signals(self._value and _valid(self._value), _valid(self._stderr), self._warned)
        self._value, self._stderr, self._warned = None, "", False
        return signals

    def take(self) -> bytes:
        self._read_program_stderr()
        items, self._items = self._items, []
        for item in items:
            if "text" in item:
                item["text"] = _valid("".join(item["text"]))
        return _dump(items).encode() if items else b""


def _valid(text: str) -> str:
    return text.encode(errors="replace").decode()


def _dump(value: object) -> str:
    def plain(other: object) -> str:
        return base64.b64encode(other).decode() if isinstance(other, bytes) else repr(other)

    return json.dumps(value, default=plain, skipkeys=True)


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, outputs: Outputs, name: str, descriptor: int) -> None:
        self._outputs = outputs
        self._name = name
        self._descriptor = descriptor

    def write(self, text: str) -> int:
        self._outputs.write(self._name, text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def close(self) -> None:
        """Stays open, so that one cell cannot break `print` for the rest."""
