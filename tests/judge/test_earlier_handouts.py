"""A notebook that version 0.1.0 handed out still opens. `format1/` has it, and its course."""

import json
import shutil
from pathlib import Path

from support import grade, grader, notebook, write_files

from grader.judge import practice

PINNED = Path(__file__).parent / "format1"
CELLS = {
    cell["id"]: "".join(cell["source"])
    for cell in json.loads((PINNED / "old.ipynb").read_text())["cells"]
    if cell["cell_type"] == "code"
}


def answered(*wrong):
    cells = dict(CELLS)
    for number in "123":
        files = ["solution.py", *(name for name in wrong if name.startswith(f"old.{number}/"))]
        paths = [PINNED / "problems" / f"old.{number}" / name.split("/", 1)[-1] for name in files]
        cells[f"old-{number}-answer"] = "\n".join(path.read_text() for path in paths)
    assert cells.keys() == CELLS.keys()
    return cells


RIGHT = answered()
MISTAKEN = answered("old.1/wrong/squares.py", "old.2/wrong/no_factor.py")


def test_its_practice_cases_are_in_the_first_format_and_every_kind_is_migrated():
    encoded = CELLS["setup"].rpartition('grader.setup("')[2].rstrip('")\n')
    suites, files = practice.decode(encoded)
    kinds = {type(check).__name__ for suite in suites for check in suite.checks}
    assert len(kinds) == 7 and list(files) == ["numbers.txt"]
    assert [sum(check.max_score for check in suite.checks) for suite in suites] == [2, 4, 2]


def test_the_command_checks_it(tmp_path):
    write_files(tmp_path, {"mine.ipynb": notebook(*MISTAKEN.values())})
    shown = grader(tmp_path, "check", "mine.ipynb").stdout
    said = ["4 of 8 points", "Doubling is not squaring.", "The power comes down."]
    assert all(text in shown for text in said), shown


def test_this_version_s_setup_opens_it_in_a_kernel(tmp_path, monkeypatch, capsys):
    from IPython.core.interactiveshell import InteractiveShell

    monkeypatch.chdir(tmp_path)
    # Without its first lines, the set-up cell uses the installed grader and not the one it carries.
    setup = "import grader\n" + CELLS["setup"].rpartition("\n")[2]
    assert "grader.setup(" in setup
    shell = InteractiveShell.instance()
    try:
        for source in (MISTAKEN | {"setup": setup}).values():
            shell.run_cell(source, store_history=True).raise_error()
    finally:
        InteractiveShell.clear_instance()
    shown = capsys.readouterr().out
    assert "4 of 8 points" in shown and "The power comes down." in shown
    assert (tmp_path / "numbers.txt").read_text() == "1 2 3\n"


def test_it_is_graded(tmp_path):
    shutil.copytree(PINNED / "problems", tmp_path / "problems")
    handed_in = {"right": RIGHT, "mistaken": MISTAKEN}
    write_files(
        tmp_path / "in", {f"{k}.ipynb": notebook(*v.values()) for k, v in handed_in.items()}
    )
    entries = grade(tmp_path, "old", "in")
    scores = {who: [p["score"] for p in e["problems"].values()] for who, e in entries.items()}
    assert scores == {"right": [2, 4, 1], "mistaken": [1, 3, 1]}
