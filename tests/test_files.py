"""No command writes over an input, another's file, or one that has been edited since."""

import shutil

import pytest

from grader.files import Outputs, WouldOverwrite, starts_with

OURS = starts_with(b"ours")


def test_a_file_is_replaced_until_it_is_edited(tmp_path):
    path = tmp_path / "out" / "a b.csv"
    for content in (b"ours 1", b"ours 2"):
        Outputs(tmp_path).write(path, content, OURS)
    path.write_bytes(b"ours 2, and a remark")
    with pytest.raises(WouldOverwrite, match=r"a b\.csv has been edited"):
        Outputs(tmp_path).write(path, b"ours 3", OURS)
    assert path.read_bytes() == b"ours 2, and a remark"
    path.unlink()
    Outputs(tmp_path).write(path, b"ours 3")
    assert path.read_bytes() == b"ours 3"


def test_the_record_holds_in_a_clone_with_other_line_ends(tmp_path):
    Outputs(tmp_path / "a").write(tmp_path / "a" / "hw.ipynb", b"one\ntwo\n")
    clone = shutil.copytree(tmp_path / "a", tmp_path / "b")
    (clone / "hw.ipynb").write_bytes(b"one\r\ntwo\r\n")
    Outputs(clone).write(clone / "hw.ipynb", b"three")
    assert (clone / "hw.ipynb").read_bytes() == b"three"


def test_an_input_is_refused_by_any_name_even_if_we_wrote_it(tmp_path):
    Outputs(tmp_path).write(path := tmp_path / "a.csv", b"ours")
    (link := tmp_path / "link.csv").symlink_to(path)
    for name in (path, link, tmp_path / "x" / ".." / "a.csv"):
        with pytest.raises(WouldOverwrite, match="inputs"):
            Outputs(tmp_path, [path]).write(name, b"new", OURS)


def test_a_file_with_no_record_must_be_recognised_and_is_kept(tmp_path):
    path, outputs = tmp_path / "a.csv", Outputs(tmp_path)
    path.write_bytes(b"theirs")
    with pytest.raises(WouldOverwrite, match="did not write"):
        outputs.write(path, b"ours 2", OURS)
    path.write_bytes(b"ours 1")
    outputs.write(path, b"ours 2", OURS)
    (copy,) = tmp_path.glob(".*/a.*.csv")
    assert (copy.read_bytes(), path.read_bytes()) == (b"ours 1", b"ours 2")
    assert str(copy) in outputs.notices()[0]


@pytest.mark.parametrize("earlier", [b"", b"ours"])
def test_an_empty_or_equal_file_needs_no_copy(tmp_path, earlier):
    (path := tmp_path / "a.csv").write_bytes(earlier)
    (outputs := Outputs(tmp_path)).write(path, b"ours", OURS)
    assert (path.read_bytes(), outputs.notices()) == (b"ours", [])
