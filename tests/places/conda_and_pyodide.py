"""The student's notebook under conda and in Pyodide. It needs micromamba, npm and their indexes:

pytest tests/places/conda_and_pyodide.py
"""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from kernels import assert_it_works, code_cells, files_under, kernel_of, run_saved, uv

PYODIDE, ITS_PYTHON, ITS_PLATFORM = "pyodide@314.0.8", "3.14", "pyemscripten_2026_0_wasm32"
SPIN = "import time\ndef dead_units(X, W, b):\n    end = time.time() + 90\n"
SPIN += "    while time.time() < end: pass"


def test_under_conda_with_numpy_1(worked_notebook, tmp_path):
    prefix = tmp_path / "conda"
    packages = ["python=3.12", "ipykernel", "numpy=1.26", "sympy", "pip"]
    subprocess.run(
        ["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", *packages], check=True
    )
    before = files_under(prefix)
    with kernel_of([prefix / "bin" / "python"], tmp_path) as run:
        assert_it_works(run_saved(run, worked_notebook, tmp_path))
        assert run("import numpy; print(numpy.__version__)").startswith("1.26")
    assert files_under(prefix) == before


def test_in_pyodide_with_no_matplotlib(worked_notebook, tmp_path):
    subprocess.run(["npm", "install", "--silent", "--prefix", tmp_path, PYODIDE], check=True)
    download = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:"]
    download += ["--python-version", ITS_PYTHON, "--platform", ITS_PLATFORM, "-d", tmp_path]
    subprocess.run([*download, "numpy", "msgspec", "python-flint"], check=True)
    for wheel in tmp_path.glob("*.whl"):
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(tmp_path / ("later" if "flint" in wheel.name else "libraries"))
    pure = ["ipython==9.12.0", "sympy", "lark"]
    uv("pip", "install", "--target", tmp_path / "libraries", "--python-version", ITS_PYTHON, *pure)
    cells = code_cells(worked_notebook)
    installing = {"too soon": cells["setup"], "install": "import sys; sys.path.append('/later')"}
    hanging = {"hang": SPIN, "stopped": cells["I-3-X11-check"]}
    (tmp_path / "cells.json").write_text(json.dumps(installing | cells | hanging))
    script = shutil.copy(Path(__file__).with_name("run_in_pyodide.mjs"), tmp_path)
    done = subprocess.run(["node", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    shown = json.loads(done.stdout.splitlines()[-1])
    assert "Run `%pip install python-flint` in a new cell" in shown["too soon"]
    assert "%pip install matplotlib" in shown["setup"]
    assert_it_works(shown | {"setup": ""}, finds_its_file=False)
    assert "needs matplotlib" in shown["I-3-X07-explore"]
    assert "`dead_units` was stopped after" in shown["stopped"]
