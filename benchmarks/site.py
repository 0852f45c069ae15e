"""A class hands in to a real `grader serve` on loopback, twice, each time within a minute.

The first minute is timed. In the middle of the second, the server is killed and started again.
"""

import csv
import json
import random
import re
import statistics
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import requests

from benchmarks.classes import FOUR, REPOSITORY, answer_sets, copy_course, filled
from benchmarks.timing import Figures
from grader.courses.native.course import NativeCourse

GRADER = [sys.executable, "-m", "grader"]
STAFF_PAGES = ["", "/queue", "/mark?part=I.3.X11", "/report"]
LOOPERS = 3
# Past the course's limit, so it is as good as endless. It still ends by itself.
LOOP = "import time\nend = time.process_time() + 20\nwhile time.process_time() < end:\n    pass"
SETTINGS = 'roster = "roster.csv"\n[limits]\ncpu_seconds = 10\n'
PATIENCE = 600  # Seconds, after which a wait has failed.

Times = dict[str, list[float]]


class Server:
    def __init__(self, root: Path) -> None:
        self.root, self.port = root, "0"
        self.start()

    def start(self) -> None:
        command = [*GRADER, "serve", "--port", self.port]
        self.process = subprocess.Popen(command, cwd=self.root, stdout=subprocess.PIPE, text=True)
        with self.process.stdout as output:
            output.readline()
            self.link = output.readline().strip()
        self.url = self.link.partition("/in/")[0]
        self.port = self.url.rpartition(":")[2]


class Visitor:
    """Does what a browser does. While the site is down, it tries again."""

    def __init__(self, link: str) -> None:
        self.url = link.partition("/in/")[0]
        self.session = requests.Session()
        self.session.trust_env = False
        self.csrf = re.search(r'name="csrf" value="(\w+)"', self.session.post(link).text)[1]

    def ask(self, path: str, times: list[float], notebook: bytes = b"") -> requests.Response:
        form = {"data": {"csrf": self.csrf}, "files": {"files": ("I.3.ipynb", notebook)}}
        method, options = ("POST", form) if notebook else ("GET", {})
        started = time.monotonic()
        while time.monotonic() < started + PATIENCE:
            try:
                response = self.session.request(
                    method, self.url + path, allow_redirects=False, timeout=PATIENCE, **options
                )
            except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                time.sleep(0.5)
                continue
            response.raise_for_status()
            times.append(time.monotonic() - started)
            return response
        raise TimeoutError(path)

    def await_gone(self, path: str, sign: str, times: list[float]) -> None:
        """Asks as often as the receipt's script does."""
        wait, deadline = 0.1, time.monotonic() + PATIENCE
        while sign in self.ask(path, times).text:
            if time.monotonic() > deadline:
                raise TimeoutError(path)
            time.sleep(wait)
            wait = min(wait * 1.4, 5)


def minute(
    server: Server,
    staff: Visitor,
    work: list[tuple[Visitor, bytes]],
    seconds: float,
    kill: bool,
) -> tuple[Times, list[str]]:
    """Returns the times by kind, and each student's receipt."""
    times: Times = defaultdict(list)
    rng, start = random.Random(2), time.monotonic()
    arrivals = [start + rng.uniform(0, seconds) for _ in work]
    halfway = threading.Event()

    def hand_in(visitor: Visitor, notebook: bytes, arrival: float) -> str:
        time.sleep(max(0, arrival - time.monotonic()))
        visitor.ask("/a/I.3", times["pages"])
        sent = time.monotonic()
        receipt = visitor.ask("/a/I.3/submissions", times["receipts"], notebook).headers["Location"]
        if len(times["receipts"]) >= len(work) // 2:
            halfway.set()
        if b"end = time.process_time() + 20" not in notebook:
            visitor.await_gone(receipt, "data-pending", times["pages"])
            times["feedback"].append(time.monotonic() - sent)
        return receipt

    def review() -> None:
        while time.monotonic() < start + seconds:
            for page in STAFF_PAGES:
                staff.ask(f"/staff/I.3{page}", times["staff"])
                time.sleep(1)

    with ThreadPoolExecutor(len(work) + 1) as threads:
        reviewing = threads.submit(review)
        handing = [threads.submit(hand_in, *w, at) for w, at in zip(work, arrivals, strict=True)]
        if kill and halfway.wait(PATIENCE):
            server.process.kill()
            server.process.wait()
            killed = time.monotonic()
            times["before"] = times["receipts"].copy()
            server.start()
            times["down"].append(time.monotonic() - killed)
        receipts = [each.result() for each in handing]
        reviewing.result()
    staff.await_gone("/staff/I.3", "Being graded now", [])
    return times, receipts


def lost(work: list[tuple[Visitor, bytes]], receipts: list[str]) -> int:
    """Counts the receipts that do not lead to the very file that was sent."""
    pairs = zip(work, receipts, strict=True)
    return sum(v.session.get(f"{v.url}{at}/file").content != sent for (v, sent), at in pairs)


def misgraded(root: Path, staff: Visitor, notebooks: dict[str, bytes]) -> int:
    """Counts the site's scores that are missing, or differ from those of `grader grade`."""
    (folder := root / "notebooks").mkdir()
    for student, notebook in notebooks.items():
        (folder / f"{student}.ipynb").write_bytes(notebook)
    _run(root, "grade", "I.3", "notebooks", "--gradebook", "apart/book.sqlite")
    apart = json.loads((root / "apart" / "I.3.json").read_text())["submissions"]
    served = staff.ask("/staff/I.3/grades.json", []).json()["submissions"]
    scores = {entry["student"]: entry["score"] for entry in served}
    return sum(e["score"] is None or scores.get(e["student"]) != e["score"] for e in apart)


def measure(folder: Path, long: bool) -> Figures:
    """The short run has a sixth of the class, which arrives at the same rate."""
    students, seconds = (300, 60) if long else (50, 10)
    yield from _uploads(folder / "uploads", students, seconds)
    yield from _downloads(folder / "downloads", students, seconds)


def _uploads(root: Path, students: int, seconds: float) -> Figures:
    answers = dict(answer_sets(copy_course(root, FOUR), students))
    with _served(root, answers) as (server, visitors):
        staff = Visitor(server.link)
        staff.await_gone("/a/I.3/handout", "Preparing the notebook", [])
        handout = staff.ask("/a/I.3/handout", []).content
        loopers = list(answers)[:LOOPERS]
        first = {s: filled(handout, a, LOOP * (s in loopers)) for s, a in answers.items()}
        # Each now has a neighbour's answers, so that a stale grade would show.
        rotated = zip(answers, [*list(answers)[1:], loopers[0]], strict=True)
        second = {student: filled(handout, answers[other]) for student, other in rotated}
        works = [[(visitors[s], each[s]) for s in answers] for each in (first, second)]
        times, receipts = minute(server, staff, works[0], seconds, kill=False)
        after, later_receipts = minute(server, staff, works[1], seconds, kill=True)
        yield from {
            "Class": (
                f"{students} students in {seconds:g} s, {len(handout) // 1000} kB each, "
                f"{LOOPERS} with an endless loop"
            ),
            "Upload until its receipt": _spread(times["receipts"]),
            "Upload until its practice feedback": _spread(times["feedback"]),
            "Students' pages": _spread(times["pages"]),
            "Staff's pages": _spread(times["staff"]),
            "Lost": f"{lost(works[0], receipts)} of {students}",
            f"Lost, with a kill after {len(after['before'])} receipts": (
                f"{lost(works[1], later_receipts)} of {students}"
            ),
            "Down after the kill": f"{after['down'][0]:.1f} s",
            "Scores unlike those of `grader grade`, after the kill": (
                f"{misgraded(root, staff, second)} of {students}"
            ),
        }.items()


def _downloads(root: Path, students: int, seconds: float) -> Figures:
    """Each student gets a handout of chapter I.3 with numbers of their own."""
    copy_course(root, NativeCourse(REPOSITORY).select("I.3"))
    with _served(root, [f"s{n}" for n in range(students)]) as (server, visitors):
        Visitor(server.link).await_gone("/a/I.3/handout", "Preparing the notebook", [])

        def download(visitor: Visitor, delay: float) -> float:
            time.sleep(delay)
            started = time.monotonic()
            while visitor.ask("/a/I.3/handout", []).status_code == 202:
                time.sleep(1)  # As the page tells the browser to.
            return time.monotonic() - started

        rng = random.Random(3)
        with ThreadPoolExecutor(students) as threads:
            delays = [rng.uniform(0, seconds) for _ in visitors]
            waits = list(threads.map(download, visitors.values(), delays))
    yield f"{students} students download a personal handout within {seconds:g} s", _spread(waits)


@contextmanager
def _served(root: Path, students: Iterable[str]) -> Iterator[tuple[Server, dict[str, Visitor]]]:
    with (root / "problems" / "course.toml").open("a") as settings:
        settings.write(SETTINGS)
    (root / "roster.csv").write_text("\n".join(["id", *students]))
    server = Server(root)
    try:
        _run(root, "links", "--output", "links.csv")
        with (root / "links.csv").open() as links:
            yield server, {row["id"]: Visitor(row["link"]) for row in csv.DictReader(links)}
    finally:
        server.process.terminate()
        server.process.wait()


def _run(root: Path, *arguments: str) -> None:
    subprocess.run([*GRADER, *arguments], cwd=root, check=True, stdout=subprocess.DEVNULL)


def _spread(seconds: list[float]) -> str:
    middle = statistics.median(seconds)
    high = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    figures = {"median": middle, "95th percentile": high, "slowest": max(seconds)}
    return ", ".join(f"{label} {1000 * figure:.0f} ms" for label, figure in figures.items())
