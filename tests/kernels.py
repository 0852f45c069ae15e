"""Runs a student's notebook in a real kernel of some other Python."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager

from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True)


def files_under(folder):
    """Python may add its own caches anywhere."""
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path: path.lstat().st_mtime_ns for path in paths if not path.is_dir()}


@contextmanager
def kernel_of(python, home, **variables):
    """`python` is a command. Yields a function that runs a cell and returns all that it shows."""
    manager = KernelManager()
    argv = [*map(str, python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    manager._kernel_spec = KernelSpec(argv=argv, language="python")
    kept = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment = kept | {"XDG_CACHE_HOME": str(home / "cache"), "IPYTHONDIR": str(home / "ipy")}
    (home / "work").mkdir(parents=True, exist_ok=True)
    manager.start_kernel(cwd=str(home / "work"), env=environment | variables)
    client = manager.client()
    client.start_channels()

    def run(source, interrupt_at=None):
        shown = []

        def collect(message):
            content = message["content"]
            data = content.get("data", {})
            shown.append(content.get("text", "") + data.get("text/plain", ""))
            shown.extend(content.get("traceback", []))
            if interrupt_at and interrupt_at in shown[-1]:
                manager.interrupt_kernel()

        client.execute_interactive(source, output_hook=collect, timeout=300, stop_on_error=False)
        return re.sub(r"\x1b\[[\d;]*m", "", "\n".join(filter(None, shown)))

    try:
        client.wait_for_ready(timeout=120)
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def code_cells(notebook):
    return {cell["id"]: cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"}


def run_saved(run, notebook, home):
    (home / "work" / "I.3.ipynb").write_text(json.dumps(notebook))
    return {id_: run(source) for id_, source in code_cells(notebook).items()}


def assert_it_works(shown, *, finds_its_file=True):
    assert len(shown["setup"]) < 400 and "again" not in shown["setup"], shown["setup"][:1000]
    assert "1.5 / 2, and 0.5 still" in shown["I-3-X07-check"], shown["I-3-X07-check"]
    assert shown["I-3-X11-answer"].count("Traceback") == 1, shown["I-3-X11-answer"]
    failed = shown["I-3-X11-check"]
    assert "ZeroDivisionError" in failed and "line 3:  return 1 / 0" in failed, failed
    assert "here" in failed
    assert "1.5 of 4 points" in shown["summary"], shown["summary"]
    assert ("as it was saved at" in shown["summary"]) == finds_its_file, shown["summary"]
