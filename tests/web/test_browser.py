"""A student's whole path and a marker's whole path, in Chromium."""

import csv
import io
import json
import re
import zipfile

import pytest
from browser_support import PHONE, choose, download, fits, signing_in
from playwright.sync_api import expect
from site_support import RIGHT, SQUARES, RunningSite, small_course, work


@pytest.fixture
def site(tmp_path):
    with RunningSite(small_course(tmp_path, "due = 2999-01-01\nmax_attempts = 2")) as running:
        yield running


@pytest.fixture
def sign_in(browser, site):
    with signing_in(browser, site) as open_link:
        yield open_link


def filled(handout, double):
    saved = json.loads(handout)
    answers = {"hw-1-answer": double, "hw-2-answer": 'half = amount // 2\nwhy = "It is $1/2$."'}
    for cell in saved["cells"]:
        cell["source"] = answers.get(cell["id"], cell["source"])
    return json.dumps(saved)


def test_a_student_from_link_to_reply_on_a_phone(site, sign_in):
    page = sign_in(site.link("ann"), **PHONE)
    page.get_by_role("link", name="Homework").click()
    assert fits(page)
    handout = download(page, "Download")
    assert b'Numbers drawn for \\"ann\\"' in handout

    page.goto(f"{site.url}/a/hw")
    choose(page.locator(".drop input"), "hw.ipynb", filled(handout, SQUARES).encode())
    page.get_by_role("button", name="Hand in").click()
    expect(page.locator("#practice")).to_contain_text("Doubling is not squaring.")
    expect(page.get_by_text("Attempts left: 1 of 2")).to_be_visible()
    expect(page.get_by_text("Practice: 0 of 1 right, 1 judged later")).to_be_visible()
    first = page.locator("#receipt").inner_text()
    assert fits(page)

    page.evaluate(
        """text => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "hw (1).ipynb"));
            document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }""",
        filled(handout, RIGHT),
    )
    page.keyboard.press("Enter")
    expect(page.locator("#problem-hw\\.1")).to_contain_text("2 / 2")
    expect(page.get_by_text("You have used all 2 of your attempts.")).to_be_visible()
    page.get_by_role("link", name="Homework").click()
    expect(page.locator("tbody tr")).to_contain_text(["Counts", first])
    expect(page.locator(".total")).to_have_count(0)

    site.settle()
    staff = sign_in(site.link("instructor"))
    staff.goto(f"{site.url}/staff/hw/manage")
    staff.get_by_role("button", name="Release the grades").click()
    expect(staff.get_by_text("The grades are released.")).to_be_visible()
    page.reload()
    expect(page.locator(".total")).to_have_text("3 / 6")
    page.get_by_text("Ask for another look at").click()
    page.get_by_role("combobox").select_option("hw.2")
    page.get_by_label("What should be looked at?").fill("My words are <b>not</b> marked.")
    page.get_by_role("button", name="Send the request").click()
    expect(page.get_by_text("Waiting for a reply")).to_be_visible()
    assert fits(page)

    staff.get_by_role("link", name="Queue").click()
    expect(staff.locator("#requests")).to_contain_text("My words are <b>not</b> marked.")
    staff.get_by_role("link", name="Look").click()
    problem = staff.locator(".reviewed", has_text="Halving")
    problem.get_by_text("Override or comment").click()
    problem.get_by_label("Score").fill("3,5")
    problem.get_by_label("Reason").fill("Nearly all there.")
    problem.get_by_role("button", name="Save").click()
    expect(staff.locator(".total")).to_have_text("5.5 / 6")
    staff.get_by_label("Reply").fill("Marked now.")
    staff.get_by_role("button", name="Send the reply").click()
    expect(staff.get_by_text("Nothing waits.")).to_be_visible()

    page.reload()
    expect(page.locator("main")).to_contain_text("Nearly all there.")
    expect(page.locator("#requests")).to_contain_text("Marked now.")
    expect(page.locator(".total")).to_have_text("5.5 / 6")
    for path in ("/staff/hw/mark?part=hw.2&names=hide", "/a/hw/submissions/2/notebook"):
        staff.goto(site.url + path)
        assert "amount" in staff.content() and not re.search(r"\bann\b", staff.content(), re.I)
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading")).to_have_text("Please sign in")


def test_a_marker_from_zip_to_export_by_keyboard(site, sign_in):
    owner = sign_in(site.link("instructor"))
    owner.get_by_role("link", name="People").click()
    owner.get_by_label("Name").fill("Tess")
    owner.get_by_label("Role").select_option("assistant")
    owner.get_by_role("button", name="Make their link", exact=True).click()
    page = sign_in(owner.locator("pre").inner_text())

    answers = {"ann": "The inverse.", "bob": "The inverse.", "cat": "No idea.", "dan": "2/2 = 1"}
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for count, (who, why) in enumerate(answers.items()):
            name = f"example{who}_{count + 100}_{count + 900}_hw.ipynb"  # As Canvas names them.
            archive.writestr(name, work(RIGHT if who == "dan" else SQUARES, why))
    page.get_by_role("link", name="Homework").click()
    page.get_by_role("link", name="Manage").click()
    choose(page.get_by_label("Files", exact=True), "submissions.zip", packed.getvalue())
    page.get_by_role("button", name="Upload and grade").click()
    expect(page.get_by_text("Submissions taken in: 4.")).to_be_visible()
    site.settle()
    page.reload()
    expect(page.locator("td.needs-review")).to_have_count(4)

    page.get_by_role("link", name="Queue", exact=True).click()
    page.get_by_role("link", name="Mark 4").press("Enter")
    expect(page.locator(".members")).to_contain_text("Ann Example")

    def press(key):
        """For a key that leads to another page."""
        page.wait_for_load_state()
        with page.expect_navigation():
            page.keyboard.press(key)

    press("h")
    expect(page.locator(".members")).to_contain_text("Submission")
    assert "Example" not in page.content()
    owner.goto(page.url)  # A second marker, on the same answer.
    page.keyboard.type("1cAdd an example.")
    expect(page.get_by_label("Score, of 3")).to_have_value("2")
    press("Control+Enter")
    expect(page.locator("#waiting")).to_have_text("2 to mark")
    expect(page.locator(".answer")).to_contain_text("No idea.")
    assert "Example" not in page.content()

    owner.keyboard.type("fcMine.")
    owner.keyboard.press("Control+Enter")
    expect(owner.get_by_role("alert")).to_contain_text("Tess has just given this 2")
    expect(owner.get_by_label("Comment")).to_have_value("Mine.")

    page.keyboard.press("0")
    press("Enter")
    page.keyboard.press("f")
    press("Enter")
    expect(page.get_by_text("All of these are marked.")).to_be_visible()
    expect(page.get_by_label("Names the inverse")).to_be_checked()
    expect(page.get_by_label("Gives an example")).not_to_be_checked()
    press("j")
    expect(page.locator(".answer")).to_contain_text("No idea.")
    press("q")
    expect(page.locator("#to-mark")).to_have_count(0)

    page.get_by_role("link", name="Class").click()
    page.get_by_role("link", name="hw.1").click()
    expect(page.locator(".answer")).to_contain_text("One of 3 alike answers")
    press("g")
    expect(page.locator(".members input")).to_have_count(1)
    press("g")
    page.locator(".members input").last.uncheck()
    page.keyboard.type("s0.5")
    press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Give a reason")
    page.keyboard.type("cSomething for the idea.")
    press("Control+Enter")

    page.get_by_role("link", name="Manage").click()
    rows = csv.DictReader(io.StringIO(download(page, "CSV").decode("utf-8-sig")))
    scores = {row["name"][:3]: float(row["score"]) for row in rows if row["score"]}
    assert scores == {"Ann": 2.5, "Bob": 2.5, "Cat": 0, "Dan": 5}
    choose(page.get_by_label("Or fill in"), "lms.csv", b"Name,hw\nAnn Example,\nDan Example,\n")
    page.get_by_role("button", name="Fill in", exact=True).click()
    assert download(page, "Download").split() == b"Name,hw Ann Example,2.5 Dan Example,5".split()
    page.get_by_role("link", name="Manage").click()
    with page.expect_download() as started:
        page.get_by_role("button", name="Feedback for the LMS").click()
    assert len(zipfile.ZipFile(started.value.path()).namelist()) == 4

    phone = sign_in(site.link("instructor"), **PHONE)
    for path in ("", "/queue", "/report", "/manage", "/submissions/1", "/mark?part=hw.2&check=why"):
        assert phone.goto(f"{site.url}/staff/hw{path}").ok
        assert fits(phone), path
