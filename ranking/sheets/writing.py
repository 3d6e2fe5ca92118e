"""Tables as CSV, XLSX or a ZIP of CSV files. Text stays text in each."""

import io
import re
import zipfile
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from reelrank.spreadsheets import csv_file, guarded

Value: TypeAlias = str | float | bool | None

# What XML cannot hold or would change, and text that looks like XLSX's escape for those.
_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


class Table(NamedTuple):
    name: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Value]]


def as_csv(table: Table) -> bytes:
    return csv_file((table.columns, *table.rows))


def as_zip(tables: Sequence[Table]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for table in tables:
            archive.writestr(f"{table.name.lower()}.csv", as_csv(table))
    return file.getvalue()


def as_xlsx(tables: Sequence[Table]) -> bytes:
    from openpyxl import Workbook  # slow to import, and seldom needed
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def as_text(sheet: Any, text: str) -> Any:
        cell = WriteOnlyCell(sheet, _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", text))
        cell.data_type = "s"
        if guarded(text) != text:
            cell.quotePrefix = True  # or editing the cell would make it a formula
        return cell

    book = Workbook(write_only=True)
    for table in tables:
        sheet = book.create_sheet(table.name)
        sheet.freeze_panes = "A2"
        for at, column in enumerate(zip(table.columns, *table.rows[:200], strict=True), 1):
            longest = max(len(str(value)) for value in column)
            sheet.column_dimensions[get_column_letter(at)].width = min(longest, 40) + 3
        for row in (table.columns, *table.rows):
            sheet.append([as_text(sheet, each) if isinstance(each, str) else each for each in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
