"""Markers see each student's own picture, though a figure like the reference's is not drawn."""

import base64
import io

import pytest
from nbcourse.courses import by_hand, cell, course, filled, grade, graded, hand_in, read_cells
from PIL import Image

from grader.gradebook.book import Gradebook

PLOT = "plt.plot([0, 1, 4], label='a')"
SOURCE = [cell("import matplotlib.pyplot as plt"), by_hand("plot", f"{PLOT};", "code")]
# They are graded in this order, and the first two are always drawn.
ANSWERS = {
    "a_drawn": f"{PLOT}\npass",
    "b_wide": f"{PLOT}\nplt.legend(loc=(1.5, 0));",
    "c_same": f"line = {PLOT}",
    "d_other": "plt.plot([0, 1, 2], label='a');",
    "e_styled": f"{PLOT}\nplt.rcParams['text.hinting'] = 'no_hinting'",
}


def picture(root, student):
    outputs = read_cells(root / f"autograded/{student}/ps1/hw.ipynb")[1]["outputs"]
    return base64.b64decode(outputs[-1]["data"]["image/png"])


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = course(tmp_path_factory.mktemp("course"), SOURCE)
    for student, source in ANSWERS.items():
        hand_in(root, student, filled(SOURCE, plot=source))
    grade(root)
    return root


def test_only_the_same_figure_gets_the_same_picture(root):
    same = {who for who in ANSWERS if picture(root, who) == picture(root, "a_drawn")}
    assert same == {"a_drawn", "c_same"}


def test_what_lies_beyond_the_canvas_is_in_the_picture(root):
    widths = {who: Image.open(io.BytesIO(picture(root, who))).width for who in ANSWERS}
    assert widths["b_wide"] > widths["a_drawn"] == 640


def test_the_sites_marker_gets_the_picture_too(root):
    with Gradebook(root / "grades/gradebook.sqlite") as book:
        (check,) = book.result(book.counted("ps1", "c_same").id).problems["plot"].checks
    assert check.details[0].png == picture(root, "c_same")


def test_figures_are_drawn_where_a_test_can_tell(tmp_path):
    drawing = cell("import matplotlib.pyplot as plt\n_, axes = plt.subplots(layout='constrained')")
    source = [drawing, graded("laid_out", "assert axes.get_position().x0 < 0.1")]
    root = course(tmp_path, source)
    for student in "abc":
        hand_in(root, student, source)
    assert [entry["score"] for entry in grade(root).values()] == [1, 1, 1]
