"""Limits how often one student may send something, whether it is then taken or refused."""

import math
import threading
import time
from collections import defaultdict, deque

from grader.errors import GraderError

TRIES_A_MINUTE = 10


class TooSoon(GraderError):
    def __init__(self, seconds: int) -> None:
        super().__init__(
            f"You have tried {TRIES_A_MINUTE} times within a minute, so this one was not taken. "
            f"Try again in {seconds} seconds."
        )
        self.seconds = seconds


class Pace:
    def __init__(self) -> None:
        self._tries: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=TRIES_A_MINUTE))
        self._lock = threading.Lock()

    def admit(self, student: str) -> None:
        with self._lock:
            tries, now = self._tries[student], time.monotonic()
            if len(tries) == TRIES_A_MINUTE and (wait := tries[0] + 60 - now) > 0:
                raise TooSoon(math.ceil(wait))
            tries.append(now)
