"""What the runtime assumes about the inside of IPython still holds."""

import subprocess
import sys

import pytest

from grader.limits import Limits
from grader.runtime.session.session import Session, SessionConfig

IN_A_PLAIN_SHELL = """
from IPython.core.interactiveshell import InteractiveShell
from grader.runtime.student.ipython import cell_number
shell = InteractiveShell.instance()
for cell in ["x = 1", "\\n%pwd\\ndef f():\\n    return 1\\n\\n", "def g(): return 2"]:
    shell.run_cell(cell, store_history=True, silent=False)
files = [shell.user_ns[name].__code__.co_filename for name in "fg"]
assert [cell_number(shell, file) for file in files] == [2, 3]
assert cell_number(shell, cell_number.__code__.co_filename) is None
assert cell_number(shell, "<string>") is None
"""


def test_a_function_leads_back_to_its_cell(tmp_path):
    environment = {"IPYTHONDIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", IN_A_PLAIN_SHELL], check=True, env=environment)


@pytest.fixture(scope="module")
def session(unconfined):
    with Session(unconfined, SessionConfig(Limits())) as session:
        yield session


def test_the_shell_keeps_no_copy_of_what_is_printed(session):
    session.run("print('noise')", 1)
    kept = "getattr(get_ipython().history_manager, 'outputs', {})"
    assert session.run(f"assert not any({kept}.values())", 2).finished


def test_the_shell_formats_no_traceback(session):
    assert session.run("1 / 0", 1).error.kind == "ZeroDivisionError"
    kept = "getattr(get_ipython().history_manager, 'exceptions', {})"
    assert session.run(f"assert not any({kept}.values())", 2).finished
