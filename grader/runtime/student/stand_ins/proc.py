"""Makes up for /proc under Landlock, which lets only a student's first process read its entry.

threadpoolctl, and so scikit-learn, reads a process's list of libraries there. psutil, and so each
of joblib's workers, reads its use of memory.
"""

import builtins
import functools
import os
import re
from typing import Any

_OWN_FILE = re.compile(r"/proc/(?:self|(\d+))/(\w+)")


def install() -> None:
    """In a later process, a file of its own that it may not read is read from the first one's."""
    real_open = builtins.open

    @functools.wraps(real_open)
    def open_or_borrow(file: Any, *args: Any, **keywords: Any) -> Any:
        try:
            return real_open(file, *args, **keywords)
        except PermissionError:
            own = _OWN_FILE.fullmatch(str(file))
            if not own or os.getpgid(int(own[1] or 0)) != os.getpgid(0):
                raise
        # The first process may have other libraries, so the list of them is left empty.
        other = os.devnull if own[2] == "maps" else f"/proc/{os.getpgid(0)}/{own[2]}"
        return real_open(other, *args, **keywords)

    vars(builtins)["open"] = open_or_borrow
