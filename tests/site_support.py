"""A small course, and the real `grader serve` running on it."""

import csv
import html
import re
import sqlite3
import subprocess
from contextlib import closing

import psutil
import requests
from support import GRADER, eventually, grader, notebook, write_files

PROBLEMS = {
    "prelude.py": "import numpy as np\n",
    "hw.1/prompt.md": "Write `double(x)`, which returns $2x$.\n",
    "hw.1/stub.py": "def double(x):\n    raise NotImplementedError\n",
    "hw.1/solution.py": "def double(x):\n    return x + x  # the-reference-source\n",
    "hw.1/wrong/squares.py": '"""Doubling is not squaring."""\n\n\ndef double(x):\n return x * x\n',
    "hw.1/checks.py": '''
from grader import Problem

problem = Problem("Doubling", strand="practice", points=2)


@problem.cases("double", count=5)
def whole_numbers(rng, size):
    """Doubles whole numbers."""
    return [int(rng.integers(10**8, 10**9))]
''',
    "hw.2/prompt.md": "Set `half` to half of `amount`, and say `why` halving undoes doubling.\n",
    "hw.2/stub.py": 'half = ...\nwhy = ""\n',
    "hw.2/solution.py": 'half = amount / 2\nwhy = "the-reference-words"\n',
    "hw.2/checks.py": """
from grader import Problem

problem = Problem("Halving", strand="theory", points=4)


@problem.variant
def numbers(rng):
    return {"amount": 2 * int(rng.integers(10**6, 10**7))}


problem.number("half")
problem.written("why", {"Names the inverse": 2, "Gives an example": 1})
""",
}
RIGHT, SQUARES = "def double(x):\n    return 2 * x", "def double(x):\n    return x**2"
STUDENTS = ["ann", "bob", "cat", "dan", "eve", "fay", "gus", "hal", "ida", "jon", "kim", "lee"]


def small_course(root, rules="", limits=""):
    settings = (
        f'title = "Arithmetic"\nseed = "a seed"\nroster = "roster.csv"\n[limits]\n{limits}\n'
        f'[assignments.hw]\ntitle = "Homework"\n{rules}\n'
    )
    write_files(root / "problems", PROBLEMS | {"course.toml": settings})
    rows = "".join(f"{id_},{id_.title()} Example,{id_}@example.org\n" for id_ in STUDENTS)
    return write_files(root, {"roster.csv": f"id,name,email\n{rows}"})


def work(double=RIGHT, why="", *more):
    """A notebook that leaves `half` unanswered."""
    return notebook(double, f"why = {why!r}", *more)


class RunningSite:
    def __init__(self, root, *arguments):
        self.root, self._arguments, self._links = root, arguments, {}
        self._log = root / "serve.log"
        self.port = 0
        self.start()

    def start(self):
        command = [*GRADER, "serve", "--port", str(self.port), "--jobs", "1", *self._arguments]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                command, cwd=self.root, stdout=subprocess.PIPE, stderr=log, text=True
            )
        with self.process.stdout as output:
            assert output.readline().startswith("Serving at"), self._log.read_text()
            self.owner_link = output.readline().strip()
        (self.listening,) = [
            each.laddr
            for each in psutil.Process(self.process.pid).net_connections()
            if each.status == "LISTEN"
        ]
        self.port = self.listening.port
        self.url = f"http://127.0.0.1:{self.port}"

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.terminate()
        assert self.process.wait(60) == 0
        assert "Exception on" not in self._log.read_text(), self._log.read_text()

    def link(self, who):
        """That of a student, of "tess" the assistant, of "mark" the marker, or of "instructor"."""
        if who == "instructor":
            return self.owner_link
        if who not in self._links:
            named = {"tess": ["--assistant", who], "mark": ["--marker", who]}.get(who, [])
            grader(self.root, "links", *named, "--output", "links.csv")
            with (self.root / "links.csv").open() as file:
                self._links |= {row["id"]: row["link"] for row in csv.DictReader(file)}
        return self._links[who]

    def visitor(self, who=None):
        return Visitor(self, who and self.link(who))

    def query(self, sql):
        with closing(sqlite3.connect(self.root / "grades" / "gradebook.sqlite")) as book:
            return book.execute(sql).fetchall()

    def settle(self):
        eventually(lambda: not self.query("SELECT 1 FROM backlog"))


class Visitor:
    def __init__(self, site, link=None):
        self.url, self.csrf = site.url, ""
        self.session = requests.Session()
        self.session.trust_env = False
        if link:
            self.csrf = values(self.session.post(link).text, "csrf")[0]

    def get(self, path, **options):
        return self.session.get(self.url + path, **options)

    def post(self, path, files=None, headers=None, **fields):
        sent = [("files", each) for each in files.items()] if files else None
        form = {"csrf": self.csrf, **fields}
        return self.session.post(self.url + path, form, files=sent, headers=headers)

    def hand_in(self, content, filename="hw.ipynb", assignment="hw"):
        """Returns the path of the receipt."""
        response = self.post(f"/a/{assignment}/submissions", {filename: content})
        assert response.ok, words(response)
        return response.url.removeprefix(self.url)

    def practice(self, receipt):
        eventually(lambda: "data-pending" not in self.get(receipt).text)
        return words(self.get(receipt))

    def download(self, path):
        eventually(lambda: self.get(path).status_code != 202)
        return self.get(path)

    def scores(self, assignment="hw"):
        entries = self.get(f"/staff/{assignment}/grades.json").json()["submissions"]
        return {entry["student"]: entry["score"] for entry in entries}


def values(page, name):
    """Those of the page's inputs that have this name."""
    return [html.unescape(each) for each in re.findall(f'name="{name}" value="([^"]*)"', page)]


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", response.text)).split())


def number(receipt):
    return int(receipt.rpartition("/")[2])
