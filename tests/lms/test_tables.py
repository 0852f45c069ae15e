import csv

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import GraderError
from grader.lms.people import Person
from grader.lms.roster import read_roster
from grader.lms.tables import read_table, write_changed, write_table

CLEAN = "id,name,email\n007,José Peña,jp@example.edu\n012,Åsa O’Brien,ao@example.edu\n"
CLASS = [
    Person("007", "José Peña", "jp@example.edu"),
    Person("012", "Åsa O’Brien", "ao@example.edu"),
]


def roster(tmp_path, content):
    path = tmp_path / "roster.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_roster(path)


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le")),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", " , ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",,\n,,,,\n")),
        "Students\nSpring term, 2027\n\n"
        + CLEAN
        + "\nTotal,,\nExported on 2027-01-02,,\nThe end\n",
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("id,name,email", "Student No.,FULL NAME,E-mail address"),
        CLEAN.replace("id,name,", "Matrikelnummer,Vorname,Name,").replace(" ", ","),
        CLEAN.replace("007", '="007"').replace("012", "'012"),
        CLEAN + CLEAN,
        CLEAN.replace("José Peña", ' "José Peña"'),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, content):
    assert roster(tmp_path, content) == CLASS


WESTERN = ["José Peña", "Åsa O’Brien", "Søren Weiß", "Élodie Côté", "Þóra Ægisdóttir", "Bo Li"]
OTHERS = ["山田 太郎", "Иван Петров", "محمد علي", "Nguyễn Văn An", "Łukasz Żółć"]


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(WESTERN + OTHERS), min_size=1, max_size=8),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"]),
    st.sampled_from(["", ",,,,,,", ",7.5,-,#,EX"]),
)
def test_names_survive_each_encoding(tmp_path_factory, names, encoding, grades):
    if encoding == "cp1252":
        names = [name for name in names if name in WESTERN] or WESTERN
    text = "id,name\n" + "".join(f"{n},{name}{grades}\n" for n, name in enumerate(names))
    people = roster(tmp_path_factory.getbasetemp(), text.encode(encoding))
    assert [person.name for person in people] == names


def test_a_workbook_with_a_cover_sheet_and_numeric_ids(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes"])
    sheet = workbook.create_sheet("Class")
    for row in (["Class list"], [], ["ID", "Name", "Email"]):
        sheet.append(row)
    for person in CLASS:
        sheet.append([int(person.id), person.name, person.email])
        sheet.cell(sheet.max_row, 1).number_format = "000"
    workbook.save(tmp_path / "roster.xlsx")
    assert read_roster(tmp_path / "roster.xlsx") == CLASS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header row"),
        ("s01,Ann Lee\n", "no header row"),
        ("id,name\n", "no students"),
        ("id,name\n1,Ann Lee\n1,Bob Roe\n", "Ann Lee .row 2. and Bob Roe .row 3."),
        ("id,name\n1.23457E+11,Ann Lee\n", "row 2: a spreadsheet has rounded"),
        ('id,name\n1,"Ann Lee\n2,Bob Roe\n', "row 2: a quote"),
        ("id\n" + "1\n" * 200_001, "too large"),
        (b"PK\x03\x04 cut short", "workbook"),
        (b"%PDF\x81\x00\x8d\xff\n", "not text"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_roster_gets_its_cause(tmp_path, content, cause):
    with pytest.raises(GraderError, match=rf"roster\.csv.*{cause}"):
        roster(tmp_path, content)


ROW = ["007", "=1+1", "@SUM(A1)", "-2+3", "Zoë\x07", 1.5, -2.0, None]


def test_text_stays_text_in_csv(tmp_path):
    write_table(tmp_path / "a.csv", ["id"], [ROW])
    rows = list(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert rows == [["id"], ["007", "'=1+1", "'@SUM(A1)", "'-2+3", "Zoë\x07", "1.5", "-2", ""]]


def test_text_stays_text_in_xlsx(tmp_path):
    write_table(tmp_path / "a.xlsx", ["id"], [ROW])
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active[2][:7]
    assert [cell.value for cell in cells] == [*ROW[:4], "Zoë\ufffd", 1.5, -2]
    assert "".join(cell.data_type for cell in cells) == "sssssnn"


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_failed_write_leaves_the_old_file(tmp_path, name):
    (tmp_path / name).write_text("old")
    with pytest.raises(ZeroDivisionError):
        write_table(tmp_path / name, ["id"], ([1 / n] for n in (1, 0)))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.text('a,;"\t\r\né', max_size=5), min_size=3, max_size=3),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.integers(0, 2),
)
def test_changing_a_cell_changes_no_other(tmp_path_factory, cells, separator, quoting, column):
    path = tmp_path_factory.getbasetemp() / "changed.csv"
    with path.open("w", newline="", encoding="utf-8") as stream:
        rows = [["id", "name", "x"], cells, cells]
        csv.writer(stream, delimiter=separator, quoting=quoting).writerows(rows)
    write_changed(read_table(path), path, {(1, column): 2.5}, ",")
    assert read_table(path).rows[1:] == [[*cells[:column], "2,5", *cells[column + 1 :]], cells]
