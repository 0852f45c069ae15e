"""What runs on a student's laptop runs in the sandbox, under each way of confining."""

from contextlib import closing

import pytest
from support import without

from grader.limits import Limits
from grader.runtime.session import forked
from grader.runtime.session.launch import SandboxOptions, launcher
from grader.runtime.session.session import Session, SessionConfig

IMPORTS = "import multiprocessing as mp, os, pathlib, shutil, subprocess, sys, tempfile, time"
FILES = {"mine.py": b"def square(x): return x * x\ndef put(queue): queue.put(7)"}
ORDINARY = {
    "threads": "from multiprocessing.pool import ThreadPool\n"
    "with ThreadPool(2) as pool: assert pool.map(abs, [-1]) == [1]",
    "shell": "out = !echo a | tr a b\nassert out == ['b']",
    "shell in /tmp": "get_ipython().system('echo a > /tmp/by-shell'); open('/tmp/by-shell')",
    "timeout": "!timeout 0.05 sleep 0.3",
    "python": "out = !python -c 'import msgspec; print(1)'\nassert out == ['1'], out",
    "time-out": "try: subprocess.run(['sleep', '20'], timeout=0.05); raise AssertionError\n"
    "except subprocess.TimeoutExpired: pass",
    "temporary files": "with tempfile.NamedTemporaryFile() as f: shutil.copy2(f.name, 'copy')\n"
    "pathlib.Path('new').touch(); assert os.path.exists('new')",
    "/tmp": "assert not os.path.exists('/tmp/ordinary'); os.makedirs('/tmp/ordinary/a')\n"
    "open('/tmp/ordinary/a/f', 'w').write('x'); shutil.move('/tmp/ordinary/a/f', '/tmp/g.txt')\n"
    "assert pathlib.Path('/tmp/g.txt').read_text() == 'x'; shutil.rmtree('/tmp/ordinary')",
    "renaming": "os.makedirs('a/b'); open('f', 'w').close(); os.rename('f', 'a/b/f')\n"
    "pathlib.Path('a/b').rename('c'); assert os.listdir('c') == ['f'] and not os.listdir('a')",
    "sqlite": "import sqlite3; sqlite3.connect('/tmp/x.db').execute('create table t (x)')",
    "user": "import getpass, pwd\n"
    "assert pwd.getpwuid(os.getuid()).pw_name == getpass.getuser() == 'student'",
    "fork pool": "def double(x): return 2 * x\n"
    "with mp.Pool() as pool: assert pool.map(double, [1, 2]) == [2, 4]",
    "terminate": "p = mp.Process(target=time.sleep, args=[20]); p.start(); p.terminate()\n"
    "p.join(); assert p.exitcode == -15",
    "manager": "with mp.Manager() as m, mp.Pool(2) as pool:\n"
    "    seen = m.list(); pool.map(seen.append, [1, 2]); assert sorted(seen) == [1, 2]",
    "shared memory": "from multiprocessing.shared_memory import SharedMemory\n"
    "a = SharedMemory(create=True, size=1); a.buf[0] = 7\n"
    "b = SharedMemory(a.name); assert b.buf[0] == 7 and mp.Value('i', 3).value == 3",
    "spawn": "import mine\nwith mp.get_context('spawn').Pool(1) as pool:\n"
    "    assert pool.map(mine.square, [3]) == [9]",
    "fork server": "import mine; c = mp.get_context('forkserver'); queue = c.Queue()\n"
    "c.Process(target=mine.put, args=[queue]).start(); assert queue.get() == 7",
    "joblib": "from joblib import Parallel, delayed\n"
    "assert os.getpid() not in Parallel(n_jobs=2)(delayed(os.getpid)() for _ in range(9))",
    "thread pools": "import psutil, threadpoolctl\n"
    "def look(_): return threadpoolctl.threadpool_info(), psutil.Process().memory_info().rss\n"
    "with mp.Pool(1) as pool: assert pool.map(look, [0])[0][1] > 0",
    "tqdm": "from tqdm.auto import tqdm; assert sum(tqdm(range(4))) == 6",
}
# These take seconds, and depend on nothing that the ways differ in beyond what is above.
HEAVY = {
    "matplotlib": "import matplotlib.pyplot as plt; plt.title('$x^2$'); plt.savefig('/tmp/f.png')",
    "numba": "import numba\n@numba.njit(cache=True)\ndef f(x): return x + 1\nassert f(1) == 2",
    "scikit-learn": "from sklearn import datasets, model_selection, naive_bayes\n"
    "data = datasets.load_iris(return_X_y=True)\n"
    "assert model_selection.cross_val_score(naive_bayes.GaussianNB(), *data, n_jobs=2).min() > 0.9",
}


def assert_runs(starter, code, libraries=()):
    config = SessionConfig(Limits(cpu_seconds=20), frozenset(libraries), FILES)
    with Session(starter, config) as session:
        outcome = session.run(f"{IMPORTS}\n{code}", 1)
    assert outcome.finished and not outcome.refusals, outcome


@pytest.mark.parametrize("work", ORDINARY)
def test_ordinary_work_runs(confined, work):
    assert_runs(confined, ORDINARY[work])


def test_pytorch_saves_to_tmp_and_loads_batches_with_no_namespaces(monkeypatch):
    pytest.importorskip("torch")
    plain = forked.command
    monkeypatch.setattr(forked, "command", lambda *words: [*without("namespaces"), *plain(*words)])
    code = """
import torch
torch.save(torch.ones(4), "/tmp/ones.pt")
loader = torch.utils.data.DataLoader(torch.load("/tmp/ones.pt"), num_workers=2)
assert sum(loader) == 4 and loader.num_workers == 2
"""
    with closing(launcher(SandboxOptions())) as starter:
        assert_runs(starter, code, ["torch"])


@pytest.fixture(scope="module")
def default():
    starter = launcher(SandboxOptions())
    yield starter
    starter.close()


@pytest.mark.parametrize("work", HEAVY)
def test_large_libraries_run(default, work):
    pytest.importorskip(work.replace("scikit-learn", "sklearn"))
    assert_runs(default, HEAVY[work])
