"""From a file's bytes to the cells under its known columns. Nothing is interpreted yet."""

import csv
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, time, timedelta
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

import charset_normalizer

from ranking.sheets.headers import columns_of, lacking
from ranking.sheets.quoting import quoted
from reelrank.errors import BadInput
from reelrank.spreadsheets import unguarded

LIMIT_BYTES, LIMIT_ROWS = 15 * 10**6, 100_000
TOO_LARGE = f"A label file holds at most {LIMIT_BYTES // 10**6} MB. Split this one by video."
_TOO_LONG = f"A label file holds at most {LIMIT_ROWS:,} rows. Split this one by video."
_UNPACKED_BYTES, _BESIDE_SHEETS_BYTES = 120 * 10**6, 10**7
_HEADER_LINES, _WIDEST, _LONGEST_CELL, _MOST_PARTS = 50, 256, 1000, 1000
_LAST_LINE = 2**20  # of a worksheet

Cell: TypeAlias = str | float
"""A float where a workbook holds a number, which needs no parsing."""

_Lines: TypeAlias = Iterator[tuple[int, Sequence[Any]]]


class Record(NamedTuple):
    sheet: str
    line: int
    cells: dict[str, Cell]
    """By column. `surplus` holds what lies beyond the header of a CSV file."""


class Contents(NamedTuple):
    records: list[Record]
    notes: list[str]
    commas: bool = False
    """Whether commas part the cells, so that a point in a number is a decimal point."""


class _NoTable(BadInput):
    """A workbook may have other sheets beside its labels."""


def read(data: bytes) -> Contents:
    if len(data) > LIMIT_BYTES:
        raise BadInput(TOO_LARGE)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput("This is an old XLS workbook, or one with a password. Save it as plain XLSX or CSV.")
    contents = _archive(data) if data.startswith(b"PK\x03\x04") else _csv(data, "")
    if not contents.records:
        raise BadInput("The file has a header, but no rows under it.")
    return contents


def _archive(data: bytes) -> Contents:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        parts = archive.infolist()
        if len(parts) > _MOST_PARTS or sum(part.file_size for part in parts) > _UNPACKED_BYTES:
            raise BadInput(f"The file unpacks to over {_UNPACKED_BYTES // 10**6} MB or {_MOST_PARTS} parts.")
        if "xl/workbook.xml" in archive.namelist():
            _check_size(archive)
            return _workbook(data)
        names = [name for name in archive.namelist() if re.search(r"(^|/)[^./][^/]*\.csv$", name, re.I)]
        if not names:
            raise BadInput("This is no XLSX workbook, and holds no CSV file. Save it as XLSX or CSV.")
        return _joined(names, lambda name: _csv(archive.read(name), name))
    except BadInput:
        raise
    except (zipfile.BadZipFile, zlib.error, *_DAMAGE) as error:
        raise BadInput("The file is damaged or cut short. Save it again, as XLSX or CSV.") from error


# zipfile and openpyxl have no errors of their own for most of what can be wrong inside a file.
_DAMAGE = (EOFError, LookupError, OSError, RuntimeError, SyntaxError, TypeError, ValueError)


def _check_size(archive: zipfile.ZipFile) -> None:
    """Counting takes a hundredth of the time of parsing."""
    parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
    sheets = [part for part in parts if part.filename.startswith("xl/worksheets/")]
    if sum(archive.read(part).count(b"row>") for part in sheets) > LIMIT_ROWS + _HEADER_LINES:
        raise BadInput(_TOO_LONG)
    beside = sum(part.file_size for part in parts) - sum(part.file_size for part in sheets)
    if beside > _BESIDE_SHEETS_BYTES or any(p.file_size > 10**6 + 100 * p.compress_size for p in sheets):
        raise BadInput("The workbook unpacks to far more than labels need. Copy them into a new one.")


def _joined(names: Sequence[str], contents_of: Callable[[str], Contents]) -> Contents:
    records, notes, commas, refusals = [], [], True, []
    for name in names:
        try:
            part = contents_of(name)
        except _NoTable as error:
            refusals.append(f"In {quoted(name)}: {error}" if names[1:] else str(error))
            notes.append(f"{quoted(name)} holds no table of labels, and is left out.")
            continue
        records += part.records
        notes += [note for note in part.notes if note not in notes]
        commas &= part.commas
        if len(records) > LIMIT_ROWS:
            raise BadInput(_TOO_LONG)
    if len(refusals) == len(names):
        raise BadInput(" ".join(refusals[:3]) or "The workbook has no visible sheet.")
    return Contents(records, notes, commas)


def _csv(data: bytes, name: str) -> Contents:
    encodings = ["utf_8", "utf_16", "cp1252"]
    text = str(charset_normalizer.from_bytes(data, cp_isolation=encodings, threshold=100).best() or "")
    if data and (not text or "\0" in text):
        raise BadInput("This is neither XLSX nor text. Save it as XLSX, or as CSV in UTF-8.")
    if max(text.count("\n"), text.count("\r")) > 3 * LIMIT_ROWS:  # some may be empty, or within cells
        raise BadInput(_TOO_LONG)
    top = text[:100_000]
    delimiter = max(",;\t|", key=lambda each: _known_columns(top, each))
    records = _records(name, _csv_lines(text, delimiter), _csv_cell, delimited=True)
    return Contents(records, [], delimiter == ",")


def _known_columns(text: str, delimiter: str) -> int:
    rows = islice(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter), _HEADER_LINES)
    return next((len(found) for row in rows if (found := columns_of(row[:_WIDEST]))), 0)


def _csv_lines(text: str, delimiter: str) -> _Lines:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadInput(f"Line {line}: A quotation mark is not closed where its cell ends.") from error


def _csv_cell(text: str) -> Cell:
    return unguarded(text[:_LONGEST_CELL])


def _workbook(data: bytes) -> Contents:
    from openpyxl import load_workbook  # slow to import, and seldom needed
    from openpyxl.utils.escape import unescape

    def contents_of(name: str) -> Contents:
        def cell_of(cell: Any) -> Cell:
            if isinstance(cell.value, str):
                return unescape(cell.value[:_LONGEST_CELL]).encode(errors="replace").decode()
            if isinstance(cell.value, time | timedelta | datetime):
                shown = _clock(cell.value, cell.number_format)
                if shown.count(":") == 1:
                    notes[:] = ["Time cells that show two parts, such as 2:03, are minutes and seconds."]
                return shown
            return float(cell.value) if type(cell.value) in (int, float) else str(cell.value or "")

        notes: list[str] = []
        rows = sheets[name].iter_rows(max_row=_LAST_LINE, max_col=_WIDEST)
        return Contents(_records(name, enumerate(rows, 1), cell_of, delimited=False), notes)

    with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which do not matter here
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        sheets = {sheet.title: sheet for sheet in book.worksheets if sheet.sheet_state == "visible"}
        return _joined(list(sheets), contents_of)


def _clock(value: time | timedelta | datetime, number_format: str) -> str:
    """As it was typed. Excel stores a typed 2:03 as two hours, and shows it as 2:03."""
    from openpyxl.utils.datetime import to_excel

    if isinstance(value, datetime) and value.year > 1904:
        return value.date().isoformat()
    if (total_s := round(to_excel(value) * 86400, 3)) < 0:  # type: ignore[no-untyped-call]
        return str(total_s)
    hours, minutes, seconds = int(total_s // 3600), int(total_s // 60 % 60), total_s % 60
    if not seconds and "ss" not in number_format.lower():
        return f"{hours}:{minutes:02}"
    return f"{hours}:{minutes:02}:{seconds:06.3f}".rstrip("0").rstrip(".")


def _records(sheet: str, lines: _Lines, cell_of: Callable[[Any], Cell], delimited: bool) -> list[Record]:
    header, columns = _header(([str(cell_of(each)) for each in row[:_WIDEST]] for _, row in lines))
    titles = {column: header[at] for column, at in columns.items()}
    records = []
    for line, row in lines:
        cells = {column: cell_of(row[at]) if at < len(row) else "" for column, at in columns.items()}
        if cells == titles or not any(str(cell).strip() for cell in cells.values()):
            continue
        if delimited and (surplus := "".join(row[len(header) :]).strip()):
            cells["surplus"] = surplus[:_LONGEST_CELL]
        records.append(Record(sheet, line, cells))
        if len(records) > LIMIT_ROWS:
            raise BadInput(_TOO_LONG)
    return records


def _header(rows: Iterable[list[str]]) -> tuple[list[str], dict[str, int]]:
    cause = "No header names a start, an end and a score, with times in seconds or as 1:02:03."
    for row in islice(rows, _HEADER_LINES):
        if not (columns := columns_of(row)):
            continue
        if not (missing := lacking(columns)):
            return row, columns
        cause = f"The header lacks {missing} column. It has: {quoted(', '.join(filter(None, row)), 200)}."
    raise _NoTable(cause)
