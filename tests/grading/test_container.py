"""What `--container` asks of the engine. A script stands in for it, so no image is pulled."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import PureWindowsPath

import pytest
from classroom import RELU, make_classroom
from support import GRADER, WITHOUT_SANDBOX, grader, notebook, write_files

from grader.grading.container import Engine, inside, run_command

ENGINE = """\
import json, pathlib, shutil, sys
here, words = pathlib.Path(sys.argv[0]).parent, sys.argv[1:]
with (here / "calls").open("a") as calls:
    print(json.dumps(words), file=calls)
if words[0] == "build":
    shutil.copytree(words[-1], here / words[2].partition(":")[2])
if words[0] == "image":
    sys.exit(not (here / words[2].partition(":")[2]).exists())
sys.exit(3 if words[0] == "run" else 0)
"""


@pytest.fixture
def course(tmp_path):
    write_files(tmp_path, {"my class/ann.ipynb": notebook(RELU)})
    return make_classroom(tmp_path / "course")


def test_the_image_is_built_once_and_grades_offline(course, tmp_path):
    engine = write_files(tmp_path / "engine", {"run": f"#!{sys.executable}\n{ENGINE}"}) / "run"
    engine.chmod(0o755)
    write_files(course, {"requirements.txt": "pint"})

    def calls(*arguments):
        environment = os.environ | {"GRADER_CONTAINER_ENGINE": str(engine)}
        grader(course, *arguments, "--container", env=environment, status=3)
        return [json.loads(line) for line in engine.with_name("calls").read_text().splitlines()]

    *_, grading = calls("grade", "hw", "../my class", "--csv", "../out/a.csv", "-j", 1)
    said = " ".join(grading)
    assert "--network none" in said
    for path, mode in ((course, "rw"), (tmp_path / "my class", "ro"), (tmp_path / "out", "rw")):
        assert f"--volume {path}:/host{path}:{mode}" in said
    there = f"/host{tmp_path}"
    assert said.endswith(f"grade hw {there}/my class --csv {there}/out/a.csv --jobs 1")
    (context,) = engine.parent.glob("*/requirements.txt")
    assert {"pint", "numpy>=2"} <= set(context.read_text().split())

    *earlier, serving = calls("serve", "--port", 8123)
    assert [words[0] for words in earlier].count("build") == 1
    assert "--publish 127.0.0.1:8123:8123" in " ".join(serving)


def test_a_machine_that_cannot_confine_prints_the_command_that_can(course):
    command = [*WITHOUT_SANDBOX, *GRADER, "grade", "hw", "../my class", "--fresh"]
    done = subprocess.run(command, cwd=course, capture_output=True, text=True)
    assert done.returncode == 1
    advised = shlex.split(done.stderr.splitlines()[-1])
    assert advised == ["grader", "grade", "hw", "../my class", "--fresh", "--container"]


def test_files_belong_to_the_user_and_a_windows_path_has_its_place():
    folder = PureWindowsPath(r"C:\Users\Ann\My course")
    assert str(inside(folder)) == "/host/C/Users/Ann/My course"
    for root_is_the_user in (True, False):
        command = run_command(
            Engine("docker", root_is_the_user), "image", [], folder, {folder: True}
        )
        assert (f"{os.getuid()}:{os.getgid()}" in command) != root_is_the_user
        assert ("/host:mode=700" in command) == root_is_the_user
