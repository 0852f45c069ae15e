"""Each way of breaking a problem makes `grader validate` exit 1, and name the file and the fix."""

import os
import re
import signal
import subprocess
import sys

import pytest
from support import GRADER, REPOSITORY, eventually, grader, make_course, write_files

STARTER = REPOSITORY / "grader" / "starter" / "problem"
SOUND = {path.relative_to(STARTER).as_posix(): path.read_text() for path in STARTER.rglob("*.py")}
SOUND["prompt.md"] = (STARTER / "prompt.md").read_text()
DEF = "def moving_average(x, k):\n    "
RIGHT = DEF + "return np.convolve(x, np.ones(k), 'valid') / k"
NUMBER = {
    "stub.py": SOUND["stub.py"] + "gain = ...",
    "solution.py": SOUND["solution.py"] + "gain = 0.7312",
    "checks.py": SOUND["checks.py"] + "problem.number('gain')",
}


def edited(name, old, new):
    assert old in SOUND[name]
    return {name: SOUND[name].replace(old, new)}


# The changed files (None deletes one), and what the complaint must say.
BROKEN = {
    "no_stub": ({"stub.py": None}, "stub.py is missing", "Add it"),
    "misnamed": ({"Solutions.py": ""}, "Solutions.py", "Rename it to solution.py"),
    "stray": ({"notes.txt": ""}, "notes.txt", "Move it"),
    "empty_prompt": ({"prompt.md": ""}, "prompt.md is empty", "Write the task"),
    "syntax": ({"right/bad.py": "def (:"}, "right/bad.py, line 1", "Fix the syntax"),
    "checks_raise": ({"checks.py": "1 / 0"}, "checks.py, line 1", "Fix that line"),
    "no_problem": ({"checks.py": "x = 1"}, "checks.py defines no problem", "Add"),
    "no_docstring": (edited("checks.py", '"""Av', '#""Av'), "checks.py", "docstring"),
    "unknown_answer": (edited("checks.py", '("moving', '("roving'), "stub.py", "correct the name"),
    "points": (edited("checks.py", 'age")', 'age", points=5)'), "checks.py", "Change one"),
    "reference_raises": ({"solution.py": DEF + "return y"}, "solution.py fails", "Fix the"),
    "reference_absent": ({"solution.py": "x = 1"}, "solution.py", "Define it"),
    "right_fails": ({"right/no.py": DEF + "return x"}, "right/no.py should pass", "Fix the answer"),
    "wrong_passes": (
        {"wrong/ok.py": '"""Hm."""\n' + RIGHT},
        "wrong/ok.py should fail",
        "Add cases",
    ),
    "stub_passes": ({"stub.py": RIGHT}, "stub.py earns points", "Leave each answer"),
    "no_hint": ({"wrong/mute.py": DEF + "return x"}, "wrong/mute.py has no hint", "docstring"),
    "twin_hints": (
        {"wrong/twin.py": '"""Another hint."""\n' + RIGHT.replace(" / k", "")},
        "wrong/twin.py does not get its own hint",
        "behaves like wrong/sums.py",
    ),
    "flaky": (
        {"solution.py": RIGHT + " + np.random.default_rng().random()"},
        "solution.py should pass",
        "pass `rng` in",
    ),
    "rarely_caught": (
        {"wrong/rare.py": '"""Hm."""\n' + RIGHT + " + (k == 7 and x[0] > 1)"},
        "wrong/rare.py should fail",
        "seeds",
    ),
    "false_example": (edited("prompt.md", "5.5]", "5.6]"), "prompt.md", "Correct the example"),
    "false_printing": ({"prompt.md": ">>> print(1 + 1)\n3"}, "solution gives 2", "Correct"),
    "signature": (edited("stub.py", "x, k", "k, x"), "stub.py", "same signature"),
    "lost_figure": (edited("prompt.md", "**Task", "![a](figure.py)**Task"), "figure.py", "Add it"),
    "solution_in_prompt": (
        {"prompt.md": SOUND["prompt.md"] + SOUND["solution.py"]},
        "prompt.md reaches students",
        "take it out",
    ),
    "solution_in_check": (
        {
            "checks.py": SOUND["checks.py"]
            + SOUND["solution.py"].replace("moving_average", "model")
            + "@problem.check\ndef same(moving_average):\n    'Agrees.'\n"
            "    assert moving_average(np.ones(1), 1) == model(np.ones(1), 1)\nimport numpy as np"
        },
        "checks.py reaches students",
        "practice=False",
    ),
    "number_in_hint": (
        NUMBER | {"wrong/gain.py": '"""It is 0.7312."""\ngain = 1'},
        "wrong/gain.py reaches students",
        "the value of `gain`",
    ),
    "slow": (
        edited("checks.py", "points=2", "points=2, limits={'cpu_seconds': 1}")
        | {
            "solution.py": "import time\nwhile time.process_time() < 0.6: pass\n" + RIGHT,
            "right/convolution.py": None,
            "wrong/sums.py": None,
            "wrong/last_run_missing.py": None,
        },
        "solution.py takes",
        "cpu_seconds",
    ),
    "unreasoned_waiver": ({"waivers.toml": "[mutants]\nx = ''"}, "waivers.toml", "give a reason"),
}
WEAK = edited("checks.py", "rng.integers(1, len(x) + 1)", "1") | {"wrong/sums.py": None}


def add(course, problem_id, changes):
    files = {name: text for name, text in (SOUND | changes).items() if text is not None}
    write_files(course / "problems" / problem_id, files)


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("broken"), [])
    for name, (changes, *_) in BROKEN.items():
        add(course, f"{name}.1", changes)
    for problem_id in ("sound.1", "clash.1", "clash.2"):
        add(course, problem_id, {})
    write_files(course, {"problems/notes.md": ""})
    said = grader(course, "validate", "--no-mutation", status=1).stdout
    return {block.split()[1]: block for block in re.split(r"\n(?=FAIL|ok  )", said)}


@pytest.mark.parametrize("fault", BROKEN)
def test_the_complaint_names_the_file_and_the_fix(verdicts, fault):
    block = verdicts[f"{fault}.1"]
    assert block.startswith("FAIL")
    assert all(words in block for words in BROKEN[fault][1:]), block


def test_faults_between_problems_are_found_and_a_sound_one_passes(verdicts):
    assert "both define `moving_average`" in verdicts["clash.1"]
    assert "notes.md belongs to no assignment" in verdicts["problems/"]
    assert verdicts["sound.1"].startswith("ok")


def test_a_surviving_mutant_is_shown_and_can_be_waived(tmp_path):
    course = make_course(tmp_path, [])
    add(course, "weak.1", WEAK)
    said = grader(course, "validate", status=1).stdout
    assert re.search(r"- return .*\.mean\(\).*\n *\+ return .*\.sum\(\)", said)
    waivers = "\n".join(["[mutants]", *re.findall(r'".*" = "the reason"', said)])
    add(course, "weak.1", WEAK | {"waivers.toml": waivers})
    grader(course, "validate")


def test_pytest_makes_each_problem_a_test(tmp_path):
    course = make_course(tmp_path, [])
    add(course, "good.1", {})
    add(course, "bad.1", BROKEN["false_example"][0])
    command = [sys.executable, "-m", "pytest", "problems/", "-q"]
    done = subprocess.run(command, cwd=course, capture_output=True, text=True)
    assert done.returncode == 1
    assert "1 failed, 1 passed" in done.stdout and "Correct the example" in done.stdout


def test_watch_gives_a_verdict_and_a_preview_on_each_save(tmp_path):
    course, log = make_course(tmp_path, []), tmp_path / "log"
    add(course, "w.1", {})
    command = [*GRADER, "validate", "--watch", "w.1", "--no-mutation"]
    with log.open("w") as file:
        environment = os.environ | {"PYTHONUNBUFFERED": "1"}
        watcher = subprocess.Popen(command, cwd=course, stdout=file, env=environment)
    try:
        eventually(lambda: "Watching" in log.read_text())
        assert "ok   w.1" in log.read_text() and "smooths a signal" in log.read_text()
        assert "<math" in (course / "release" / "preview.html").read_text()
        write_files(course / "problems" / "w.1", BROKEN["false_example"][0])
        eventually(lambda: "Correct the example" in log.read_text())
        watcher.send_signal(signal.SIGINT)
        assert watcher.wait(60) in (0, 1)
    finally:
        watcher.kill()


def test_an_example_may_print_raise_or_be_absent(tmp_path):
    prints = ">>> print('a', 1)\na 1"
    raises = ">>> int('x')\nTraceback (most recent call last):\nValueError: x"
    course = make_course(tmp_path, [])
    write_files(course / "problems/shown.1", SOUND | {"prompt.md": f"{prints}\n{raises}"})
    write_files(course / "problems/absent.1", SOUND | {"prompt.md": "Average."})
    assert "2 valid" in grader(course, "validate", "--no-mutation", "--seeds", 1).stdout
