"""Only the student's own computing and waiting move a clock."""

import os
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import pytest

from grader.limits import Accident, Limits
from grader.runtime.session.launch import SandboxOptions, launcher
from grader.runtime.session.session import Session, SessionConfig
from grader.runtime.session.watch import Stopped

WITH_F = SessionConfig(Limits(), answers={"f": "function"})


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(Limits, "idle_seconds", 0.3)


def spin(seconds):
    return f"from time import process_time as now\nend = now() + {seconds}\nwhile now() < end: pass"


def call(session, name, *arguments):
    return session.step(lambda peer: peer.operate(name, "call", arguments), Limits())


@contextmanager
def one_crowded_core(student, busy):
    """The judge and the student share one core with `busy` others."""
    before = os.sched_getaffinity(0)
    for pid in (0, student):
        os.sched_setaffinity(pid, {max(before)})
    command = [sys.executable, "-S", "-c", spin(3)]
    crowd = [subprocess.Popen(command, start_new_session=True) for _ in range(busy)]
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)
        for process in crowd:
            process.kill()
            process.wait()


def test_waiting_for_the_judge_is_not_the_student_s_waiting(unconfined, impatient):
    with Session(unconfined, WITH_F) as session:
        session.run("def f(g): return sum(g() for _ in range(12))", 1)
        assert call(session, "f", lambda: time.sleep(0.06) or 1) == 12


def test_sleeping_between_callbacks_is_waiting(unconfined, impatient):
    with Session(unconfined, WITH_F) as session:
        session.run("import time\ndef f(g):\n    for _ in range(400): g(), time.sleep(0.02)", 1)
        with pytest.raises(Stopped) as stop:
            call(session, "f", lambda: 0)
    assert stop.value.accident.cause == "waiting"


def test_fifteen_busy_processes_on_the_core_stop_nothing(impatient):
    thread = f"from threading import Thread\nt = Thread(target=exec, args=[{spin(0.08)!r}, {{}}])"
    with closing(launcher(SandboxOptions())) as starter, Session(starter, WITH_F) as session:
        session.run("def f(g): return sum(g() for _ in range(500))", 1)
        student = session._process.pid
        with one_crowded_core(student, busy=15):
            assert session.run(f"{thread}\nt.start(); t.join()", 2).finished
            assert call(session, "f", lambda: 1) == 500
        assert session._process.pid == student  # It was not stopped even once.


def test_a_stop_by_the_wall_clock_is_tried_once_more(unconfined, impatient, tmp_path):
    tries = tmp_path / "tries"
    count = f"import os, time\nwith open({str(tries)!r}, 'a') as file: file.write('x')\n"
    with Session(unconfined, SessionConfig(Limits())) as session:
        slow_once = f"if os.path.getsize({str(tries)!r}) == 1: time.sleep(20)"
        assert session.run(count + slow_once, 1).finished
        assert session.run("time.sleep(20)", 2).accident == Accident("waiting", 0.3)


def test_a_starved_judge_still_finds_that_a_limit_was_passed(unconfined, monkeypatch):
    monkeypatch.setattr("grader.runtime.session.session.INTERVAL", 5)  # It never wakes to look.
    with Session(unconfined, SessionConfig(Limits(cpu_seconds=0.1))) as session:
        assert session.run(f"kept = 1\n{spin(0.3)}", 1).accident == Accident("cpu", 0.1)
        assert session.run("kept", 2).finished


def test_replays_are_not_charged(unconfined):
    config = SessionConfig(Limits(notebook_cpu_seconds=0.5), answers={"f": "function"})
    idle = "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(1)"
    with Session(unconfined, config) as session:
        session.run(f"{spin(0.2)}\n{idle}\ndef f(): return pool.submit(int).result()\nf()", 1)
        for _ in range(4):
            with session.isolated(["f"], 0):
                assert call(session, "f") == 0
        assert session.run(spin(0.4), 2).finished
        assert session.run("1", 3).accident == Accident("notebook_cpu", 0.5)


def test_a_cell_s_workers_are_not_blamed_for_a_later_cell_s_excess(unconfined):
    hog = "import mmap, time\nm = mmap.mmap(-1, 300 * 2**20)\n"
    hog += "for _ in [0]:\n    m[::4096] = bytes(len(m) // 4096); time.sleep(3)"
    with Session(unconfined, SessionConfig(Limits(memory_mb=250))) as session:
        session.run("import subprocess\nworker = subprocess.Popen(['sleep', '20'])\nkept = 1", 1)
        assert session.run(hog, 2).accident.cause == "memory"
        assert session.run("kept", 3).finished
