"""A student who is on the site under one id, and in an LMS's download under another."""

import pytest
from lms.handins import zipped
from site_support import RIGHT, SQUARES, RunningSite, small_course, words, work
from support import grade, grader, notebook, write_files


@pytest.fixture
def site(tmp_path):
    root = small_course(tmp_path / "course", "variants = true")
    write_files(
        root, {"roster.csv": "id,name\nann,Ann Ash\nbob,Bob Birch\n11,Cy Cedar\n12,Di Elm\n"}
    )
    with RunningSite(root) as running:
        yield running


def collected(site, files):
    (site.root / "download.zip").write_bytes(zipped(files))
    site.settle()
    return grade(site.root, "hw", "download.zip")


def test_a_student_has_one_row_and_a_regrade_never_displaces_an_upload(site):
    canvas = {"ashann_101_1_hw.ipynb": work(SQUARES), "birchbob_102_2_hw.ipynb": work(SQUARES)}
    site.visitor("ann").hand_in(work(RIGHT))
    entries = collected(site, canvas)
    assert {who: entry["score"] for who, entry in entries.items()} == {"ann": 2, "102": 0}
    assert entries["ann"]["flags"] == [
        "handed in other work on Canvas too; the upload to the site counts"
    ]

    site.visitor("bob").hand_in(work(RIGHT))
    assert collected(site, canvas)["102"]["flags"] == []
    assert site.visitor("instructor").scores() == {"ann": 2, "102": 2}

    grader(site.root, "forget", "hw", "Ann Ash")
    collected(site, canvas)
    assert site.visitor("instructor").scores() == {"101": 0, "102": 2}


def test_a_moodle_number_that_equals_a_classmates_id_mixes_up_nothing(site):
    site.visitor("11").hand_in(work(RIGHT))
    moodle = {
        "Ann Ash_11_assignsubmission_file/ann.ipynb": work(SQUARES),
        "Bob Birch_12_assignsubmission_file/bob.ipynb": work(SQUARES),
    }
    collected(site, moodle)
    di = site.visitor("12")
    assert "bob.ipynb" not in words(di.get("/a/hw"))
    di.hand_in(work(RIGHT))
    collected(site, moodle)
    scores = site.visitor("instructor").scores()
    assert scores == {"11": 2, "11@Moodle": 0, "12@Moodle": 0, "12": 2}
    assert [entry["flags"] for entry in grade(site.root, "hw").values()] == [[]] * 4


def test_a_variant_drawn_for_the_rosters_id_is_the_students_own_under_an_lms_id(tmp_path):
    root = small_course(tmp_path, "variants = true")
    grader(root, "release", "hw", "--student", "ann", "--output", "ann.ipynb")
    amount = (root / "ann.ipynb").read_text().partition("amount = ")[2].partition('"')[0]
    answer = f"amount = {amount}\nhalf = amount / 2"
    marked = notebook(f'# Numbers drawn for "ann"\n{answer}')
    for content in (marked, notebook(answer)):
        canvas = {"exampleann_101_1_hw.ipynb": content, "examplebob_102_2_hw.ipynb": marked}
        (root / "download.zip").write_bytes(zipped(canvas))
        entries = grade(root, "hw", "download.zip")
        assert (entries["101"]["score"], entries["101"]["flags"]) == (1, [])
        assert "wrong variant" in entries["102"]["flags"][0]
