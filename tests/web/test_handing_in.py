"""What is taken, what is refused, what stays secret, and what survives a restart."""

import hashlib
import http.client
import io
import json
import re
import zipfile

import pytest
from site_support import RIGHT, SQUARES, RunningSite, number, small_course, values, words, work
from support import eventually, grader, notebook, write_files

SUBMIT = "/a/hw/submissions"
TELLS_ITS_INPUT = "def double(x):\n    raise ValueError(f'saw:{x}')"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = small_course(tmp_path_factory.mktemp("course"), "max_attempts = 3", "file_mb = 2")
    with RunningSite(root) as running:
        yield running


def zipped(**files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name.replace("_", "."), content)
    return packed.getvalue()


def count(site, who):
    return len(site.query(f"SELECT 1 FROM submissions WHERE student = '{who}'"))


def test_a_receipt_names_the_file_and_a_repeat_costs_no_attempt(site):
    ann = site.visitor("ann")
    receipt = ann.hand_in(content := work(), "work/Übung 1.ipynb")
    assert hashlib.sha256(content).hexdigest()[:12] in ann.practice(receipt)
    assert ann.get(f"{receipt}/file").content == content
    assert ann.hand_in(content, "Übung 1.ipynb") == receipt
    assert "Attempts left: 2 of 3" in words(ann.get("/a/hw"))
    ann.hand_in(work(why="2"))
    last = ann.hand_in(work(why="3"))
    assert ann.hand_in(work(why="3")) == last
    refused = ann.post(SUBMIT, {"hw.ipynb": work(why="4")})
    assert refused.status_code == 403 and "used all 3" in refused.text
    assert count(site, "ann") == 3
    assert "This one does not count" in words(ann.get(receipt))


def test_a_zip_a_script_and_a_module_beside_the_notebook(site):
    bob = site.visitor("bob")
    importing = work("from mine import double")
    for files in (
        {"all.zip": zipped(hw_ipynb=importing, mine_py=RIGHT)},
        {"hw.ipynb": importing, "../../mine.py": RIGHT + " + 0"},
        {"hw.py": RIGHT},
    ):
        receipt = bob.post(SUBMIT, files).url.removeprefix(site.url)
        assert "Doubling Right 2 / 2" in bob.practice(receipt), files.keys()


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({}, "Choose a file"),
        ({"hw.pdf": b"%PDF-1.7"}, "Choose your notebook"),
        ({"hw.ipynb": b""}, "hw.ipynb is empty"),
        ({"hw.ipynb": work()[:-20]}, "hw.ipynb is damaged or cut short"),
        ({"a.ipynb": work(), "b.ipynb": work(SQUARES)}, "Choose one of a.ipynb, b.ipynb"),
        ({"hw.ipynb": notebook("other = 1")}, "seems to be the wrong file"),
        ({"hw.zip": b"PK nonsense"}, "hw.zip"),
        ({"hw.zip": zipped(hw_ipynb=" " * 9_000_000)}, "hw.zip is too large"),
        ({"hw.ipynb": work() + b" " * 2_200_000}, "hw.ipynb is too large"),
        ({"x" * 300 + ".ipynb": work()}, "a plain name"),
    ],
)
def test_a_refusal_gives_the_cause_and_costs_no_attempt(site, files, reason):
    response = site.visitor("cat").post(SUBMIT, files)
    assert response.status_code == 422 and reason in words(response)
    assert count(site, "cat") == 0


@pytest.mark.parametrize(("who", "reason"), [("dan", "the limit is 2 MB"), (None, "Sign in")])
def test_too_large_is_refused_before_its_body_is_sent(site, who, reason):
    cookies = "; ".join(f"{c.name}={c.value}" for c in site.visitor(who).session.cookies)
    connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=15)
    connection.request("POST", SUBMIT, headers={"Content-Length": "4000000", "Cookie": cookies})
    response = connection.getresponse()
    assert response.status == 413 and reason in response.read().decode()
    connection.close()


def test_too_frequent_is_refused_for_that_student_alone(site):
    eve = site.visitor("eve")
    statuses = [eve.post(SUBMIT, {"hw.ipynb": b""}).status_code for _ in range(10)]
    assert statuses == [422] * 10
    refused = eve.post(SUBMIT, {"hw.ipynb": work()})
    assert refused.status_code == 429 and 0 < int(refused.headers["Retry-After"]) <= 60
    assert "Try again in" in refused.text and count(site, "eve") == 0
    site.visitor("fay").hand_in(work())


def test_a_group_is_marked_whole_or_not_at_all(site):
    for who in ("hal", "ida"):
        site.visitor(who).hand_in(work(why="Alike."))
    site.settle()
    tess, sheet = site.visitor("tess"), "/staff/hw/mark?part=hw.2&check=why"
    tickets = values(tess.get(sheet).text, "ticket")
    assert len(tickets) == 2
    for score in ("3.5", "-1", "nan", "many", ""):
        assert tess.post(sheet, ticket=tickets, score=score).status_code == 422

    site.visitor("ida").hand_in(work(why="Changed."))
    site.settle()
    assert "A newer answer has come in" in tess.post(sheet, ticket=tickets, score=3).text
    assert not site.query("SELECT 1 FROM marks")
    tess.post(sheet, ticket=tickets[0], met=["Gives an example"])
    assert tess.scores()["hal"] == 3

    def to_mark():
        return int(re.search(r"Mark (\d+)", words(tess.get("/staff/hw/queue")))[1])

    before = to_mark()
    site.visitor("hal").hand_in(work(why="Changed after it was marked."))
    site.settle()
    assert to_mark() == before + 1


def test_graded_cases_stay_secret_and_extensions_hold_back_the_release(tmp_path):
    rules = "due = 2020-01-01\nlate_penalty_per_day = 0.1\nlate_penalty_most = 0.5"
    with RunningSite(small_course(tmp_path, rules)) as site:
        ann, bob, tess = map(site.visitor, ("ann", "bob", "tess"))
        assert "this will be late" in words(ann.get("/a/hw"))
        receipt = ann.hand_in(work(TELLS_ITS_INPUT, "Because."))
        bob.hand_in(work())
        site.settle()
        (graded,) = set(re.findall(r"saw:(\d+)", tess.get("/staff/hw/submissions/1").text))
        seen = "".join(ann.download(path).text for path in ("/", "/a/hw", "/a/hw/handout", receipt))
        assert re.search(r"saw:\d", seen)  # A practice case.
        assert not re.search(f"{graded}|the-reference|Names the inverse", seen)
        assert ann.post("/a/hw/requests", part="hw.1", reason="Early").status_code == 403

        assert tess.scores()["bob"] == 1
        for until in ("2019-01-01", "9999-12-31T23:59", "soon"):
            assert tess.post("/staff/hw/extensions", student="bob", until=until).status_code == 422
        tess.post("/staff/hw/extensions", student="bob", until="2900-01-01T12:00")
        assert tess.scores()["bob"] == 2
        tess.post("/staff/hw/released", released="yes")
        page = words(ann.get("/a/hw"))
        assert "raised ValueError" in page and "saw:{x}" in page
        assert not re.search(r"saw:\d|the-reference|Names the inverse", page)
        assert ann.post(SUBMIT, {"hw.ipynb": work()}).status_code == 403
        assert "Feedback for" not in words(bob.get("/a/hw"))
        bob.hand_in(work(why="More time."))
        site.settle()

        tess.post("/staff/hw/extensions/cancel", student="bob")
        assert f"saw:{graded}" in ann.get("/a/hw").text
        assert ann.post("/a/hw/requests", part="hw.1", reason="Please").ok
        assert "still waiting" in ann.post("/a/hw/requests", part="hw.1", reason="Again").text
        assert tess.post("/staff/hw/submissions/1/reply", request=1, reply="No.").ok
        late = tess.post("/staff/hw/submissions/1/reply", request=1, reply="Yes.")
        assert late.status_code == 409 and "Not sent: Yes." in late.text

        flags = values(tess.get("/staff/hw/queue").text, "flag")
        assert len(flags) == 2 and "late by" in tess.get("/staff/hw/queue").text
        assert len(values(tess.post("/staff/hw/flags", number=1, flag=flags[0]).text, "flag")) == 1
        tess.post("/staff/hw/shown", shown="no")
        for path in ("/a/hw", "/a/hw/handout", receipt, f"{receipt}/file"):
            assert ann.get(path).status_code == 404


def test_a_loop_holds_nobody_up_and_a_kill_loses_nothing(tmp_path):
    loop = "import time\nend = time.time() + 60\nwhile time.time() < end: pass"  # Bounded.
    with RunningSite(small_course(tmp_path, limits="cpu_seconds = 100")) as site:
        ann, bob, cat, tess = map(site.visitor, ("ann", "bob", "cat", "tess"))
        stuck = [ann.hand_in(work(RIGHT, str(attempt), loop)) for attempt in range(3)]
        assert "Doubling Right" in bob.practice(bob.hand_in(work()))
        assert all("data-pending" in ann.get(receipt).text for receipt in stuck)

        # With the course unreadable, nothing is graded before the kill.
        settings = site.root / "problems" / "course.toml"
        sound = settings.read_text()
        settings.write_text("= broken")
        eventually(lambda: "grading is paused" in tess.get("/").text)
        receipt = cat.hand_in(work(SQUARES))
        site.visitor("dan").hand_in(work(f"import time\ntime.sleep(1)\n{RIGHT}"))  # Only slow.
        site.kill()
        assert not site.query(f"SELECT 1 FROM runs WHERE submission = {number(receipt)}")
        settings.write_text(sound.replace("cpu_seconds = 100", "cpu_seconds = 0.2"))
        site.start()
        assert "Doubling is not squaring" in cat.practice(receipt)
        site.settle()
        assert tess.scores() == {"ann": 2, "bob": 2, "cat": 0, "dan": 2}


def test_the_site_follows_the_course_and_grades_again_when_asked(tmp_path):
    with RunningSite(small_course(tmp_path)) as site:
        ann, bob, tess = map(site.visitor, ("ann", "bob", "tess"))
        own = [json.loads(each.download("/a/hw/handout").content) for each in (ann, bob)]
        assert len({re.search(r"amount = (\d+)", str(each))[1] for each in own}) == 2
        ann.hand_in(work(SQUARES))
        site.settle()
        assert tess.scores() == {"ann": 0}

        roster, problems = tmp_path / "roster.csv", tmp_path / "problems"
        roster.write_text(re.sub("bob.*\n", "", roster.read_text()))
        with (problems / "course.toml").open("a") as settings:
            settings.write('[assignments.exam]\nproblems = ["hw.1"]\n')
        (problems / "hw.1" / "solution.py").write_text(SQUARES)
        eventually(lambda: "Grade them again" in tess.get("/staff/hw/queue").text)
        assert tess.scores() == {"ann": 0}
        lms = write_files(tmp_path, {"lms.csv": "id,hw\nann,\n"}) / "lms.csv"
        told = grader(tmp_path, "export", "hw", "--into", lms, "-o", "out.csv").stdout
        page = words(tess.post("/staff/hw/fill", {"lms.csv": lms.read_bytes()}))
        outdated = "rest on other checks or limits than the course now has: 1."
        assert outdated in told and outdated in page
        tess.post("/staff/hw/regrade")
        site.settle()
        assert tess.scores() == {"ann": 2}
        assert bob.get("/").status_code == 401
        assert tess.get("/staff/exam").ok and ann.get("/a/exam").status_code == 404

        (problems / "hw.1" / "solution.py").write_text("raise ValueError('the-reference')")
        eventually(lambda: "Grade them again" in tess.get("/staff/hw/queue").text)
        assert "the-reference" in tess.download("/a/hw/handout").text
        for text in (ann.download("/a/hw/handout").text, ann.practice(ann.hand_in(work()))):
            assert re.search("cannot be made|fault is not yours", text)
            assert "the-reference" not in text
        site.settle()
        assert tess.scores() == {"ann": None}
        assert "a fault of the grader" in tess.get("/staff/hw/queue").text
