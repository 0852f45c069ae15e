"""A student process that starts afresh, with no fork and no sandbox. It runs on any system."""

import gc
import mmap
import os
import socket
import sys
import threading

from grader.runtime.student import server
from grader.runtime.student.shell import Shell


def main(port: str, folder: str) -> None:
    shell = Shell.start()
    shell.show_outputs(False)
    gc.enable()
    lifeline = os.dup(0)
    token = os.read(lifeline, 64)
    with open(os.devnull, "r+b") as nowhere:
        os.dup2(nowhere.fileno(), 0)
        os.dup2(nowhere.fileno(), 2)
    with open(os.path.join(folder, "progress"), "r+b") as file:
        progress = mmap.mmap(file.fileno(), server.PROGRESS_BYTES)
    link = socket.create_connection(("127.0.0.1", int(port)))
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    link.sendall(token)
    if sys.platform != "win32":  # There, a pending read on a pipe stalls the loading of libraries.
        threading.Thread(target=_end_with_judge, args=[lifeline], daemon=True).start()
    server.serve(link, progress, shell, folder)


def _end_with_judge(lifeline: int) -> None:
    os.read(lifeline, 1)
    os._exit(1)
