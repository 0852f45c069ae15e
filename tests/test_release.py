"""The notebooks that are built, and the one file that a student works in."""

import base64
import json
import lzma
import os
import re
import socket
import subprocess
import sys
import zlib

import nbformat
import pytest
from support import FOUR, eventually, grade, grader, make_course, source, write_files

from grader.courses.isolation import authoring_launcher
from grader.courses.native.assignment import NativeAssignment
from grader.courses.native.course import NativeCourse
from grader.judge import practice
from grader.notebook import markers
from grader.notebook.read import Cell

X07, X08, X10, X11 = FOUR
BUILT = ["student_template/I.3.ipynb", "reference/I.3.ipynb"]
CURVE = "def underflow_depth(z, dtype):\n    return 5"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("built"))
    grader(course, "build")
    grader(course, "release", "I.3")
    return course


def worked_on(course, answers):
    released = json.loads((course / "release" / "I.3.ipynb").read_text())
    for problem, answer in answers.items():
        name = f"{problem}-answer".replace(".", "-")
        next(cell for cell in released["cells"] if cell["id"] == name)["source"] = answer
    return json.dumps(released)


def test_building_again_gives_the_same_valid_bytes(built):
    first = [(built / name).read_bytes() for name in BUILT]
    grader(built, "build")
    assert [(built / name).read_bytes() for name in BUILT] == first
    for content in first:
        nbformat.validate(json.loads(content))


@pytest.mark.parametrize("name", [f"problems/{X11}/prompt.md", f"problems/{X11}/checks.py", *BUILT])
def test_check_finds_a_stale_or_edited_notebook(built, name):
    path = built / name
    before = path.read_text()
    grader(built, "build", "--check")
    try:
        path.write_text(before.replace("negative", "positive"))
        assert "grader build" in grader(built, "build", "--check", status=1).stdout
    finally:
        path.write_text(before)


def test_the_reference_scores_all_and_the_template_nothing(built):
    template, reference = (grade(built, "I.3", name)["I.3"] for name in BUILT)
    assert (reference["score"], reference["flags"]) == (8, [])
    assert (template["score"], template["flags"]) == (0, ["no answers"])


def test_the_release_holds_no_secret_even_unpacked(built):
    cells = json.loads((built / "release" / "I.3.ipynb").read_text())["cells"]
    cells = [Cell(0, "code", "".join(cell["source"])) for cell in cells]
    text, encoded = "\n".join(cell.source for cell in cells), markers.practice_in(cells)
    encoded, outline = encoded.split(".")
    program = zlib.decompress(
        base64.b64decode(re.search(r'b64decode\("""\n(.*)', text)[1])
    ).decode()
    engine = lzma.decompress(base64.b64decode(re.search(r"\nstart\('(.*?)'", program)[1]))
    everything = text.encode() + engine + lzma.decompress(base64.b64decode(encoded))
    everything += zlib.decompress(base64.b64decode(outline))
    course = NativeCourse(built)
    assert course.settings.seed.encode() not in everything
    for problem in map(course.problem, FOUR):
        for name in ["solution.py", *problem.answer_files("right")]:
            lines = [line.strip() for line in problem.text(name).split("\n")]
            telling = max((line for line in lines if not line.startswith("def ")), key=len)
            assert telling.encode() not in everything or telling in problem.text("stub.py")
    assignment, starter = NativeAssignment(course, "I.3"), authoring_launcher(built)
    graded = [assignment.suite(id_, "default", False, starter) for id_ in FOUR]
    starter.close()
    for secret, shipped in zip(graded, practice.decode(encoded)[0], strict=True):
        for ours, theirs in zip(secret.checks, shipped.checks, strict=True):
            calls = [{case.call for case in getattr(t, "cases", ())} for t in (ours, theirs)]
            assert not calls[0] & calls[1]
            assert getattr(theirs, "expected", None) is None


def test_a_student_checks_a_notebook_in_a_terminal(built, tmp_path):
    answers = {X07: source(X07), X11: source(X11, "wrong/any_row.py")}
    write_files(tmp_path, {"mine.ipynb": worked_on(built, answers)})
    said = grader(tmp_path, "check", "mine.ipynb").stdout
    assert re.search(rf"{X07} .* 1.5 / 2", said)
    assert "returned" in said and "Hint: " in said and "1.5 of 8 points" in said


def test_a_released_notebook_works_in_jupyterlab(built, tmp_path, browser):
    answers = {X07: source(X07), X10: CURVE, X11: source(X11, "wrong/any_row.py")}
    write_files(tmp_path, {"home/I.3.ipynb": worked_on(built, answers)})
    # An installed grader that cannot be imported: the notebook must bring its own.
    write_files(tmp_path, {"home/grader.py": "raise ImportError('not installed')"})
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    options += ["--IdentityProvider.token=test", "--LabApp.expose_app_in_browser=True"]
    options += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    whole = '{"windowingMode": "none"}'
    settings = (
        ".jupyter/lab/user-settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    )
    write_files(tmp_path, {settings: whole})
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    with (tmp_path / "log").open("w") as log:
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *options],
            cwd=tmp_path / "home",
            env=os.environ | {"HOME": str(tmp_path), "PATH": path},
            stderr=log,
        )
    try:
        eventually(lambda: "is running at" in (tmp_path / "log").read_text())
        page = browser.new_page(viewport={"width": 1200, "height": 1400})
        page.set_default_timeout(120_000)
        page.goto(f"http://127.0.0.1:{port}/lab/tree/I.3.ipynb?token=test")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status=='idle'"
        )
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        page.get_by_text("1.5 of 8 points on the practice cases").wait_for(state="attached")
        page.locator("mjx-container").first.wait_for(state="attached")
        said = "\n".join(page.locator(".jp-OutputArea").all_text_contents())
        assert "Hint: " in said and "expected" in said and "Traceback" not in said
        assert page.locator(".jp-RenderedMarkdown img[src^='data:image/png']").count() >= 1
        assert page.locator(".jp-OutputArea img").count() >= 1
        assert page.locator("mjx-merror").count() == 0
    finally:
        server.terminate()
        server.wait()
