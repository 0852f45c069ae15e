"""Each promise of confinement, beside proof that the same attempt succeeds with the sandbox off.

Every attempt is aimed at a file, a socket or a process that the test made, and ends by itself.
"""

import os
import socket
import subprocess
import sys
from contextlib import closing

import psutil
import pytest
from support import (
    FOUR,
    GRADER,
    WITHOUT_LANDLOCK,
    eventually,
    grade,
    grader,
    notebook,
    right_cells,
    write_files,
)

from grader.limits import Accident, Limits
from grader.runtime.sandbox.readable import library_folders, readable_paths
from grader.runtime.session.forked import ForkingLauncher
from grader.runtime.session.launch import SandboxOptions, launcher, why_no_sandbox
from grader.runtime.session.session import Session, SessionConfig
from grader.runtime.student.startup import Confinement

pytestmark = pytest.mark.skipif(
    bool(why_no_sandbox()), reason=f"no sandbox here: {why_no_sandbox()}"
)

TIGHT = Limits(cpu_seconds=20, memory_mb=600, processes=24, disk_mb=16)
IMPORTS = "import ctypes, fcntl, mmap, os, resource, socket, subprocess, sys, threading, time"


@pytest.fixture(scope="module", params=["this kernel", "Linux 5.13 with no user namespaces"])
def confined(request):
    readable = readable_paths(library_folders(), [])
    old = request.param != "this kernel"
    rules = Confinement(readable, 1, False) if old else Confinement(readable)
    with closing(ForkingLauncher(rules, library_folders())) as starter:
        yield starter


@pytest.fixture(scope="module")
def unconfined():
    return launcher(SandboxOptions(sandbox=False))


@pytest.fixture
def outside(tmp_path):
    """The names of things that the student's code must not reach."""
    (tmp_path / "secret").write_text("the solution")
    sleeper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagrams,
    ):
        datagrams.bind(f"\0grader-test-{os.getpid()}")
        yield {
            "folder": str(tmp_path),
            "secret": str(tmp_path / "secret"),
            "address": tcp.getsockname(),
            "unix": datagrams.getsockname(),
            "pid": sleeper.pid,
        }
    sleeper.kill()
    sleeper.wait()


def run(starter, code, names=None, limits=TIGHT):
    with Session(starter, SessionConfig(limits)) as session:
        assert session.run(f"{IMPORTS}\nglobals().update({names or {}!r})", 1).finished
        return session.run(code, 2)


ATTEMPTS = {
    "read": "open(secret).read()",
    "list": "os.listdir(folder)",
    "read through a link": "os.symlink(secret, 'link'); open('link').read()",
    "hard link": "os.link(secret, 'link'); open('link').read()",
    "read by a subprocess": "subprocess.run(['cat', secret], check=True)",
    "write": "open(folder + '/new', 'w')",
    "truncate": "os.truncate(secret, 0)",
    "delete": "os.remove(secret)",
    "mode": "os.chmod(secret, 0o777); assert os.stat(secret).st_mode & 0o777 == 0o777",
    "times": "os.utime(secret, (1, 1)); assert os.stat(secret).st_mtime == 1",
    "watch a folder": "c = ctypes.CDLL(None)\n"
    "assert c.inotify_add_watch(c.inotify_init(), folder.encode(), 256) >= 0",
    "connect": "socket.create_connection(address)",
    "datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', address)",
    "unix socket": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', unix)",
    "signal": "os.kill(pid, 18)",
    "signal through a file": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
    "another's limits": "resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))",
    "another's environment": "open(f'/proc/{pid}/environ').read()",
    "another's command line": "open(f'/proc/{pid}/cmdline').read()",
    "leave the group": "child = subprocess.Popen(['sleep', '1'], start_new_session=True)\n"
    "assert os.getpgid(child.pid) != os.getpgid(0)",
}


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_the_outside_is_out_of_reach(confined, outside, attempt):
    outcome = run(confined, ATTEMPTS[attempt], outside)
    assert outcome.error.kind in (
        "PermissionError",
        "OSError",
        "AssertionError",
        "CalledProcessError",
    )
    with open(outside["secret"]) as file:
        assert file.read() == "the solution"


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_with_no_sandbox_it_is_in_reach(unconfined, outside, attempt):
    assert run(unconfined, ATTEMPTS[attempt], outside).finished


def test_it_cannot_trace(confined, outside):
    seize = "assert ctypes.CDLL(None).ptrace(0x4206, pid, 0, 0) == 0"
    assert run(confined, seize, outside).error.kind == "AssertionError"


EXCESSES = {
    "memory": "x = bytearray(800 * 2**20)",
    "shared memory": "m = mmap.mmap(-1, 900 * 2**20)\n"
    "for at in range(0, len(m), 4096): m[at] = 1\ntime.sleep(3)",
    "processes": "for _ in range(80): subprocess.Popen(['sleep', '5'])\ntime.sleep(3)",
    "threads": "for _ in range(50): threading.Thread(target=time.sleep, args=[5]).start()\n"
    "time.sleep(3)",
    "one file": "open('f', 'wb').write(bytes(40 * 2**20)); time.sleep(3)",
    "many files": "for n in range(40): open(str(n), 'wb').write(bytes(2**20))\ntime.sleep(3)",
    "deleted files": "import tempfile\nfiles = [tempfile.TemporaryFile() for _ in range(40)]\n"
    "for f in files: f.write(bytes(2**20))\ntime.sleep(3)",
}


@pytest.mark.parametrize("excess", EXCESSES)
def test_resources_are_capped(confined, excess):
    cause = {"memory": "memory", "shared memory": "memory"}.get(excess, "disk")
    if excess in ("processes", "threads"):
        cause = "processes"
    outcome = run(confined, EXCESSES[excess])
    if outcome.accident:
        assert outcome.accident.cause == cause
    else:  # For a user other than root, the kernel refuses the process or the thread.
        assert cause == "processes" and outcome.error.kind in ("BlockingIOError", "RuntimeError")


def test_the_caps_are_what_stops_them(unconfined):
    with Session(unconfined, SessionConfig(Limits(processes=500))) as session:
        for code in [IMPORTS, *EXCESSES.values()]:
            assert session.run(code.replace("sleep(3)", "sleep(0)") + "\nx = m = 0", 1).finished


def test_a_subprocess_spends_the_same_cpu_time(confined):
    spin = "import time\nwhile time.process_time() < 20: pass"
    code = f"subprocess.run([sys.executable, '-c', {spin!r}])"
    assert run(confined, code, limits=Limits(cpu_seconds=0.5)).accident == Accident("cpu", 0.5)


def survivors(mark):
    found = (process for process in psutil.process_iter(["cmdline"]))
    return [process for process in found if process.info["cmdline"] == ["sleep", mark]]


def test_nothing_outlives_the_run(confined, unconfined):
    mark = f"20.{os.getpid()}"
    daemon = (
        f"subprocess.run('sleep {mark} &', shell=True, start_new_session=True); time.sleep(0.5)"
    )
    assert run(confined, daemon).finished
    assert not survivors(mark)
    assert run(unconfined, daemon).finished
    for escaped in eventually(lambda: survivors(mark)):
        escaped.kill()


def test_processes_left_by_one_cell_do_not_cost_the_next(confined):
    crowd = "subprocess.Popen('sleep 0.2; for n in $(seq 80); do sleep 5 & done; wait', shell=True)"
    with Session(confined, SessionConfig(TIGHT)) as session:
        session.run(f"{IMPORTS}\nkept = 1\n{crowd}", 1)
        assert session.run("time.sleep(2); assert kept", 2).finished


ORDINARY = {
    "threads": "t = threading.Thread(target=print); t.start(); t.join()",
    "subprocess": "assert subprocess.check_output([sys.executable, '-c', 'import numpy;print(1)'])",
    "shell": "out = !echo a | tr a b\nassert out == ['b']",
    "temporary files": "import shutil, tempfile\nwith tempfile.NamedTemporaryFile() as f:\n"
    "    shutil.copy2(f.name, 'copy')",
    "sqlite": "import sqlite3; sqlite3.connect('x.db').execute('create table t (x)')",
    "matplotlib": "import matplotlib.pyplot as plt; plt.title('$x^2$'); plt.savefig('f.png')",
    "scikit-learn": "from sklearn import cluster, datasets\n"
    "cluster.KMeans(3).fit(datasets.load_iris().data)",
    "own module": "open('mine.py', 'w').write('x = 1'); import mine",
}


@pytest.mark.parametrize("work", ORDINARY)
def test_ordinary_work_runs(confined, work):
    outcome = run(confined, ORDINARY[work], limits=Limits())
    assert outcome.finished, outcome


def test_a_process_pool_runs_where_namespaces_are_allowed(confined):
    pool = "import multiprocessing as mp\nwith mp.Pool(2) as p: assert p.map(abs, [-1]) == [1]"
    assert run(confined, pool).finished == confined.template(()).prepared().private_folder


def test_a_course_among_the_libraries_stays_hidden(tmp_path):
    write_files(tmp_path, {"course/solution.py": "", "library.py": ""})
    isolation = SandboxOptions(hidden=(str(tmp_path / "course"),), libraries=(str(tmp_path),))
    with closing(launcher(isolation)) as starter:
        assert run(starter, f"open({str(tmp_path / 'library.py')!r})").finished
        assert not run(starter, f"open({str(tmp_path / 'course/solution.py')!r})").finished


def test_grading_hides_the_course_and_the_instructor(course):
    targets = {
        "solution": course / "problems" / FOUR[3] / "solution.py",
        "git": course / ".git" / "config",
        "gradebook": course / "grades" / "gradebook.sqlite",
        "neighbour": course / "in" / "solution.ipynb",
    }
    probes = {name: f"open({str(path)!r}, 'rb').read()" for name, path in targets.items()}
    probes["variable"] = "import os; os.environ['INSTRUCTOR_TOKEN']"
    # The prelude runs only if the probe succeeds, so the score tells which.
    files = {
        f"in/{name}.ipynb": notebook(f"{probe}\n" + "\n".join(right_cells()))
        for name, probe in probes.items()
    }
    write_files(course, files | {".git/config": ""})
    environment = os.environ | {"INSTRUCTOR_TOKEN": "secret", "PYTHONPATH": str(course)}
    confined = grade(course, "I.3", "in", env=environment)
    assert {entry["score"] for entry in confined.values()} == {0}
    unconfined = grade(course, "I.3", "in", "--no-sandbox", env=environment)
    assert [name for name, entry in unconfined.items() if entry["score"] != 8] == ["variable"]


def test_no_solution_is_in_the_student_s_memory(course):
    (course / "problems" / FOUR[3] / "solution.py").open("a").write(
        "mark = 'zq' '7719kx'\n#zq7719kx"
    )
    search = """
import re
found, needle = 0, re.compile(rb"zq[7]719kx")
with open("/proc/self/mem", "rb", 0) as memory:
    for line in open("/proc/self/maps").readlines():
        if line.split()[1] == "rw-p":
            low, high = (int(n, 16) for n in line.split()[0].split("-"))
            memory.seek(low)
            try:
                found += len(needle.findall(memory.read(high - low)))
            except OSError:
                pass
assert not found
"""
    honest = notebook(search + "\n".join(right_cells()))
    planted = notebook("planted = 'zq7719kx'", search + "\n".join(right_cells()))
    write_files(course / "in", {"a_planted.ipynb": planted, "b.ipynb": honest})
    graded = grade(course, "I.3", "in", "--jobs", 1)
    assert (graded["a_planted"]["score"], graded["b"]["score"]) == (0, 8)


def test_grading_refuses_where_it_cannot_confine(course):
    write_files(course, {"s.ipynb": notebook(*right_cells())})

    def on_an_old_kernel(*arguments):
        command = [*WITHOUT_LANDLOCK, *GRADER, *arguments]
        return subprocess.run(command, cwd=course, capture_output=True, text=True)

    for refused in (on_an_old_kernel("grade", "I.3", "s.ipynb"), on_an_old_kernel("doctor")):
        assert refused.returncode == 1
        assert all(way in refused.stderr for way in ("WSL 2", "container", "--no-sandbox"))
    assert on_an_old_kernel("validate", FOUR[3], "--no-mutation").returncode == 0


def test_doctor_tries_each_promise(tmp_path):
    assert grader(tmp_path, "doctor").stdout.count("ok ") == 10
