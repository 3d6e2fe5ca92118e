"""What an admin does with label files."""

import csv
import io
import re

from openpyxl import Workbook

from library.models import Video
from ranking.labels import names_of, ratings_of

FILES = "/training/files/"


def upload(admin, content, **fields):
    """The answer to the upload, which is the preview unless the file is refused whole."""
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    file.name = "labels.csv"
    return admin.post(FILES, {"file": file, **fields}, follow=True)


def preview(admin, content, **choices):
    response = upload(admin, content)
    assert response.status_code == 200, response.context["cause"]
    return admin.get(response.request["PATH_INFO"], choices) if choices else response


def confirm(admin, shown):
    digest = re.search(r'name="digest" value="(\w+)"', shown.text)
    assert digest, shown.context["plan"].problems
    return admin.post(shown.wsgi_request.get_full_path(), {"digest": digest[1]})


def bring(admin, content, **choices):
    """Returns the address that undoes it."""
    shown = preview(admin, content, **choices)
    assert confirm(admin, shown).status_code == 302
    return shown.request["PATH_INFO"] + "undo/"


def export(admin, format="csv", **options):
    response = admin.get(f"{FILES}export/", {"format": format, **options})
    assert response.status_code == 200
    return response.content


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def workbook(**sheets):
    """A cell may be a pair of its value and its format."""
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for line, row in enumerate(rows, 1):
            for column, cell in enumerate(row, 1):
                value, number_format = cell if isinstance(cell, tuple) else (cell, None)
                written = sheet.cell(line, column, value)
                written.number_format = number_format or written.number_format
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def scores(video):
    """As training reads them, by rater's name and rally."""
    found = ratings_of(Video.objects.filter(pk=video.pk))
    words = found[0].words if found else {}
    names = {rater: rater if isinstance(rater, str) else name for rater, name in names_of(words).items()}
    return {(names[rater], index): word.score for rater, own in words.items() for index, word in own.items()}
