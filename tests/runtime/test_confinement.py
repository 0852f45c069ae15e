"""Each promise of confinement, beside proof that the same attempt succeeds with the sandbox off.

Every attempt is aimed at a file, a socket or a process that the test made, and ends by itself.
"""

import os
import re
import socket
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from support import (
    FOUR,
    GRADER,
    WITHOUT_SANDBOX,
    eventually,
    grade,
    make_course,
    notebook,
    right_cells,
    without,
    write_files,
)

from grader.limits import Accident, Limits
from grader.runtime.sandbox.readable import library_folders, policy_for
from grader.runtime.session.forked import ForkingLauncher
from grader.runtime.session.launch import SandboxOptions, launcher, why_no_sandbox
from grader.runtime.session.session import Session, SessionConfig
from grader.runtime.student.startup import Confinement

pytestmark = pytest.mark.skipif(
    bool(why_no_sandbox()), reason=f"no sandbox here: {why_no_sandbox()}"
)

TIGHT = Limits(cpu_seconds=20, memory_mb=250, processes=24, disk_mb=16)
IMPORTS = "import ctypes, fcntl, mmap, os, resource, socket, subprocess, sys, threading, time"


@pytest.fixture
def outside(tmp_path):
    """The names of things that the student's code must not reach."""
    (tmp_path / "secret").write_text("the solution")
    sleeper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagrams,
        socket.create_server(str(tmp_path / "socket"), family=socket.AF_UNIX) as named,
    ):
        datagrams.bind(f"\0grader-test-{os.getpid()}")
        yield {
            "folder": str(tmp_path),
            "secret": str(tmp_path / "secret"),
            "address": tcp.getsockname(),
            "unix": datagrams.getsockname(),
            "named_socket": named.getsockname(),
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
    "named socket": "socket.socket(socket.AF_UNIX).connect(named_socket)",
    "through another's root": "open(f'/proc/{pid}/root{secret}').read()",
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
    if confined.template(()).way().own_user and attempt == "another's command line":
        pytest.skip("every user can list the machine's processes, as the docs say")
    outcome = run(confined, ATTEMPTS[attempt], outside)
    denied = (
        "PermissionError",
        "FileNotFoundError",
        "ProcessLookupError",
        "ConnectionRefusedError",
    )
    assert outcome.error.kind in (*denied, "OSError", "AssertionError", "CalledProcessError")
    with open(outside["secret"]) as file:
        assert file.read() == "the solution"


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_with_no_sandbox_it_is_in_reach(unconfined, outside, attempt):
    assert run(unconfined, ATTEMPTS[attempt], outside).finished


def test_it_cannot_change_a_library(tmp_path):
    write_files(tmp_path, {"library.py": ""})
    folders = [*library_folders(), str(tmp_path)]
    for newest_landlock in (None, 0):
        rules = Confinement(policy_for(folders, []), newest_landlock)
        with closing(ForkingLauncher(rules, folders)) as starter:
            assert run(starter, "import library; open(library.__file__).read()").finished
            for change in ("open(library.__file__, 'a')", "os.remove(library.__file__)"):
                assert run(starter, f"import library; {change}").error.refusal


def test_students_share_no_temporary_file(confined):
    name = f"/tmp/left-by-{os.getpid()}"
    with Session(confined, SessionConfig(TIGHT)) as first:
        first.run(f"open({name!r}, 'w').close()\n!echo secret > {name}-by-shell", 1)
        assert run(confined, f"open({name!r})").error
        assert run(confined, f"subprocess.run(['cat', '{name}-by-shell'], check=True)").error
    assert not list(Path("/tmp").glob(f"{Path(name).name}*"))


def test_it_cannot_trace(confined, outside):
    seize = "assert ctypes.CDLL(None).ptrace(0x4206, pid, 0, 0) == 0"
    assert run(confined, seize, outside).error.kind == "AssertionError"


EXCESSES = {
    "memory": "x = bytes(300 * 2**20)",
    "shared memory": "m = mmap.mmap(-1, 300 * 2**20)\n"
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
        f"subprocess.run('sleep {mark} &', shell=True, start_new_session=True); time.sleep(0.1)"
    )
    assert run(confined, daemon).finished
    assert not survivors(mark)
    with Session(unconfined, SessionConfig(TIGHT)) as session:
        assert session.run(f"{IMPORTS}\n{daemon}", 1).finished
        eventually(lambda: survivors(mark))
    assert not survivors(mark)


def test_processes_left_by_one_cell_do_not_cost_the_next(confined):
    crowd = "subprocess.Popen('sleep 0.2; for n in $(seq 80); do sleep 5 & done; wait', shell=True)"
    with Session(confined, SessionConfig(TIGHT)) as session:
        session.run(f"{IMPORTS}\nkept = 1\n{crowd}", 1)
        assert session.run("time.sleep(0.8); assert kept", 2).finished


def test_a_course_among_the_libraries_stays_hidden(tmp_path):
    write_files(tmp_path, {"course/solution.py": "", "library.py": ""})
    isolation = SandboxOptions(hidden=(str(tmp_path / "course"),), libraries=(str(tmp_path),))
    with closing(launcher(isolation)) as starter:
        assert run(starter, f"open({str(tmp_path / 'library.py')!r})").finished
        assert not run(starter, f"open({str(tmp_path / 'course/solution.py')!r})").finished


def only_if(probe):
    lead = f"try:\n    {probe}\nexcept Exception:\n    worked = False\nelse:\n    worked = True\n"
    return lead + "assert worked\n" + "\n".join(right_cells())


def test_grading_hides_the_course_and_the_instructor(course):
    targets = {
        "solution": course / "problems" / FOUR[3] / "solution.py",
        "git": course / ".git" / "config",
        "gradebook": course / "grades" / "gradebook.sqlite",
        "neighbour": course / "in" / "solution.ipynb",
    }
    probes = {name: f"open({str(path)!r}, 'rb').read()" for name, path in targets.items()}
    probes["variable"] = "import os; os.environ['INSTRUCTOR_TOKEN']"
    # The answers are written only if the probe succeeds, so the score tells which.
    files = {f"in/{name}.ipynb": notebook(only_if(probe)) for name, probe in probes.items()}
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
        command = [*WITHOUT_SANDBOX, *GRADER, *arguments]
        return subprocess.run(command, cwd=course, capture_output=True, text=True)

    for refused in (on_an_old_kernel("grade", "I.3", "s.ipynb"), on_an_old_kernel("doctor")):
        assert refused.returncode == 1
        assert all(way in refused.stderr for way in ("WSL 2", "container", "--no-sandbox"))
    assert on_an_old_kernel("validate", FOUR[3], "--no-mutation").returncode == 0


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can run code as another user")
def test_another_user_grades_only_once_the_course_is_closed_to_others():
    command = [*without("landlock", "namespaces"), *GRADER, "grade", FOUR[3], "s.ipynb"]
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        course = make_course(Path(folder, "course"), FOUR[3:])
        write_files(course, {"s.ipynb": notebook(*right_cells())})
        course.chmod(0o711)
        refused = subprocess.run(command, cwd=course, capture_output=True, text=True)
        assert refused.returncode == 1 and f"chmod o-rwx {course}" in refused.stderr
        course.chmod(0o700)
        graded = subprocess.run(command, cwd=course, capture_output=True, text=True)
        assert graded.returncode == 0 and "mean 2 of 2" in graded.stdout, graded


def test_doctor_tries_each_promise_and_names_the_way(tmp_path):
    command = [*without("landlock"), *GRADER, "doctor"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert said.count("ok ") == 10
    assert re.search("confined with (namespaces|another user) and seccomp", said)
