"""Whatever befalls a run, nothing is lost or left behind, and the grades are the same."""

import contextlib
import errno
import json
import os
import random
import resource
import signal
import sqlite3
import subprocess
import sys
import time

import psutil
import pytest
from support import (
    FOUR,
    GRADER,
    PRELUDE,
    REPOSITORY,
    WITHOUT_SANDBOX,
    eventually,
    grade,
    grader,
    make_course,
    notebook,
    private_temp,
    source,
    write_files,
)

PROBLEM = FOUR[3]
STUDENTS = 16
PAUSE = "import subprocess; subprocess.run(['sleep', '0.1'])"  # So that a run can be caught midway.
ARGUMENTS = ["grade", PROBLEM, "in"]


def make_class(root):
    make_course(root, [PROBLEM])
    folder = REPOSITORY / "problems" / PROBLEM
    answers = [source(PROBLEM, path.relative_to(folder)) for path in sorted(folder.glob("*/*.py"))]
    for number in range(STUDENTS):
        cells = [PRELUDE, f"{PAUSE} # {number}", answers[number % len(answers)]]
        write_files(root / "in", {f"s{number:02}.ipynb": notebook(*cells)})
    return root


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    entries = grade(make_class(tmp_path_factory.mktemp("calm")), *ARGUMENTS[1:], "--jobs", 1)
    assert {entry["score"] for entry in entries.values()} == {0, 2}
    return entries


@pytest.fixture
def course(tmp_path):
    return make_class(tmp_path / "course")


@pytest.fixture
def start(course, tmp_path):
    """Starts runs in the background. At the end, no process or folder of theirs may remain."""
    temp, environment = private_temp(tmp_path)
    started = []

    def begin(*more, command=(*GRADER, *ARGUMENTS)):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        own = {"cwd": course, "env": environment, "start_new_session": True}
        started.append(psutil.Popen([*command, *map(str, more)], **own, **pipes))
        return started[-1]

    begin.environment = environment
    yield begin
    for process in started:
        with contextlib.suppress(psutil.Error):
            process.kill()
        process.stdout.close()
        process.wait()
    eventually(lambda: not processes_of(temp))
    eventually(lambda: not list(temp.glob("grader-*")))


def processes_of(temp):
    """Judges, workers, templates and students all have this folder in their environment."""
    every = psutil.process_iter(["environ"])
    return [p for p in every if any(str(temp) in v for v in (p.info["environ"] or {}).values())]


def finished(course):
    address = f"file:{course}/grades/gradebook.sqlite?mode=ro"
    with (
        contextlib.suppress(sqlite3.Error),
        contextlib.closing(sqlite3.connect(address, uri=True)) as book,
    ):
        return book.execute("SELECT count(*) FROM runs").fetchone()[0]
    return 0


def reported(path):
    return {entry["student"]: entry for entry in json.loads(path.read_text())["submissions"]}


@pytest.mark.parametrize(
    ("blow", "jobs"), [(signal.SIGINT, 1), (signal.SIGINT, 2), (signal.SIGKILL, 2)], ids=str
)
def test_a_run_stopped_at_random_moments_resumes(course, start, undisturbed, blow, jobs):
    rng = random.Random(blow + jobs)
    for wanted in (0, 3):
        before, judge = finished(course), start("--jobs", jobs)
        eventually(lambda: finished(course) >= wanted and judge.children())  # noqa: B023
        time.sleep(rng.uniform(0, 0.1))
        seen = finished(course)
        os.killpg(judge.pid, blow) if blow == signal.SIGINT else judge.kill()
        said = judge.communicate()[0]
        assert "Traceback" not in said, said
        assert finished(course) >= seen >= before
    assert finished(course) < STUDENTS
    assert grade(course, *ARGUMENTS[1:], env=start.environment) == undisturbed
    assert finished(course) == STUDENTS


@pytest.mark.parametrize(("victim", "jobs"), [("student.template", 1), ("spawn_main", 2)])
def test_a_killed_template_or_worker_costs_nothing(course, start, undisturbed, victim, jobs):
    judge = start("--jobs", jobs, "--json", "out.json")
    for wanted in (2, 6):
        eventually(lambda: finished(course) >= wanted)  # noqa: B023
        children = [(child, child.as_dict(["cmdline"])["cmdline"]) for child in judge.children()]
        next(child for child, words in children if victim in " ".join(words or [])).kill()
    assert judge.wait(120) == 0
    assert reported(course / "out.json") == undisturbed


def test_two_runs_at_once_on_a_loaded_machine_agree(course, start, undisturbed):
    spin = "import time\nwhile time.process_time() < 1.5: pass"
    for _ in range(3):
        start(command=[sys.executable, "-c", spin])
    judges = [start("--jobs", 2, "--time-limit", 0.5, "--json", f"{n}.json") for n in range(2)]
    for number, judge in enumerate(judges):
        assert judge.wait(300) == 0, judge.stdout.read()
        assert reported(course / f"{number}.json") == undisturbed


def test_a_full_disk_stops_the_run_and_loses_nothing(course, start, undisturbed):
    """Writes past a limit on file size fail as they do on a full disk, and it needs no mount."""
    judge = start("--jobs", 1)
    eventually(lambda: finished(course) >= 3)
    judge.rlimit(resource.RLIMIT_FSIZE, (1, 1))
    said = judge.communicate()[0]
    assert judge.returncode == 1 and "Traceback" not in said, said
    assert "gradebook.sqlite" in said
    assert 3 <= finished(course) < STUDENTS
    assert grade(course, *ARGUMENTS[1:]) == undisturbed
    assert finished(course) == STUDENTS
    full = grader(course, *ARGUMENTS, "--json", "/dev/full", status=1)
    assert os.strerror(errno.ENOSPC) in full.stderr


@pytest.fixture
def cluster(start, tmp_path):
    """A scheduler on loopback: its address, and a way to add workers."""
    dask, file = [sys.executable, "-m", "distributed.cli.dask_"], tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    start(*local, "--port", 0, "--scheduler-file", file, command=[*dask[:2], dask[2] + "scheduler"])
    eventually(lambda: file.exists() and file.read_text().endswith("}"))
    address = json.loads(file.read_text())["address"]

    def add_worker(name, *wrapper):
        elsewhere = ["env", f"--chdir={tmp_path}", *wrapper, *dask[:2], dask[2] + "worker"]
        worker = start(
            address, *local, "--no-nanny", "--nthreads=1", "--name", name, command=elsewhere
        )
        assert any("Registered to" in line for line in worker.stdout)
        return worker

    return address, add_worker


def test_a_cluster_agrees_though_one_worker_dies_and_two_are_unfit(
    course, start, cluster, undisturbed, tmp_path
):
    address, add_worker = cluster
    write_files(tmp_path, {"other/numpy-0.1.dist-info/METADATA": "Name: numpy\nVersion: 0.1"})
    add_worker("outdated", f"PYTHONPATH={tmp_path / 'other'}")
    add_worker("open", *WITHOUT_SANDBOX)
    doomed, _ = add_worker("doomed"), add_worker("sound")
    judge = start("--scheduler", address, "--json", "out.json")
    eventually(lambda: finished(course) >= 4)
    doomed.kill()
    doomed.wait()
    said = judge.communicate(timeout=200)[0]
    assert judge.returncode == 0, said
    assert "Refused worker outdated" in said and "numpy-0.1" in said
    assert "Refused worker open" in said and "cannot confine" in said
    assert reported(course / "out.json") == undisturbed
    grade(course, PROBLEM, "in/s00.ipynb", "--fresh", env=start.environment)  # It sweeps up.
