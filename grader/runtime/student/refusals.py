"""Tells a statement that fails only here from one that would fail on the student's machine too.

Nobody types for `input()` here, there is no network, and the student's own disk and libraries are
elsewhere. Such a statement is refused: the rest of its cell runs, and what depends on it is noted.
"""

import ast
import builtins
import errno
import getpass
import re
import socket
import sys
from collections.abc import Callable, Iterable, Iterator
from subprocess import CalledProcessError
from traceback import walk_tb
from types import FrameType, ModuleType
from typing import Any

from grader.runtime.student.statements import CELL_FILE_PREFIX, Names, names_in
from grader.runtime.wire.messages import Refusal, RefusalKind

LIMIT_ERRORS: dict[int | None, str] = {
    errno.ENOSPC: "DiskFull",
    errno.EFBIG: "DiskFull",
    errno.EMFILE: "TooManyFiles",
}
_DENIED = (errno.EPERM, errno.EACCES, errno.EROFS, errno.ENOSYS, errno.EXDEV, errno.EOPNOTSUPP)
_OUTSIDE_PATH = re.compile(r"[/~\\]|\.\.|[A-Za-z]:")
# SQLite, PyTorch and other compiled libraries do not raise OSError for a path.
_PATH_ERROR = re.compile(
    "unable to open database file|Parent directory .{0,500} does not exist"
    "|Permission denied|Read-only file system"
)
# For a magic, a screen or a program that is not here, or that cannot do its work here.
_LACKING = ("UsageError", "TclError", "CalledProcessError")
_PROMPTS_BEFORE_GIVING_UP = 20
_MOST_REPORTED = 20

# What the running statement asked for in vain. A library may catch the error, and raise its own.
_asked_in_vain: list[tuple[RefusalKind, str]] = []
_input, _stdin, _getaddrinfo = input, sys.stdin, socket.getaddrinfo


class StdinNotImplementedError(NotImplementedError):
    """Named as in Jupyter, when it runs a notebook with nobody there."""


class EndlessPrompt(BaseException):
    """Ends a loop that catches the error of `input()` and asks again."""


def install() -> None:
    vars(builtins)["input"] = vars(getpass)["getpass"] = no_input
    vars(socket)["getaddrinfo"] = _noting_getaddrinfo


def no_input(prompt: object = "", stream: object = None) -> str:
    if sys.stdin is not _stdin:  # A check, or the notebook itself, has given it lines to read.
        return _input(prompt)
    _asked_in_vain.append(("input", ""))
    if len(_asked_in_vain) > _PROMPTS_BEFORE_GIVING_UP:
        _raise_again_in_handler(sys._getframe(1))
    raise StdinNotImplementedError("input() was called, but nobody is here to type")


def _raise_again_in_handler(frame: FrameType | None) -> None:
    """A bare `except:` catches everything, so the student's next line is made to raise too."""

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            raise EndlessPrompt("input() was called again and again, but nobody is here to type")
        return trace

    sys.settrace(lambda *_: None)
    while frame:
        if frame.f_code.co_filename.startswith(CELL_FILE_PREFIX):
            frame.f_trace = trace
        frame = frame.f_back


def _noting_getaddrinfo(host: Any, *args: Any, **keywords: Any) -> Any:
    try:
        return _getaddrinfo(host, *args, **keywords)
    except OSError:
        _asked_in_vain.append(("network", str(host)))
        raise


def in_call(error: BaseException) -> Refusal | None:
    """A check gives an answer its input and its files, so fewer of its errors are refusals."""
    for cause in _chain(error):
        if isinstance(cause, ImportError | socket.gaierror) or _is_about_path(cause):
            return _refusal(*_classify(cause))
        if isinstance(cause, OSError):
            is_outside = isinstance(cause.filename, str) and _OUTSIDE_PATH.match(cause.filename)
            if is_outside or cause.errno in _DENIED:
                return _refusal(*_classify(cause))
    return None


def _in_statement(error: BaseException | None) -> Refusal | None:
    if _asked_in_vain:
        return _refusal(*_asked_in_vain[0])
    for cause in _chain(error):
        if isinstance(cause, OSError) and cause.errno in LIMIT_ERRORS:
            return None
        is_missing = isinstance(cause, ImportError) or type(cause).__name__ in _LACKING
        if is_missing or isinstance(cause, OSError) or _is_about_path(cause):
            return _refusal(*_classify(cause))
    return None


def _is_about_path(error: BaseException) -> bool:
    if isinstance(error, CalledProcessError):  # With no namespaces, a program has no /tmp.
        return "/tmp/" in str(error.cmd)
    return any(isinstance(text, str) and _PATH_ERROR.search(text) for text in error.args)


def _classify(error: BaseException) -> tuple[RefusalKind, str]:
    if isinstance(error, ImportError):
        return "library", str(error.name or "")
    frames = (frame for cause in _chain(error) for frame, _ in walk_tb(cause.__traceback__))
    if isinstance(error, socket.gaierror) or any(f.f_globals is vars(socket) for f in frames):
        return "network", ""
    if isinstance(error, OSError) and (error.filename or error.errno is None):
        return "path", str(error.filename or "")
    return ("path", "") if _is_about_path(error) else ("system", type(error).__name__)


def _refusal(kind: RefusalKind, subject: str) -> Refusal:
    return Refusal(kind, subject[:200].encode(errors="replace").decode())


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(20):  # A chain may be a circle.
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__


class Refusals:
    """Follows the top-level statements of a notebook. It does no work until one is refused."""

    def __init__(self, namespace: dict[str, Any], transform: Callable[[str], str]) -> None:
        self._namespace = namespace
        self._transform = transform
        self._unread: list[ast.stmt] = []  # The statements before the first refusal.
        self._any_refused = False
        self._causes: dict[str, Refusal] = {}  # For each name that lacks its true value.
        self._names_used: dict[str, frozenset[str]] = {}  # By each function, when it is called.
        self._star_import: Refusal | None = None
        self.in_cell: list[Refusal] = []

    def before_statement(self) -> None:
        if len(_asked_in_vain) > _PROMPTS_BEFORE_GIVING_UP:
            sys.settrace(None)
        _asked_in_vain.clear()

    def explains(self, statement: ast.stmt, error: BaseException | None, cell: int) -> bool:
        """Whether this statement, which has just run, was refused or needed one that was."""
        refusal = _in_statement(error)
        if refusal is None and not self._any_refused:
            self._unread.append(statement)
            return False
        self._any_refused = True
        while self._unread:
            self._bind(names_in(self._unread.pop(0), self._transform), None)
        names = names_in(statement, self._transform)
        cause = self.cause_of(names.read_now)
        if refusal and not cause:
            cause = Refusal(refusal.kind, refusal.subject, cell, statement.lineno)
            if len(self.in_cell) < _MOST_REPORTED:
                self.in_cell.append(cause)
            if names.imports_all:
                self._star_import = cause
        if cause or error is None:
            self._bind(names, cause)
        return cause is not None

    def cause_of(self, names: Iterable[str]) -> Refusal | None:
        """A refusal that one of these names depends on, itself or through a function."""
        if not self._any_refused:
            return None
        for name in self._reached(names):
            if name in self._causes:
                return self._causes[name]
            if self._star_import and self._is_undefined(name):
                return self._star_import
        return None

    def _is_undefined(self, name: str) -> bool:
        return name not in self._namespace and not hasattr(builtins, name)

    def _reached(self, names: Iterable[str]) -> list[str]:
        reached = sorted(names)
        seen = set(reached)
        for name in reached:  # The list grows as it is read.
            new = self._names_used.get(name, frozenset()) - seen
            seen |= new
            reached += sorted(new)
        return reached

    def _bind(self, names: Names, cause: Refusal | None) -> None:
        used = names.read_later.union(*(self._names_used.get(name, ()) for name in names.read_now))
        for name in names.assigned:
            if names.is_conditional:
                self._names_used[name] = used.union(self._names_used.get(name, ()))
            else:
                self._names_used[name] = used
                self._causes.pop(name, None)
        if cause:
            changed = [n for n in names.changed if type(self._namespace.get(n)) is not ModuleType]
            # A function that it calls may have been meant to set a global.
            undefined = filter(self._is_undefined, used)
            self._causes.update(dict.fromkeys([*names.assigned, *changed, *undefined], cause))
