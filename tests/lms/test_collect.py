import gzip
import io
import os
import subprocess
import sys
import tarfile
import tracemalloc
import zipfile
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lms.handins import (
    ANN,
    BOB,
    CAM,
    SCRATCH,
    as_folder,
    as_zip,
    attempts,
    contents,
    received,
    zipped,
)

from grader.errors import GraderError

BERLIN = ZoneInfo("Europe/Berlin")
LITTER = {".DS_Store": b"x", "__MACOSX/._s01.ipynb": b"x", "Thumbs.db": b"x", "README.md": b"x"}


@pytest.fixture(params=[as_zip, as_folder])
def build(request, tmp_path):
    return lambda files: request.param(tmp_path, files)


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


@pytest.mark.parametrize(
    "files",
    [
        {"s01.ipynb": ANN, "s02.IPYNB": BOB},
        {"s01.ipynb.ipynb": ANN, "s02.ipynb.zip": zipped({"a.py.ipynb": BOB})},
        {"s01.py": ANN, "s02.ipynb.txt": BOB},
        {"s01.json": ANN, "s02": BOB, "results.json": b'{"format": 1}', "grades.csv": b"id"},
        {"s01.ipynb": ANN, "s01.pdf": b"%PDF", "s01.py": CAM, "s02.ipynb": BOB},
        {"s01/hw (1).ipynb": ANN, "s02/deep/er/I.3.ipynb": BOB},
        {"s01/a.ipynb": ANN, "s01/copy/a.ipynb": ANN, "s02/a.ipynb": BOB, "s02/b.ipynb": SCRATCH},
        {"s01/a.ipynb": ANN, "s01/.ipynb_checkpoints/a-checkpoint.ipynb": CAM, "s02.ipynb": BOB},
        {"s01/answers.py": ANN, "s01/helpers.py": SCRATCH, "s02.ipynb": BOB},
        {"s01.zip": zipped({"x/y.zip": zipped({"a.ipynb": ANN})}), "s02.ipynb": BOB},
        {"s01.tar.gz": tarred({"./a.ipynb": ANN}), "s02.zip": zipped({"w\\b.ipynb": BOB})},
        {"submissions/s01.ipynb": ANN, "submissions/s02.ipynb": BOB},
        {"I.3/s01.ipynb": ANN, "I.3/s02.ipynb": BOB},
        {"week 3/s01/a.ipynb": ANN, "week 3/s02/a.ipynb": BOB},
        {"Section A/s01.ipynb": ANN, "Section B/s02/a.ipynb": BOB},
        {"week 3.zip": zipped({"s01.ipynb": ANN, "s02.ipynb": BOB})},
        {"s01/I.3/a.ipynb": ANN, "s01/I.4/a.ipynb": CAM, "s02/a.ipynb": BOB},
        {
            "submitted/s01/I.3/a.ipynb": ANN,
            "submitted/s02/I.3/a.ipynb": BOB,
            "submitted/s03/I.4/a.ipynb": CAM,
            "source/I.3/a.ipynb": CAM,
        },
    ],
    ids=lambda files: next(iter(files)),
)
def test_every_layout_gives_the_same_class(build, files):
    assert contents(build(files | LITTER)) == {"s01": ANN, "s02": BOB}


@pytest.mark.parametrize(
    "files",
    [
        {"s01.ipynb": ANN, "s01.pdf": b"%PDF", "s02.ipynb": BOB},
        {"s01/hw.ipynb": ANN, "s02/I.3.ipynb": BOB, "s02/data/x.csv": b"1"},
        {"s01.zip": zipped({"I.3.ipynb": ANN}), "s02.zip": zipped({"hw3/hw3.ipynb": BOB})},
        {"monday/s01.ipynb": ANN, "tuesday/s02.ipynb": BOB},
    ],
)
def test_students_can_be_named_one_by_one(tmp_path, files):
    assert contents(*as_folder(tmp_path, files).iterdir()) == {"s01": ANN, "s02": BOB}


def test_a_class_of_one_keeps_its_student(build):
    assert contents(build({"s01/final version.ipynb": ANN})) == {"s01": ANN}


def test_a_damaged_notebook_is_passed_on(build):
    assert contents(build({"s01.ipynb": b"", "s02.ipynb": b'{"ce'})) == {"s01": b"", "s02": b'{"ce'}


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"s07.pdf": b"%PDF"}, ["s07.pdf", "no notebook"]),
        ({"s07/": b""}, ["s07", "no files"]),
        ({"s07/report.docx": b"x"}, ["report.docx"]),
        ({"s07/a.ipynb": ANN, "s07/b.ipynb": BOB}, ["a.ipynb", "b.ipynb"]),
        ({"s07.ipynb": ANN, "s07/b.ipynb": BOB}, ["s07.ipynb", "b.ipynb"]),
        ({"s07.ipynb": b" " * 100_001}, ["s07.ipynb", "too large"]),
        ({"s07.zip": b"PK\x03\x04 cut short"}, ["s07.zip", "damaged"]),
        ({"s07.tgz": tarred({"a.ipynb": ANN})[:60]}, ["s07.tgz", "damaged"]),
        ({"s07.zip": zipped({"../../a.ipynb": ANN})}, ["s07.zip", "outside"]),
        ({"s07.zip": zipped({"a/" * 50 + "a.ipynb": ANN})}, ["s07.zip", "too deep"]),
    ],
)
def test_one_students_trouble_is_a_row_and_the_rest_go_on(build, files, words):
    found = contents(build({"s01.ipynb": ANN, "s09.ipynb": BOB, **files}))
    error = found.pop("s07")
    assert [word for word in words if word not in error] == []
    assert found == {"s01": ANN, "s09": BOB}


def test_two_students_with_one_id_are_both_named(tmp_path):
    root = as_folder(tmp_path, {"a/s01.ipynb": ANN, "b/s01.ipynb": BOB, "c/s01.ipynb": ANN})
    error = contents(root / "a", root / "b")["s01"]
    assert "a/s01.ipynb" in error and "b/s01.ipynb" in error
    assert contents(root / "a", root / "c") == {"s01": ANN}


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth else {"a.ipynb": ANN})


def claiming(size):
    """A small zip that says its member has this size, as a bomb does."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("s01.ipynb", ANN)
        archive.infolist()[0].file_size = size
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (zipped({"s01.ipynb": ANN})[:-30], "damaged"),
        (zipped({}), "no submissions"),
        (zipped({"s01.ipynb": ANN, "../s02.ipynb": BOB}), "outside"),
        (zipped({"/tmp/s02.ipynb": BOB}), "outside"),
        (zipped({"C:\\s02.ipynb": BOB}), "outside"),
        (nested(8), "too deep"),
        (claiming(3_000_000_000), "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_download_is_refused_before_any_student(tmp_path, content, cause):
    (tmp_path / "class.zip").write_bytes(content)
    with pytest.raises(GraderError, match=rf"class\.zip.*{cause}"):
        next(attempts(tmp_path / "class.zip"))


@pytest.mark.parametrize(
    ("bad", "cause"), [(nested(8), "deep"), (claiming(2**31), "large")], ids=len
)
def test_a_students_bomb_is_a_row(build, bad, cause):
    found = contents(build({"s01.ipynb": ANN, "s02.zip": bad}))
    assert found["s01"] == ANN and f"too {cause}" in found["s02"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.sampled_from(["zip", "tgz"]), st.lists(st.tuples(st.integers(0), st.integers(0, 255))))
def test_damage_anywhere_in_an_archive_is_a_message(tmp_path_factory, kind, damage):
    files = {"é.ipynb": ANN}
    data = bytearray(zipped(files) if kind == "zip" else gzip.decompress(tarred(files))[:2048])
    for place, value in damage:
        data[place % len(data)] = value
    data = data if kind == "zip" else gzip.compress(data)
    path = as_zip(tmp_path_factory.getbasetemp(), {"s01.ipynb": BOB, f"s02.{kind}": bytes(data)})
    found = received(path)
    assert found["s01"].content == BOB
    assert found["s02"].error or found["s02"].filename


def test_links_are_never_followed(tmp_path):
    secret = tmp_path / "secret"
    secret.mkdir()
    (secret / "solution.ipynb").write_bytes(CAM)
    root = as_folder(tmp_path, {"s01/a.ipynb": ANN, "s02/": b""})
    (root / "s01/answers.py").symlink_to(secret / "solution.ipynb")
    (root / "s01/more").symlink_to(secret)
    os.mkfifo(root / "s01/pipe.txt")
    (root / "s02/a.ipynb").symlink_to(secret / "solution.ipynb")
    (root / "s03").symlink_to(secret)
    found = received(root)
    assert (found["s01"].content, found["s01"].files) == (ANN, {})
    assert "answers.py" in str(found["s01"].flags[0])
    assert "is a link" in str(found["s02"].error) and "is a link" in str(found["s03"].error)


def test_other_files_come_along_within_the_limit(build):
    files = {"hw/a.ipynb": ANN, "hw/mod.py": b"x", "hw/data/x.csv": b"1", "hw/__pycache__/m": b""}
    files |= {"hw/video.mp4": bytes(100_000), "elsewhere.csv": b"2"}
    found = received(build({"s01.zip": zipped(files), "s02.ipynb": BOB}))
    assert found["s01"].files == {"mod.py": b"x", "data/x.csv": b"1"}
    assert "video.mp4" in str(found["s01"].flags[0])
    assert (found["s02"].files, found["s02"].flags, found["s02"].submitted_at) == ({}, (), None)


def test_accents_are_the_same_from_every_system(tmp_path):
    placeholder = zipped({"JoseXX.ipynb": ANN, "ZoX.ipynb": BOB, "Łucja.ipynb": CAM})
    data = placeholder.replace(b"JoseXX", "Jose\u0301".encode()).replace(b"ZoX", b"Zo\x89")
    (tmp_path / "a.zip").write_bytes(data)
    assert contents(tmp_path / "a.zip") == {"José": ANN, "Zoë": BOB, "Łucja": CAM}


@pytest.mark.parametrize(
    ("text", "hour"),
    [
        ("2027-01-02 17:00:50.000000 UTC\n", 17),
        ("2027-01-02 17:00:50", 17),
        ("2027-01-02 17:00:50 CET", 16),
        ("2027-01-02 17:00:50.000000 America/New_York", 22),
        ("2027-01-02 17:00:50 -0300", 20),
        ("2027-01-02T17:00:50Z", 17),
        ("2027-01-02 17:00:50 XYZT", None),
        ("", None),
    ],
)
def test_nbgraders_timestamps(tmp_path, text, hour):
    files = {"I.3/a.ipynb": ANN, "I.3/timestamp.txt": text.encode(), "I.4/a.ipynb": BOB}
    root = as_folder(tmp_path, {f"submitted/s01/{name}": data for name, data in files.items()})
    for path in ("", "submitted", "submitted/s01", "submitted/s01/I.3"):
        (found,) = received(root / path, zone=BERLIN).values()
        assert (found.student, found.content, found.files) == ("s01", ANN, {})
        assert found.submitted_at == (hour and datetime(2027, 1, 2, hour, 0, 50, tzinfo=UTC))
        assert bool(found.flags) == (hour is None)


def test_a_class_of_one_in_nbgraders_layout_needs_no_timestamp(build):
    assert list(received(build({"submitted/s01/I.3/mine.ipynb": ANN}))) == ["s01"]


def test_a_student_cannot_backdate_with_a_timestamp_of_their_own(build):
    work = zipped({"a.ipynb": ANN, "timestamp.txt": b"2020-01-01 00:00:00 UTC"})
    assert received(build({"s01.zip": work, "s02.ipynb": BOB}))["s01"].submitted_at is None


def test_canvas(build):
    files = {
        "doejane_101_5001_hw_2_3_final.ipynb": ANN,
        "doejane_101_5002_helpers-1.py": b"x",
        "müllerzoë_LATE_102_10003_hw-1.ipynb": BOB,
        "doejane_103_text.html": b"see my mail",
        "LATE_anon_a1B2c_5005_hw.zip": zipped({"hw.ipynb": CAM}),
        "leeann_104_5006_draft.ipynb": ANN,
        "leeann_104_5007_final.ipynb": BOB,
        "mailed.ipynb": CAM,
    }
    found = received(build(files))
    assert {key: (item.content, item.late) for key, item in found.items()} == {
        "101": (ANN, False),
        "102": (BOB, True),
        "103": (b"", False),
        "104": (b"", False),
        "a1B2c": (CAM, True),
        "mailed": (CAM, False),
    }
    assert found["101"].filename == "hw_2_3_final.ipynb" and "helpers.py" in found["101"].files
    assert "text.html" in str(found["103"].error)
    assert "draft" in str(found["104"].error) and "final" in str(found["104"].error)


def test_a_name_with_numbers_is_not_taken_for_canvas(build):
    files = {"ann_2026_10_final.ipynb": ANN, "bob.ipynb": BOB, "cam.ipynb": CAM}
    assert list(contents(build(files))) == ["ann_2026_10_final", "bob", "cam"]


def test_names_that_share_a_number_are_not_one_canvas_user(build):
    files = {"ann_2027_10_week1.ipynb": ANN, "bob_2027_11_week1.ipynb": BOB}
    assert contents(build(files)) == {"ann_2027_10_week1": ANN, "bob_2027_11_week1": BOB}


def test_the_layout_can_be_given(build):
    path = build({"ann_2026_10_hw.ipynb": ANN, "bob_2027_11_hw.ipynb": BOB})
    assert list(received(path)) == ["2026", "2027"]
    assert list(received(path, layout="plain")) == ["ann_2026_10_hw", "bob_2027_11_hw"]
    assert list(received(path, layout="student")) == [path.stem]
    with pytest.raises(GraderError, match="nothing here is named as in a Moodle download"):
        received(path, layout="Moodle")


def test_one_students_file_name_does_not_change_the_downloads_layout(build):
    files = {"a_1_11_x_attempt_2026-05-08-18-21-00_hw.ipynb": ANN, "b_2_12_hw.ipynb": BOB}
    assert contents(build(files | {"canvas.pdf": b"%PDF"})) == {"1": ANN, "2": BOB}


def test_a_canvas_group_whose_name_ends_in_a_number(build):
    found = received(build({"team_2_101_5001_hw.ipynb": ANN, "doe_102_5002_2027_hw.ipynb": BOB}))
    assert [(each.student, each.name, each.filename) for each in found.values()] == [
        ("101", "team_2", "hw.ipynb"),
        ("102", "doe", "2027_hw.ipynb"),
    ]


def test_all_of_a_students_canvas_files_are_one_attempt(build):
    (only,) = attempts(build({"a_1_11_problem-1.ipynb": ANN, "a_1_12_problem-2.ipynb": BOB}))
    assert "problem-1.ipynb" in str(only.error) and "problem-2.ipynb" in str(only.error)


@pytest.mark.parametrize("name", ["canvas.csv", "s07.pdf"])
def test_a_file_that_cannot_be_a_submission_is_refused(tmp_path, name):
    with pytest.raises(GraderError, match=f"{name} is not a notebook"):
        received(*as_folder(tmp_path, {name: b"id,name", "s01.ipynb": ANN}).iterdir())


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(build, joint):
    files = {
        f"Jane Doe_11_assignsubmission_file{joint}my_hw.ipynb": ANN,
        f"Jane Doe_11_assignsubmission_onlinetext{joint}onlinetext.html": b"hello",
        f"Jane Doe_12_assignsubmission_file{joint}hw.zip": zipped({"a.ipynb": BOB}),
        f"Participant_13_assignsubmission_file{joint}hw.py": CAM,
    }
    found = received(build(files)).values()
    assert [(item.student, item.name, item.filename, item.content) for item in found] == [
        ("11", "Jane Doe", "my_hw.ipynb", ANN),
        ("12", "Jane Doe", "a.ipynb", BOB),
        ("13", "", "hw.py", CAM),
    ]


@pytest.mark.parametrize("receipts", [True, False])
def test_blackboard(build, receipts):
    files = {
        "HW_3_j_doe_attempt_2026-05-08-18-21-00_a.ipynb": ANN,
        "HW_3_j_doe_attempt_2026-05-09-18-21-00_b.ipynb": BOB,
        "HW_3_j_doe_attempt_2026-05-10-18-21-00_report.pdf": b"%PDF",
        "HW_3_007_attempt_2026-05-08-18-21-00_a.ipynb": CAM,
    }
    if receipts:
        files["HW_3_j_doe_attempt_2026-05-08-18-21-00.txt"] = b"Name: Jane Doe (j_doe)\r\nAss"
    other, *own = attempts(build(files))
    assert (other.student, other.content) == ("007", CAM)
    assert [(each.student, each.content, each.submitted_at.day) for each in own] == [
        ("j_doe", ANN, 8),
        ("j_doe", BOB, 9),
        ("j_doe", b"", 10),
    ]
    assert own[0].name == ("Jane Doe" if receipts else "")


@pytest.mark.parametrize(
    ("owner", "hints", "student"),
    [
        ("HW_j_doe", {}, "j_doe"),
        ("HW_3_j_doe", {}, "j_doe"),
        ("HW_j_doe", {"known_ids": {"doe", "j_doe"}}, "j_doe"),
        ("Problem_Set_j_doe", {"known_ids": {"j_doe"}}, "j_doe"),
        ("Problem_Set_doe", {"titles": ["Problem set"]}, "doe"),
    ],
)
def test_a_lone_blackboard_file_keeps_its_whole_username(build, owner, hints, student):
    assert list(
        received(build({f"{owner}_attempt_2026-05-08-18-21-00_a.ipynb": ANN}), **hints)
    ) == [student]


def test_blackboards_receipt_restores_a_mangled_name(build):
    prefix = "HW_jdoe_attempt_2026-05-08-18-21-00"
    receipt = f"Name: J (jdoe)\n\nFiles:\n\tOriginal filename: é.csv\n\tFilename: {prefix}_9f.csv\n"
    files = {f"{prefix}.txt": receipt.encode(), f"{prefix}_9f.csv": b"1", f"{prefix}_a.ipynb": ANN}
    assert received(build(files))["jdoe"].files == {"é.csv": b"1"}


@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace(build, joint):
    files = {
        f"71-900 - Mary-Jane Doe - May 8, 2026 1159 AM{joint}a - b.ipynb": ANN,
        f"71-900 - Mary-Jane Doe - May 8, 2026 105 PM{joint}a - b.ipynb": BOB,
        f"72-900 - Al Roe - Sept 9, 2026 1205 AM{joint}a.ipynb": CAM,
        f"73-900 - Bo Poe- 9 May 2026 1805{joint}a.ipynb": ANN,
        "index.html": b"<html>",
    }
    found = received(build(files)).values()
    assert [(item.name, item.content, f"{item.submitted_at:%m-%d %H:%M}") for item in found] == [
        ("Mary-Jane Doe", BOB, "05-08 13:05"),
        ("Al Roe", CAM, "09-09 00:05"),
        ("Bo Poe", ANN, "05-09 18:05"),
    ]


def test_downloads_inside_a_folder_are_opened(build):
    first = zipped({"a_1_11_hw.ipynb": ANN, "b_2_12_hw.ipynb": BOB})
    second = zipped({"x/b_2_12_hw.ipynb": BOB, "x/c_3_13_hw.ipynb": CAM})
    assert contents(build({"a.zip": first, "b.zip": second})) == {"1": ANN, "2": BOB, "3": CAM}


def test_only_one_student_is_in_memory(build):
    path = build({f"s{number}.ipynb": bytes(200_000) for number in range(100)})
    tracemalloc.start()
    total = sum(len(item.content) for item in attempts(path, max_bytes=10**6))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert total == 20_000_000 and peak < 3_000_000


def test_importing_loads_no_heavy_library():
    code = "import sys, grader.lms.collect, grader.lms.fill; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"openpyxl", "chardet", "dateutil"} & set(loaded)
