"""Reads class lists as people save them, changes cells in them, and writes new tables."""

import codecs
import csv
import io
import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from grader.errors import GraderError, WrongCall
from grader.files import replacing
from grader.lms.entries import File, on_disk
from grader.lms.headers import identify

Cell = str | float | None
Changes = Mapping[tuple[int, int], float]  # New numbers, by row and column.

_MAX_BYTES = 50_000_000
_MAX_ROWS = 200_000
_HEADER_WITHIN = 50  # Rows with text, from the top.
_SEPARATORS = ",;\t|"
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx, and the older .xls.
# Given every encoding to choose from, a detector misreads short lists of Western names.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
# East Asian keyboards type full-width digits, letters and points, as in ７．５.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0: None}
_FORMULA = re.compile(r"\s*(?!-$|[+-]\d+([.,]\d+)?$)[=+\-@]|[\t\r]")


@dataclass(frozen=True)
class CsvStyle:
    """How a CSV file was saved, so that a changed copy can be saved in the same way."""

    separator: str = ","
    line_end: str = "\r\n"
    quotes_all: bool = False
    encoding: str = "utf_8"
    byte_order_mark: bool = False


@dataclass(frozen=True)
class Table:
    path: Path
    rows: list[list[str]]  # All of them, also titles and empty ones.
    header_row: int
    source: CsvStyle | str  # Or the name of a workbook's sheet.

    @property
    def header(self) -> list[str]:
        width = len(self.rows[self.header_row])
        return [self.cell(self.header_row, column) for column in range(width)]

    @property
    def body(self) -> range:
        return range(self.header_row + 1, len(self.rows))

    def cell(self, row: int, column: int | None) -> str:
        cells = self.rows[row]
        text = cells[column] if column is not None and column < len(cells) else ""
        return " ".join(text.translate(_PLAIN).split())


def read_table(path: Path) -> Table:
    """Takes the separator, sheet and header row that name the most columns about students."""
    file = on_disk(path)
    if not isinstance(file, File):
        raise GraderError(f"{path} is a folder. Name a .csv or .xlsx file.")
    if file.size > _MAX_BYTES:
        raise _too_large(path)
    data = file.read(_MAX_BYTES)
    if not data.startswith(_WORKBOOK_SIGNATURES):
        return _read_csv(path, data)
    from grader.lms.workbooks import read_sheets

    sheets = read_sheets(path, _MAX_ROWS)
    sheet, header_row = _find_header(path, sheets)
    return Table(path, sheets[sheet], header_row, sheet)


def ends_with_columns(titles: Sequence[str], path: Path) -> bool:
    """Recognises a table of ours."""
    try:
        return read_table(path).header[-len(titles) :] == list(titles)
    except GraderError:
        return False


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Writes .csv or .xlsx. No text becomes a formula."""
    table = [header, *rows]
    if path.suffix.lower() == ".xlsx":
        from grader.lms.workbooks import write_workbook

        write_workbook(path, table)
    elif path.suffix.lower() == ".csv":
        texts = [[_csv_cell(cell) for cell in row] for row in table]
        # Excel garbles accents unless a byte-order mark comes first.
        has_accents = not all(text.isascii() for row in texts for text in row)
        _write_csv(path, texts, CsvStyle(byte_order_mark=has_accents))
    else:
        raise WrongCall(f"{path}: a table is written as .csv or .xlsx. Change the extension.")


def write_changed(table: Table, output: Path, changes: Changes, decimal_mark: str) -> None:
    """Writes a copy of the table with new numbers in some cells."""
    to_workbook = output.suffix.lower() == ".xlsx"
    if isinstance(table.source, str) and to_workbook:
        from grader.lms.workbooks import change_workbook

        change_workbook(table.path, table.source, output, changes)
    elif isinstance(table.source, CsvStyle) and not to_workbook:
        texts = {at: _csv_cell(value).replace(".", decimal_mark) for at, value in changes.items()}
        _write_csv(output, _changed_rows(table, texts), table.source)
    else:
        write_table(output, table.header, _changed_rows(table, changes)[table.body.start :])


def _changed_rows(table: Table, changes: Mapping[tuple[int, int], Cell]) -> list[list[Cell]]:
    rows: list[list[Cell]] = [list(row) for row in table.rows]
    for (row, column), value in changes.items():
        while len(rows[row]) <= column:
            rows[row].append("")
        rows[row][column] = value
    return rows


def _read_csv(path: Path, data: bytes) -> Table:
    text, style = _decode(path, data)
    lines = io.StringIO(text, newline="").readlines()
    if len(lines) > _MAX_ROWS:
        raise _too_large(path)
    try:
        tops = {
            separator: list(csv.reader(lines[:1000], delimiter=separator, skipinitialspace=True))
            for separator in _SEPARATORS
        }
        separator, header_row = _find_header(path, tops)
        # Spaces are part of a cell, except in a typed list such as `7, "Doe, Jane"`.
        is_spaced = re.search(f'(^|{re.escape(separator)}) +"', text, re.MULTILINE) is not None
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=is_spaced)
        rows, start = [], 0
        for index, row in enumerate(reader):
            record = "".join(lines[start : reader.line_num])
            if reader.line_num - start > 1 and record.count('"') % 2:
                raise GraderError(
                    f'{path}, row {index + 1}: a quote (") is never closed. Remove it.'
                )
            if index == header_row:
                line_end = record[len(record.rstrip("\r\n")) :]
                quotes_all = record.count('"') >= 2 * len(row)
                style = replace(style, line_end=line_end, quotes_all=quotes_all)
            rows.append(row)
            start = reader.line_num
    except csv.Error as error:
        raise GraderError(f"{path} is not a table ({error}). Save it again as CSV.") from error
    return Table(path, rows, header_row, replace(style, separator=separator))


def _decode(path: Path, data: bytes) -> tuple[str, CsvStyle]:
    from charset_normalizer import from_bytes

    # A table is mostly digits and separators, which the usual threshold takes for noise.
    match = from_bytes(data, threshold=1, cp_isolation=_ENCODINGS).best()
    if match is None:
        raise GraderError(
            f'{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as "CSV UTF-8".'
        )
    encoding = match.encoding
    if encoding == "utf_16":  # A copy must keep the order of the bytes.
        encoding = "utf_16_be" if data.startswith(codecs.BOM_UTF16_BE) else "utf_16_le"
    return str(match), CsvStyle(encoding=encoding, byte_order_mark=match.bom)


def _write_csv(path: Path, rows: Iterable[Sequence[Cell]], style: CsvStyle) -> None:
    text = io.StringIO()
    if style.byte_order_mark:
        text.write("\N{ZERO WIDTH NO-BREAK SPACE}")
    quoting: Literal[0, 1] = csv.QUOTE_ALL if style.quotes_all else csv.QUOTE_MINIMAL
    for row in rows:
        # Older Pythons quote only the line breaks that are in the terminator, so it has both.
        csv.writer(line := io.StringIO(), delimiter=style.separator, quoting=quoting).writerow(row)
        text.write(line.getvalue().removesuffix("\r\n") + style.line_end)
    with replacing(path) as stream:
        stream.write(text.getvalue().encode(style.encoding, errors="replace"))


def _find_header(path: Path, readings: Mapping[str, list[list[str]]]) -> tuple[str, int]:
    """Returns the reading, which is a separator or a sheet, and the header's row in it."""
    best, best_merit = None, (0, 0)
    for reading, rows in readings.items():
        filled = (index for index, row in enumerate(rows) if any(row))
        for index in itertools.islice(filled, _HEADER_WITHIN):
            known = len(identify(rows[index]).columns)
            # Between two rows that name as many columns, the narrower one is a title.
            merit = (known, sum(map(bool, rows[index])))
            if known and merit > best_merit:
                best, best_merit = (reading, index), merit
    if best is None:
        raise GraderError(
            f"{path} has no header row that says who the students are. "
            "Give it one, with a column such as ID, Username, Name or Email."
        )
    return best


def _csv_cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return f"'{cell}" if _FORMULA.match(cell) else cell
    return "" if cell is None else f"{cell:.6f}".rstrip("0").rstrip(".")


def _too_large(path: Path) -> GraderError:
    return GraderError(
        f"{path} is too large for a class list: the limit is {_MAX_BYTES // 10**6} MB and "
        f"{_MAX_ROWS:,} rows. Export only this course."
    )
