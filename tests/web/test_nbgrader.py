"""The same site over an nbgrader course."""

import html
import io
import re
import zipfile

from nbcourse.courses import by_hand, cell, course, dump, filled, function, graded, sql, stored
from site_support import RunningSite, values, words
from support import eventually, write_files

SCHEME = "=== BEGIN MARK SCHEME ===\nnames the\ninverse\n=== END MARK SCHEME ==="
SOURCE = [
    function("double(x)", "return x + x  # the-reference"),
    graded("doubles", "assert double(2) == 4", hidden="assert double(31337) == 62674"),
    by_hand("why", "Because."),
    cell(f"Be tidy.\n{SCHEME}", "markdown", "style", task=True, locked=True, points=1),
]
SECOND = [function("half(x)", "return x / 2"), graded("halves", "assert half(4) == 2")]
PICTURE = "![image.png](attachment:image.png)"


def handed(body, why):
    """As from the release, which has no hidden tests."""
    visible, code = "assert double(2) == 4", f"def double(x):\n    {body}"
    cells = filled(SOURCE, double=code, doubles=visible, why=why, style="Be tidy.")
    return {"hw.ipynb": dump(cells), "more.ipynb": dump(SECOND)}


def test_cells_marked_by_hand_are_in_the_queue_and_reach_formgrader(tmp_path):
    root = course(tmp_path, SOURCE, files={"more.ipynb": dump(SECOND)})
    released = {f"release/ps1/{name}": text for name, text in handed("pass", "").items()}
    foreign = {"source/ps2/r.ipynb": dump(SECOND, "ir", "R")}
    write_files(root, released | foreign | {"roster.csv": "id\nann\nbob\ncat\n"})
    with RunningSite(root, "--roster", "roster.csv") as site:
        ann, tess = site.visitor("ann"), site.visitor("tess")
        assert "ps2 cannot be read" in tess.get("/").text and "ps2" not in ann.get("/").text
        handout = zipfile.ZipFile(io.BytesIO(ann.download("/a/ps1/handout").content))
        assert handout.namelist() == ["ps1/hw.ipynb", "ps1/more.ipynb"]

        sent = ann.post("/a/ps1/submissions", handed("return x * x", "It undoes it."))
        practice = ann.practice(sent.url.removeprefix(site.url))
        assert "2 of 2 right, 2 judged later" in practice
        # One student's work is put where nbgrader collects it, and another's is uploaded.
        for name, content in handed("return 2 * x", PICTURE).items():
            write_files(tmp_path / "arriving", {f"cat/ps1/{name}": content})
        (tmp_path / "arriving").rename(root / "submitted")
        eventually(lambda: tess.scores("ps1").get("cat") == 2)
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, content in handed("return 2 * x", PICTURE).items():
                archive.writestr(f"submitted/bob/ps1/{name}", content)
        assert tess.post("/staff/ps1/uploads", {"class.zip": packed.getvalue()}).ok
        site.settle()
        assert tess.scores("ps1") == {"ann": 1, "bob": 2, "cat": 2}
        assert (root / "autograded" / "ann" / "ps1" / "more.ipynb").is_file()

        queue = tess.get("/staff/ps1/queue").text
        why, style = map(html.unescape, re.findall(r'href="([^"]*)">Mark 3<', queue))
        page = tess.get(why)
        assert "3 answers in 3 groups" in words(page) and "It undoes it." in page.text
        assert tess.post(why, ticket=values(page.text, "ticket"), score=2, comment="Yes.").ok
        page = tess.get(style)
        met = [line.replace("\n", "\r\n") for line in values(page.text, "met")]  # As browsers do.
        assert tess.post(style, ticket=values(page.text, "ticket"), met=met).ok
        eventually(lambda: stored(root, "grade", "manual_score")["ann", "hw", "why"] == 2)

        sql(root, "UPDATE grade SET manual_score = 1.5 WHERE manual_score = 2")
        tess.post("/staff/ps1/released", released="yes")
        feedback = words(ann.get("/a/ps1"))
        assert "3.5 / 5" in feedback and "Yes." in feedback
        for secret in ("31337", "62674", "the-reference", "names the"):
            assert secret not in practice + feedback
