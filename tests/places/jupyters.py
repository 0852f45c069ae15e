"""The student's notebook in real kernels. It needs the package index, so run it by name:

pytest tests/places/jupyters.py
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from kernels import assert_it_works, code_cells, files_under, kernel_of, run_saved, uv

COLAB = (
    "ipython==7.34.0 ipykernel==6.17.1 traitlets==5.7.1 numpy==2.0.2 sympy==1.13.3 matplotlib pip"
)
OFFLINE = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "", "UV_OFFLINE": "1"}


def environment_with(folder, packages):
    uv("venv", "--python", sys.executable, folder)
    uv("pip", "install", "--python", folder / "bin" / "python", *packages.split())
    return folder / "bin" / "python"


@pytest.fixture(scope="module")
def colab(tmp_path_factory):
    return environment_with(tmp_path_factory.mktemp("colab") / "python", COLAB)


def test_with_colab_s_versions(colab, worked_notebook, tmp_path):
    before = files_under(colab.parents[1])
    with kernel_of([colab], tmp_path) as run:
        shown = run_saved(run, worked_notebook, tmp_path)
    assert_it_works(shown)
    assert shown["setup"].strip() == "Installing msgspec lark python-flint (only this once)."
    assert files_under(colab.parents[1]) == before
    cells = code_cells(worked_notebook)
    with kernel_of([colab], tmp_path, **OFFLINE) as run:  # The second time needs no network.
        assert run(cells["setup"]) == ""
        run(cells["prelude"])
        run("import time\ndef dead_units(X, W, b):\n    display('Began')\n    time.sleep(60)")
        stopped = run(cells["I-3-X11-check"], interrupt_at="Began")
        assert "`dead_units` was stopped after" in stopped and "Traceback" not in stopped


def test_no_failure_of_the_setup_prints_its_payload(colab, worked_notebook, tmp_path):
    setup = code_cells(worked_notebook)["setup"]
    middle = len(setup) // 2
    with kernel_of([colab], tmp_path, **OFFLINE) as run:
        assert "Check your connection" in (offline := run(setup)) and len(offline) < 400
        assert "damaged" in (damaged := run(setup[:middle] + setup[middle + 5 :]))
        assert len(damaged) < 100 and len(run(setup[:middle])) < 1000
    with kernel_of([colab], tmp_path) as run:
        interrupted = run(setup, interrupt_at="Installing")
        assert "Run this cell again" in interrupted and len(interrupted) < 400


def test_on_a_read_only_python_with_no_pip_and_an_old_library(worked_notebook, tmp_path):
    python = environment_with(tmp_path / "python", "ipykernel numpy sympy matplotlib lark==0.12")
    folders = [path for path in (tmp_path / "python").rglob("*") if path.is_dir()]
    # Root may write anywhere, unless it gives up that right.
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.getuid() == 0 else []
    try:
        for folder in folders:
            folder.chmod(0o555)
        with kernel_of([*as_a_user, python], tmp_path) as run:
            assert "PermissionError" in run("import numpy\nopen(numpy.__file__ + 'x', 'w')")
            assert_it_works(run_saved(run, worked_notebook, tmp_path))
    finally:
        for folder in folders:
            folder.chmod(0o755)


def test_on_an_externally_managed_python_with_only_jupyter(worked_notebook, tmp_path):
    python = Path("/usr/bin/python3")
    if not any(Path("/usr/lib").glob("python3.1[1-9]/EXTERNALLY-MANAGED")):
        pytest.skip("the system's Python is not externally managed")
    uv("pip", "install", "--python", python, "--target", tmp_path / "lib", "ipykernel", "pip")
    variables = {"PYTHONPATH": str(tmp_path / "lib")}
    command = [python, "-m", "pip", "install", "--dry-run", "--no-index", "lark"]
    refused = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert refused.returncode
    with kernel_of([python], tmp_path, **variables) as run:
        shown = run_saved(run, worked_notebook, tmp_path)
    assert_it_works(shown)
    assert "Figure" in shown["I-3-X07-explore"]
