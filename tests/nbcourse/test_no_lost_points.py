"""Where nbgrader gives the point, so do we. What we cannot provide is never a silent zero."""

import io
import zipfile

import pytest
from nbcourse.courses import (
    answer,
    cell,
    course,
    dump,
    filled,
    function,
    grade,
    graded,
    hand_in,
    scores,
)
from support import write_files

BLANK = "def double(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
SOURCE = [
    cell("import asyncio, os, sys"),
    function("double(x)", "return 2 * x"),
    graded("double_test", "assert double(4) == 8"),
    graded("shared", "assert open('../../../shared/n.txt').read() == '7'"),
    graded("joined", "assert os.listdir(os.path.join('..', '..', '..', 'more')) == ['m.txt']"),
    graded("private", "assert not os.path.exists('../../../source/ps1/hw.ipynb')"),
    cell("1 / 0"),
    graded("last_error", "assert sys.last_type is ZeroDivisionError"),
    graded("event_loop", "assert asyncio.get_running_loop().is_running()"),
    answer("save", "open('large.bin', 'wb').write(b'1' * 9_000_000)"),
]
LATER = [graded("large", "assert open('large.bin', 'rb').read() == b'1' * 9_000_000")]
FULL = dict.fromkeys(("double_test", "shared", "joined", "private", "last_error", "event_loop"), 1)
FULL["large"] = 1


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    worked = dump(filled(SOURCE, double="def double(x):\n    return x + x"))
    given = {"later.ipynb": dump(LATER), "examples.zip": zipped({"worked.ipynb": worked})}
    root = course(tmp_path_factory.mktemp("course"), SOURCE, files=given)
    write_files(root, {"shared/n.txt": "7", "more/m.txt": ""})
    blank = filled(SOURCE, double=BLANK)
    hand_in(root, "right", SOURCE, files=given)
    hand_in(root, "blank", blank, files=given)
    hand_in(root, "unpacked", blank, files=given | {"examples/worked.ipynb": worked})
    offline = "from urllib.error import URLError\nraise URLError('no route')\ndouble = abs"
    hand_in(root, "offline", filled(SOURCE, double=offline), files=given)
    hand_in(root, "forgot", filled(SOURCE, double="double = open('mine.txt')"), files=given)
    absolute = f"double = open({str(root / 'shared/n.txt')!r})"
    hand_in(root, "outside", filled(SOURCE, double=absolute), files=given)
    strays = {f"junk/{number}.txt": "" for number in range(1001)}
    reading = "double = eval(open('mine.txt').read())"
    own = given | strays | {"mine.txt": "lambda x: x + x"}
    hand_in(root, "strays", filled(SOURCE, double=reading), files=own)
    counting = "double = lambda x: x * (len(os.listdir('junk')) - 999)"
    hand_in(root, "too_many", filled(SOURCE, double=counting), files=given | strays)
    return grade(root)


def test_shared_data_the_kernels_state_and_large_files_are_there(results):
    assert (scores(results["right"]), results["right"]["flags"]) == (FULL, [])


@pytest.mark.parametrize("student", ["blank", "unpacked"])
def test_a_notebook_that_the_course_ships_is_not_the_students_work(results, student):
    assert scores(results[student]) == FULL | {"double_test": 0}


@pytest.mark.parametrize(
    ("student", "reason"),
    [
        ("offline", "cell 2 needs the network"),
        ("outside", "n.txt, which lies outside the sandbox"),
        ("too_many", "the code needs junk/"),
    ],
)
def test_an_answer_that_needs_what_we_did_not_provide_is_held(results, student, reason):
    assert results[student]["problems"]["double_test"]["status"] == "needs-review"
    assert any(reason in flag for flag in results[student]["flags"])


def test_stray_files_do_not_crowd_out_the_students_data(results):
    assert scores(results["strays"]) == FULL


def test_a_file_that_is_not_there_is_named(results):
    assert results["forgot"]["flags"] == ["cell 2 in hw.ipynb opens mine.txt, which is not there"]
