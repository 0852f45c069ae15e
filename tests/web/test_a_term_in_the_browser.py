"""Slips of students and staff, in Chromium. The tests share one site, each with its assignment."""

import datetime as dt
import functools
import json

import pytest
from browser_support import PHONE, choose, download, fits, press, signing_in
from classroom import rows_of
from lms.handins import zipped
from playwright.sync_api import expect
from site_support import PROBLEMS, RIGHT, SQUARES, RunningSite, number, words, work
from support import eventually, notebook, write_files

SETTINGS = """\
title = "Arithmetic"
seed = "a seed"
timezone = "UTC"
[term]
weights = { weighted = 2 }
[assignments.slips]
problems = ["hw"]
attempt = "first"
[assignments.late]
problems = ["hw.1"]
due = 2998-01-01
late_penalty_per_day = 0.1
late_penalty_most = 0.5
[assignments.weighted]
problems = ["hw"]
due = 2020-01-01
late_penalty_per_day = 0.25
late_penalty_most = 0.25
weights = { "hw.1" = 3 }
[assignments.essay]
problems = ["hw"]
[assignments.held]
problems = ["hw.1"]
[assignments.team]
problems = ["hw.1"]
groups = true
[assignments.moodle]
problems = ["hw.1"]
"""
ROSTER = """\
id,name,group
ann,Ann Ash,Red
bob,Bob Birch,Red
cy,Cy Cedar,Blue
jo1,Jo Lee,Blue
jo2,Jo Lee,Blue
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = write_files(tmp_path_factory.mktemp("course"), {"roster.csv": ROSTER})
    write_files(root / "problems", PROBLEMS | {"course.toml": SETTINGS})
    with RunningSite(root, "--roster", "roster.csv") as running:
        yield running


@pytest.fixture(scope="module")
def visit(browser, site):
    """Each person keeps one browser. A student's is a phone."""
    with signing_in(browser, site) as open_link:

        @functools.cache
        def tab_of(who):
            return open_link(site.link(who), **({} if who in ("instructor", "mark") else PHONE))

        def go(who, path):
            tab_of(who).goto(site.url + path)
            return tab_of(who)

        yield go


def hand_in(page, content, name="hw.ipynb", *more):
    choose(page.locator(".drop input"), name, content, *more)
    press(page, "Hand in")


def test_the_wrong_file_costs_nothing_and_a_receipt_lists_every_file(visit):
    page = visit("ann", "/a/slips")
    blank = download(page, "Download")
    page = visit("ann", "/a/slips")
    for name, content, reason in [
        ("hw.ipynb", blank, "no answers in it"),
        ("week9.ipynb", notebook("other = 1"), "the wrong file"),
        ("all.zip", zipped({"helper.py": "def helper(): pass"}), "the wrong file"),
    ]:
        hand_in(page, content, name)
        expect(page.get_by_role("alert")).to_contain_text(reason)
    expect(page.get_by_text("Attempts left: 50 of 50")).to_be_visible()

    packed = zipped({"work/hw.ipynb": work(), "work/mine.py": "", "above.txt": "1"})
    hand_in(page, packed, "all.zip", ("data.csv", b"x\n1\n"))
    expect(page.locator("#kept")).to_contain_text("mine.py")
    for name in ("data.csv", "above.txt"):
        expect(page.locator("#kept, #left-out").filter(has_text=name)).to_have_count(1)
    assert fits(page)


def test_late_work_replaces_work_on_time_only_once_it_is_confirmed(site, visit):
    page = visit("ann", "/a/late")
    hand_in(page, work())
    on_time = page.url
    page = visit("ann", "/a/late")
    just_now = dt.datetime.now(dt.UTC).isoformat()
    write_files(site.root, {"problems/course.toml": SETTINGS.replace("2998-01-01", just_now)})
    ann = site.visitor("ann")
    eventually(lambda: "due date has passed" in ann.get("/a/late").text)

    hand_in(page, work(SQUARES))  # From the page that was opened in time.
    expect(page.get_by_role("alert")).to_contain_text("costs 10% of its score (at most 50%")
    consent = page.get_by_label("Replace the work")
    expect(consent).not_to_be_checked()
    assert site.url + ann.hand_in(work(), "renamed.ipynb", "late") == on_time

    consent.check()
    hand_in(page, work(SQUARES))
    expect(page.get_by_role("heading", level=1)).to_have_text("Handed in late")
    site.settle()
    page.reload()
    expect(page.locator("#practice")).to_contain_text("worse than the attempt that it replaces")

    staff = visit("instructor", f"/staff/late/submissions/{number(page.url)}")
    press(staff, "Count this one")
    site.settle()
    assert site.visitor("instructor").scores("late") == {"ann": 2}
    press(staff, "Remove", staff.locator("#attempts li", has_text="Counts, as chosen"))
    assert site.visitor("instructor").scores("late") == {"ann": 0}
    press(staff, "Restore")
    expect(staff.locator(".log")).to_contain_text("instructor removed attempt")


def test_a_released_grade_adds_up_and_a_reply_is_announced(site, visit):
    hand_in(visit("bob", "/a/weighted"), work(RIGHT, "It is $\\frac{1}{2}$ of x*y*z."))
    site.settle()
    staff = visit("instructor", "/staff/weighted/manage")
    press(staff, "Release the grades")
    assert "unmarked answers, which count as 0 until they are marked: 1" in staff.questions[-1]

    page = visit("bob", "/a/weighted")
    points = page.locator(".listing").first.locator("td.number")
    expect(points).to_have_text(["6 / 6", "0 / 4", "−1.5", "4.5 / 10"])
    expect(page.locator("blockquote mfrac")).to_have_count(1)
    expect(page.locator("blockquote")).to_contain_text("x*y*z")
    for text in ("Due Wed 1 Jan 2020", "Download the notebook", "Ask for another look"):
        expect(page.get_by_text(text).first).to_be_in_viewport()
    page.get_by_text("Ask for another look at").click()
    page.get_by_role("combobox").select_option("hw.2")
    page.get_by_label("What should be looked at?").fill("Please look.")
    press(page, "Send the request")
    assert fits(page)

    staff = visit("instructor", "/staff/weighted/queue")
    staff.locator("#requests").get_by_role("link", name="Look").click()
    staff.get_by_label("Reply").fill("Typed first.")
    problem = staff.locator(".reviewed", has_text="Halving")
    problem.get_by_text("Override or comment").click()
    problem.get_by_label("Score").fill("4")
    problem.get_by_label("Reason").fill("All there.")
    press(staff, "Save", problem)
    expect(staff.get_by_label("Reply")).to_have_value("Typed first.")
    press(staff, "Send the reply")

    page = visit("bob", "/")
    expect(page.locator("#term")).to_have_text("15 / 20")
    page.get_by_role("link", name="New reply").click()
    expect(page.get_by_text("Your request about hw.2 has a reply.")).to_be_in_viewport()
    expect(visit("bob", "/").get_by_text("New reply")).to_have_count(0)
    expect(visit("cy", "/").locator("#term")).to_have_text("0 / 20")

    staff = visit("instructor", "/term")
    expect(staff.locator("tr", has_text="Bob Birch")).to_contain_text("7.5")
    staff.get_by_role("link", name="Export").click()
    assert b"bob,Bob Birch" in download(staff, "CSV")
    table = site.root / "grades/weighted.csv"
    eventually(lambda: table.exists() and rows_of(table)["bob"]["score"] == "7.5")


def test_markers_at_once_get_different_answers_and_the_rubric(site, visit):
    for who in ("jo1", "jo2"):
        site.visitor(who).hand_in(work(RIGHT, f"The words of {who}."), assignment="essay")
    site.settle()
    markers = [visit(who, "/staff/essay") for who in ("instructor", "mark")]
    expect(markers[0].locator("tbody th", has_text="Jo Lee")).to_have_text(
        ["Jo Lee jo1", "Jo Lee jo2"]
    )
    for page, who in zip(markers, ("jo1", "jo2"), strict=True):
        page.get_by_role("link", name="hw.2").click()
        expect(page.locator(".answer")).to_contain_text(f"The words of {who}.")
        page.get_by_label("Names the inverse").check()
    for page in markers:
        press(page, "Save and go on Enter")
    assert site.visitor("instructor").scores("essay") == {"jo1": 4, "jo2": 4}

    page = markers[0]
    page.get_by_role("link", name="The whole problem").click()
    page.get_by_label("Score, of 4").fill("1.5")
    press(page, "Save and go on Enter")
    expect(page.get_by_role("alert")).to_contain_text("Give a reason")

    for score, reason, stars in (("1", "Why not.", 1), ("", "", 0)):
        page = visit("instructor", "/staff/essay/mark?part=hw.1")
        page.get_by_label("Score, of 2").fill(score)
        page.get_by_label("Comment").fill(reason)
        press(page, "Save and go on Enter")
        cells = visit("instructor", "/staff/essay").locator("tr", has_text="jo1").locator("td")
        assert cells.nth(1).inner_text().count("*") == stars


def test_a_held_problem_waits_in_the_queue_with_its_reason(site, visit):
    needy = notebook("import a_library_of_mine\ndouble = a_library_of_mine.double")
    site.visitor("cy").hand_in(needy, assignment="held")
    site.settle()
    staff = visit("instructor", "/staff/held/manage")
    choose(staff.get_by_label("Or fill in"), "lms.csv", b"id,name,held\ncy,Cy Cedar,7\n")
    press(staff, "Fill in")
    expect(staff.locator("main")).to_contain_text("are marked: Cy Cedar")
    assert download(staff, "Download").endswith(b"Cy Cedar,7\n")
    site.visitor("instructor").post("/staff/held/released", released="yes")
    expect(visit("cy", "/a/held").locator(".problem")).to_contain_text("will look at this problem")

    page = visit("mark", "/staff/held/queue")
    expect(page.locator("#held")).to_contain_text("a_library_of_mine")
    page.get_by_role("link", name="Decide").click()
    page.get_by_role("button", name="Accept").click()
    press(page, "Save and go on Enter")
    expect(visit("mark", "/staff/held/queue").locator("#held")).to_have_count(0)
    expect(visit("cy", "/a/held").locator(".problem")).not_to_contain_text("will look at")
    site.visitor("instructor").post("/staff/held/released", released="no")


def test_a_group_hands_in_once_and_a_member_can_be_marked_apart(site, visit):
    at = number(site.visitor("ann").hand_in(work(), assignment="team"))
    site.settle()
    page = visit("bob", "/a/team")
    expect(page.locator("main")).to_contain_text("your whole group: Ann Ash, Bob Birch")
    expect(page.locator("tbody")).to_contain_text("by Ann Ash")
    staff = visit("instructor", f"/staff/team/submissions/{at}")
    for whose, score in (("Bob Birch", "0.5"), ("The whole group", "1.5")):
        staff.get_by_role("link", name=whose).click()
        staff.get_by_text("Override or comment").click()
        staff.get_by_label("Score").fill(score)
        staff.get_by_label("Reason").fill("As agreed.")
        press(staff, "Save")
    assert site.visitor("instructor").scores("team") == {"ann": 1.5, "bob": 0.5}


def test_a_name_that_fits_two_students_is_settled_by_staff(site, visit):
    staff = visit("instructor", "/staff/moodle/manage")
    packed = zipped({"Jo Lee_11_assignsubmission_file/hw.ipynb": work()})
    choose(staff.get_by_label("Files", exact=True), "download.zip", packed)
    press(staff, "Upload and grade")
    expect(staff.get_by_role("status").first).to_contain_text("Moodle")
    site.settle()
    staff = visit("instructor", "/staff/moodle/queue")
    expect(staff.locator("#unsettled")).to_contain_text("Jo Lee (jo1) or Jo Lee (jo2)")
    staff.locator("#unsettled").get_by_role("link").click()
    staff.get_by_role("combobox").select_option("jo2")
    press(staff, "Give it to this student")
    expect(staff.locator("#unsettled")).to_have_count(0)
    assert "Counts" in words(site.visitor("jo2").get("/a/moodle"))
    assert "Counts" not in words(site.visitor("jo1").get("/a/moodle"))
    staff.go_back()
    press(staff, "Remove")
    expect(staff.locator("main")).to_contain_text("This attempt is removed")
    assert site.visitor("instructor").scores("moodle") == {}


def test_no_link_ends_without_a_warning_and_a_line_in_the_log(site, visit):
    site.link("ann")
    page = visit("instructor", "/people")
    page.get_by_label("Name").fill("Sam")
    press(page, "Make their link")
    link = page.locator("pre").inner_text()
    page.reload()
    expect(page.locator("pre")).to_have_text(link)
    page = visit("instructor", "/people")
    page.get_by_label("Name").fill("sam")
    press(page, "Make their link")
    expect(page.get_by_role("alert")).to_contain_text("Sam already has a link")
    assert site.visitor().session.get(link).ok

    choose(page.get_by_label("A class list"), "other.csv", b"id,name\nzed,Zed Yew\n")
    press(page, "Replace the roster")
    expect(page.get_by_role("alert")).to_contain_text("5 students off the roster, and end 5 links")
    assert site.visitor("ann").get("/").ok
    choose(page.get_by_label("A class list"), "more.csv", f"{ROSTER}zed,Zed Yew,\n".encode())
    press(page, "Replace the roster")
    choose(page.get_by_label("A class list"), "same.csv", ROSTER.encode())
    press(page, "Replace the roster")
    page.get_by_label("Take 1 student off").check()
    choose(page.get_by_label("A class list"), "same.csv", ROSTER.encode())
    press(page, "Replace the roster")
    expect(page.locator(".log")).to_contain_text("instructor took Zed Yew (zed) off the roster")
    expect(page.locator(".log")).to_contain_text("instructor made the link of this marker (Sam)")


def test_what_a_notebook_holds_stays_inert(site, visit):
    markup = (
        "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
        f"<form action='{site.url}/out'><button>Go</button></form> [a](javascript:window.ran=1)"
    )
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="9" onload="top.ran = 1"/>'
    saved = json.loads(notebook(("markdown", f"**Bold** {markup}"), f"why = {markup!r}"))
    bundles = [{"text/html": markup}, {"image/svg+xml": picture}, {"image/png": '"><script>'}]
    saved["cells"][1]["outputs"] = [{"data": each} for each in bundles] + [{"text": markup}]
    at = number(site.visitor("cy").hand_in(json.dumps(saved), "<img src=x>.ipynb", "slips"))
    site.settle()
    for path in (
        f"/staff/slips/submissions/{at}",
        "/staff/slips/mark?part=hw.2&check=why",
        f"/a/slips/submissions/{at}/notebook",
    ):
        page = visit("instructor", path)
        expect(page.locator("main")).to_contain_text("<script>window.ran = 1</script>")
        assert page.evaluate("window.ran") is None
        live = "script, [onerror], [onload], [href^=javascript], [src=x], form[action$=out]"
        expect(page.locator("main").locator(live)).to_have_count(0)
    expect(page.locator(".cell strong")).to_have_text("Bold")
    assert page.locator("img[src^=data]").evaluate("image => image.naturalWidth") == 9


def test_a_student_needs_no_script(site, browser):
    with signing_in(browser, site) as open_link:
        page = open_link(site.link("bob"), java_script_enabled=False)
        page.get_by_role("link", name="slips").click()
        hand_in(page, work(SQUARES))
        expect(page.locator("#practice")).to_contain_text("Doubling is not squaring.")
