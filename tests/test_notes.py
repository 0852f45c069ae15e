"""Who may read a note, and whose fault it tells of, do not depend on its words."""

import msgspec

from grader.notes import Note, anonymous, for_student, grades, grading, intake, notebook


def test_rewording_a_flag_does_not_change_who_reads_it(monkeypatch):
    own, about_another = grades.late(2, 0.2), notebook.wrong_variant("ann")
    monkeypatch.setattr(grades.late, "wording", lambda days, share: "overdue")
    monkeypatch.setattr(notebook.wrong_variant, "wording", lambda drawn_for: f"cell 1: {drawn_for}")
    assert [str(note) for note in for_student([own, about_another])] == ["overdue"]


def test_rewording_an_error_does_not_change_whose_fault_it_is(monkeypatch):
    monkeypatch.setattr(grading.grader_fault, "wording", lambda cause: f"hw.ipynb {cause}")
    error = grading.grader_fault("met a secret path")
    assert error.fault == "grader"
    assert for_student([error]) == []


def test_a_marker_can_read_a_flag_without_learning_whose_it_is():
    flags = [
        notebook.wrong_variant("ann"),
        intake.unsettled("ashann (Canvas 7)", ["Ann Ash (ann)"]),
        intake.passed_over(3, "ann.ipynb", None),
        intake.passed_over(3, "ann.pdf", intake.unusable("ann.pdf is no notebook")),
    ]
    assert [("ann" in str(flag), "ann" in str(anonymous(flag))) for flag in flags] == [
        (True, False)
    ] * 4


def test_a_note_comes_back_from_json_as_it_was():
    note = grades.held("hw.1", grades.late(1, 0.1))
    assert {msgspec.json.decode(msgspec.json.encode(note), type=Note)} == {note}
    assert str(note) == "hw.1 is held for review: late by 1 day: 10% off"
