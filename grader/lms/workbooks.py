"""Reads and writes Excel workbooks for grader.lms.tables. It is slow to import."""

import gc
import io
import re
import sys
import traceback
import warnings
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from grader.errors import GraderError
from grader.files import replacing

_MAX_UNPACKED = 100_000_000
_MAX_CELLS = 5_000_000


def read_sheets(path: Path, max_rows: int) -> dict[str, list[list[str]]]:
    """The text of every cell of every visible sheet."""
    sheets: dict[str, list[list[str]]] = {}
    cells = 0
    with _opened(path, values_only=True) as workbook:
        for sheet in workbook.worksheets:
            if sheet.sheet_state != "visible":
                continue
            sheet.reset_dimensions()  # Some programs state them wrongly.
            rows = sheets[sheet.title] = []
            for number, row in enumerate(sheet.iter_rows()):
                cells += len(row)
                texts = [_text(cell) for cell in row]
                if cells > _MAX_CELLS or (number >= max_rows and any(texts)):
                    raise _too_large(path)
                if number < max_rows:
                    rows.append(texts)
    return sheets


def write_workbook(path: Path, rows: Sequence[Sequence[str | float | None]]) -> None:
    workbook = openpyxl.Workbook()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = "Grades", "B2"
    for row in rows:
        sheet.append([_text_cell(sheet, v) if isinstance(v, str) else v for v in row])
    _save(workbook, path)


def change_workbook(
    path: Path, sheet: str, output: Path, changes: Mapping[tuple[int, int], float]
) -> None:
    with _opened(path, values_only=False) as workbook:
        for (row, column), value in changes.items():
            workbook[sheet].cell(row + 1, column + 1).value = value
        _save(workbook, output)


def _save(workbook: openpyxl.Workbook, path: Path) -> None:
    with replacing(path) as stream:
        # A zip that fails on the disk tries again when it is collected, and prints a traceback.
        packed = io.BytesIO()
        try:
            workbook.save(packed)
        except OSError as error:
            _collect_quietly(error)
            raise
        stream.write(packed.getvalue())


def _collect_quietly(error: OSError) -> None:
    """On a full disk openpyxl leaves its temporary file open, to fail again when collected."""
    hook, sys.unraisablehook = sys.unraisablehook, lambda _: None
    traceback.clear_frames(error.__traceback__)
    gc.collect()
    sys.unraisablehook = hook


@contextmanager
def _opened(path: Path, *, values_only: bool) -> Iterator[openpyxl.Workbook]:
    try:
        with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
            with zipfile.ZipFile(stream) as zipped:
                if sum(info.file_size for info in zipped.infolist()) > _MAX_UNPACKED:
                    raise _too_large(path)
            workbook = openpyxl.load_workbook(stream, read_only=values_only, data_only=values_only)
            with closing(workbook):
                yield workbook
    except GraderError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise GraderError(
            f"{path} cannot be read as an .xlsx workbook ({error}). "
            "Save it again as .xlsx or CSV, without a password."
        ) from error


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and value == int(value):
        # Excel keeps the id 00123 as the number 123 with the format 00000.
        padded = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return "" if value is None else str(value)


def _text_cell(sheet: Any, text: str) -> Any:
    cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", text) or None)
    if text:
        cell.data_type = "s"
        cell.number_format = "@"  # It stays text when someone edits it, too.
    return cell


def _too_large(path: Path) -> GraderError:
    return GraderError(f"{path} is too large for a class list. Save only its sheet of students.")
