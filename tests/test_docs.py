"""The docs' commands exist, their examples work, and the tutorial goes as it says."""

import ast
import json
import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import click
import pytest
from courses.authored import course_of, filled_in
from support import REPOSITORY, grader, notebook, write_files

from grader.cli import main
from grader.notebook.source import without_magics
from grader.settings import load_settings

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)\n```$", page.read_text(), re.M | re.S)
    return [(language, text) for language, text in found if language in languages]


def as_cells(found):
    return [("code" if language == "python" else language, text) for language, text in found]


def squeezed(text):
    return " ".join(text.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_command_and_option_exists(page):
    for _, script in blocks(page, "sh"):
        for line in re.findall(r"(?:^|&& )grader ([^&\n]*)", script, re.M):
            name, *arguments = shlex.split(line, comments=True)
            command = main.commands[name]
            command.make_parser(click.Context(command)).parse_args(arguments)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles], file


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_example_is_valid_python_or_valid_settings(page, tmp_path):
    for language, text in blocks(page, "python", "toml"):
        if language == "python" and ">>>" not in text:
            ast.parse(without_magics(text))
        elif language == "toml" and not tomllib.loads(text).keys() & {"mutants", "secrets"}:
            load_settings(write_files(tmp_path, {"course.toml": text}) / "course.toml")


def test_the_readmes_problem_gives_the_feedback_that_it_shows(tmp_path):
    cells = as_cells(blocks(PAGES[0], "markdown", "python"))
    assert cells == as_cells(blocks(REPOSITORY / "docs/notebooks.md", "markdown", "python"))[:5]
    sales = "city,price\nLima,1\nLima,2\nOslo,4\nOslo,8\n"
    course = course_of(tmp_path, {"week1.ipynb": notebook(*cells), "data/sales.csv": sales})
    assert grader(course, "release", "week1").stdout.startswith("Wrote")
    wrong = cells[-1][1].partition("\n")[2]
    mine = filled_in((course / "release/week1.ipynb").read_bytes(), ("means = ...", wrong))
    said = grader(write_files(course, {"mine.ipynb": mine}), "check", "mine.ipynb").stdout
    ((_, shown),) = blocks(PAGES[0], "text")
    assert squeezed(shown) in squeezed(said), said


def test_the_tutorial_goes_as_it_says(tmp_path):
    steps = blocks(REPOSITORY / "docs/tutorial.md", "sh", "text", "markdown", "python", "csv")
    course, said = tmp_path / "my-course", ""
    authored, handed_in = course / "problems/week1.ipynb", course / "submissions/week1/s01.ipynb"
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, text in steps:
        if language == "sh":
            said = subprocess.check_output(
                ["sh", "-ec", text],
                cwd=course if course.exists() else tmp_path,
                env=os.environ | {"PATH": path},
                text=True,
            )
        elif language == "text":
            assert squeezed(text) in squeezed(said), said
        elif language == "csv":
            write_files(course, {"canvas.csv": text})
        elif handed_in.exists():
            stored = json.loads(handed_in.read_text())
            answer_cell = next(c for c in stored["cells"] if "".join(c["source"])[:9] == text[:9])
            answer_cell["source"] = text
            handed_in.write_text(json.dumps(stored))
        else:
            stored = json.loads(authored.read_text())
            stored["cells"] += json.loads(notebook(*as_cells([(language, text)])))["cells"]
            authored.write_text(json.dumps(stored))
    assert (course / "grades/filled.csv").read_text().splitlines()[-1].endswith(",A,1")
