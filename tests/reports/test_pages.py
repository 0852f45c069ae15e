"""The pages that `grader report` writes, as files and in a browser."""

import re
import shutil

import pytest
from classroom import ABSOLUTE, LEAKY, RELU, SLOPE, WRITTEN, make_classroom, set_rules
from click.testing import CliRunner
from support import PRELUDE, grade, grader, make_course, notebook, source, write_files

from grader.cli import main

MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>'
COPIED = """def relu(x):
    candidates = [value for value in (x, 0.0) if not value < 0]
    best = sorted(candidates, key=abs, reverse=True)
    while len(best) > 1 and best[-1] <= best[0]:
        best.pop()
    return float(sum(best) / len(best))"""
RENAMED = "# Mine.\n" + COPIED.replace("best", "top").replace("candidates", "c").replace(
    "value", "v"
)
CLASS = {
    **{f"s{n}": [RELU, SLOPE] for n in range(8)},
    "absolute": [ABSOLUTE, "slope = 0.3"],
    "leaky1": ["%time 1\nk = 0.1  # by Jane Doe\nprint(k)", LEAKY.replace("0.1", "k"), SLOPE],
    "leaky2": ["def relu(x):\n    return x / 10 if x < 0 else x  # A remark.", SLOPE],
    "raises": ["def relu(x):\n    raise ValueError(f'smuggled {x}')"],
    "<b>&": [f"def relu(x):\n    return {MARKUP!r}", f"why = {MARKUP + ' $x^2$ ' + 'w' * 300!r}"],
    "original": [COPIED, SLOPE],
    "copy": [RENAMED, SLOPE],
}


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    course = make_classroom(tmp_path_factory.mktemp("course"), "due = 2999-01-01", **CLASS)
    write_files(course / "problems", WRITTEN)
    quoted = MARKUP.replace('"', '""')
    write_files(course, {"roster.csv": f'id,name\n<b>&,"{quoted}"\ncopy,"{quoted} 2"\nal,Al Roe\n'})
    grader(course, "grade", "hw", "--roster", "roster.csv")
    grader(course, "report", "hw")
    return course


@pytest.fixture
def course(reported, tmp_path):
    return shutil.copytree(reported, tmp_path / "course")


def feedback(course, student):
    return (course / f"grades/hw-feedback/{student}.html").read_text()


def groups(course):
    """The sizes of hw.1's groups, by id."""
    page = (course / "grades/hw-class.html").read_text().partition('id="class-hw.2"')[0]
    return {id_: int(n) for n, id_ in re.findall(r"<h4>(\d+) students? <.*?>group (\w+)", page)}


def test_feedback_teaches_and_keeps_the_secrets(reported):
    page = feedback(reported, "absolute")
    assert "Neither x**2 nor x**3 is zero there." in page and "expected  0" in page
    assert "0.3, which is not right" in page
    for secret in ("0.3125", "5 / 16", "the reference", "convex", "a secret seed", "roster"):
        assert secret not in page


def test_what_code_raised_is_shown_only_once_everybodys_deadline_has_passed(course, monkeypatch):
    monkeypatch.chdir(course)

    def is_shown(rules):
        set_rules(course, rules)
        assert CliRunner().invoke(main, ["export", "hw", "-o", "out.csv"]).exit_code == 0
        return bool(re.search(r"smuggled -?\d", feedback(course, "raises")))

    assert not is_shown("due = 2999-01-01")
    assert not is_shown("due = 2020-01-01\nextensions = {al = 2999-01-01}")
    assert is_shown("due = 2020-01-01")


def test_a_fault_of_the_author_stays_out_of_the_feedback(course):
    write_files(course, {"problems/hw.2/solution.py": "raise ValueError('the slope is 5/16')"})
    grader(course, "grade", "hw", "submissions/hw/s0.ipynb", status=1)
    grader(course, "report", "hw")
    assert "The fault is not yours" in feedback(course, "s0")
    assert "5/16" not in feedback(course, "s0")


def test_the_class_report_counts_and_groups(reported):
    page = (reported / "grades/hw-class.html").read_text()
    assert "Students in each tenth of the points: 3, 2, 0, 0, 0, 0, 10, 0, 0, 0" in page
    assert re.search(r"<b>1</b>.*Neither x\*\*2", page)
    assert list(groups(reported).values()) == [2, 1, 1]
    assert "Al Roe" in page


def test_only_the_planted_copy_is_reported_side_by_side(reported):
    page = (reported / "grades/hw-similarity.html").read_text()
    assert re.findall(r'id="pair-\d+"', page) == ['id="pair-1"']
    assert "<mark>        top.pop()</mark>" in page and "<mark>        best.pop()</mark>" in page
    assert "<mark># Mine." not in page


def test_adopting_a_group_gives_all_of_it_the_hint(course):
    hint = r'Below 0 it is "flat": $\alpha = 0$'
    adopt = ["adopt", "hw", "hw.1", next(iter(groups(course))), "--hint", hint]
    assert "to 2 students" in grader(course, *adopt, "--name", "leaky").stdout
    written = (course / "problems/hw.1/wrong/leaky.py").read_text()
    assert written == f'r"""{hint}"""\n\nk = 0.1\n\n\n{LEAKY.replace("0.1", "k")}\n'
    assert "exists already" in grader(course, *adopt, "--name", "leaky", status=2).stderr
    assert "already behaves like" in grader(course, *adopt[:-1], "Other.", status=1).stderr
    hints = {who: each["problems"]["hw.1"]["hint"] for who, each in grade(course, "hw").items()}
    assert [who for who in hints if hints[who] == hint] == ["leaky1", "leaky2"]


def test_a_group_is_of_one_answer_whatever_else_is_wrong(tmp_path):
    course = make_course(tmp_path, ["I.3.X07"])
    start = [PRELUDE, source("I.3.X07"), "network_degree = p**L + 3"]
    others = {"none": "", "named": source("I.3.X07", "wrong/best_slope.py")}
    others["unnamed"] = "cubic_error_floor = 17"
    write_files(course, {f"in/{who}.ipynb": notebook(*start, c) for who, c in others.items()})
    grader(course, "grade", "I.3", "in")
    (group,) = re.findall(r"group (\w+): 3 students", grader(course, "report", "I.3").stdout)
    written = grader(course, "adopt", "I.3", "I.3.X07", group, "--hint", "Not 3.").stdout
    assert "network_degree" in written and "cubic_error_floor" not in written
    hints = [each["problems"]["I.3.X07"]["hint"] for each in grade(course, "I.3").values()]
    assert ["Not 3." in hint for hint in hints] == [True] * 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--hint", "..."], "Write the hint"),
        (["--hint", "Hm.", "--name", "../solution"], "is not a name"),
    ],
)
def test_adopt_refuses_a_wrong_call(reported, arguments, message):
    group = next(iter(groups(reported)))
    assert message in grader(reported, "adopt", "hw", "hw.1", group, *arguments, status=2).stderr


def test_adopt_writes_nothing_that_would_behave_otherwise(course):
    write_files(course, {"problems/hw.1/solution.py": LEAKY})
    adopt = ["adopt", "hw", "hw.1", next(iter(groups(course))), "--hint", "Hm."]
    assert "nothing was written" in grader(course, *adopt, status=1).stderr
    assert [path.name for path in (course / "problems/hw.1/wrong").iterdir()] == ["absolute.py"]


def test_pages_work_offline_fit_the_screen_and_keep_text_as_text(reported, browser):
    width = 360
    (odd,) = reported.glob("grades/hw-feedback/_b__~*.html")
    absolute = reported / "grades/hw-feedback/absolute.html"
    tab = browser.new_page(offline=True, viewport={"width": width, "height": 800})
    requests, complaints = [], []
    tab.on("request", lambda request: request.url.startswith("data:") or requests.append(request))
    tab.on("console", lambda message: complaints.append(message.text))
    paths = [odd, *reported.glob("grades/hw-*.html"), absolute]
    for path in paths:
        tab.goto(path.as_uri())
        tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert tab.evaluate("document.documentElement.scrollWidth") <= width
        assert tab.locator("script, [onerror], [style]").count() == 0
        assert ("<script>" in tab.inner_text("main")) == (path != absolute)
    assert (len(requests), complaints) == (len(paths), [])
    above, below = (part.bounding_box() for part in tab.locator("mfrac > *").all())
    assert above["y"] + above["height"] <= below["y"]
    assert tab.locator("img.picture").bounding_box()["width"] > 200
    tab.close()


def test_nothing_is_folded_or_cut_off_in_print(reported, browser):
    tab = browser.new_page(viewport={"width": 600, "height": 800})
    tab.emulate_media(media="print")
    for name in ("hw-feedback/original.html", "hw-class.html", "hw-similarity.html"):
        tab.goto((reported / "grades" / name).as_uri())
        blocks = tab.locator("pre, .prose, .sides, details p")
        assert blocks.count()
        assert blocks.evaluate_all(
            "all => all.every(e => e.checkVisibility() && e.scrollWidth <= e.clientWidth + 1)"
        ), name
    tab.close()
