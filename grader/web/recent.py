"""What the site remembers of each sign-in for a few minutes, and never stores."""

import threading
import time
from typing import Generic, TypeVar

Value = TypeVar("Value")
MINUTES = 10


class Recent(Generic[Value]):
    """One value for each session."""

    def __init__(self) -> None:
        self.lock = threading.RLock()  # Hold it to read and then write as one step.
        self._kept: dict[str, tuple[float, Value]] = {}

    def keep(self, session: str, value: Value) -> None:
        with self.lock:
            self._kept[session] = time.monotonic() + 60 * MINUTES, value

    def by_session(self) -> dict[str, Value]:
        with self.lock:
            now = time.monotonic()
            self._kept = {session: kept for session, kept in self._kept.items() if kept[0] > now}
            return {session: value for session, (_, value) in self._kept.items()}
