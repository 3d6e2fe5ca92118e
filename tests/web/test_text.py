"""What people type stays text, in every page, figure, download and header."""

import csv
import io
import json
import re
from email.message import Message
from html.parser import HTMLParser
from pathlib import PurePosixPath
from xml.etree import ElementTree

from tests.web.access.walking import requests, text_of, unpacked
from tests.web.access.world import PRIVATE, SECRET, World

NAMED = {
    *(f"{SECRET}-{each}" for each in ("title", "file", "collection", "players", "tags", "event")),
    *(f"{SECRET}-{each}" for each in ("sport", "side", "note", "label", "error")),
    *(f"{PRIVATE}-{each}" for each in ("profile", "reel", "token")),
    *("user-owner", "heading", "study"),
}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tag, self.faults, self.figures = {}, [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tag = dict(attrs)
        if any(name.startswith("hx") for name in self.tag):
            self.faults.append(self.get_starttag_text())

    def handle_data(self, data):
        if self.tag.pop("id", "") == "figures":
            self.figures = json.dumps(json.loads(data))


def faults_in_a_file(name, body):
    text, ending = body.decode("utf-8-sig", "replace"), PurePosixPath(name).suffix
    if ".." in name.split("/") or name.startswith("/") or not name.isprintable():
        yield f"a file is named {name!r}"
    if ending == ".csv":
        yield from (cell for row in csv.reader(io.StringIO(text)) for cell in row if cell.startswith("="))
    elif ending == ".xml":  # a workbook's parts too, where `f` is a formula
        tags = {each.tag for each in ElementTree.fromstring(body).iter()}
        yield from (tag for tag in tags if tag == "b" or tag.endswith("main}f"))
    elif ending in (".json", ".otio"):
        json.loads(text)
    elif ending in (".edl", ".txt", ".vtt", ".ffmeta"):
        yield from re.findall(f"(?m)^(?:{SECRET}|{PRIVATE}).*", text)
        yield from re.findall("<b hx>", text) if ending == ".vtt" else ()


def faults_in(answer):
    policy = answer.headers["Content-Security-Policy"]
    if "default-src 'self'" not in policy or "unsafe" in policy:
        yield policy
    if answer.headers["X-Content-Type-Options"] != "nosniff":
        yield "its type may be guessed"
    if answer.headers["Content-Type"].startswith("text/html"):
        yield from (page := Page(answer.body.decode())).faults
        yield from re.findall("<b hx>", page.figures)  # Plotly reads tags in its labels
    if disposition := answer.headers.get("Content-Disposition"):
        (header := Message())["Content-Disposition"] = disposition
        if len(header.get_params(header="Content-Disposition")) != 2 or "/" in header.get_filename():
            yield disposition
        for name, body in unpacked(answer.body, header.get_filename()):
            yield from faults_in_a_file(name, body)


def test_hostile_names_stay_text_everywhere(tmp_path, settings):
    settings.PUBLIC_URL = "https://video.example.org"
    world, faults, seen, labelled = World(tmp_path), [], set(), set()
    for request in requests(world.ids):
        for party in request.rule.who & {"owner", "admin"} if request.rule.method == "GET" else ():
            if (answer := request.send(world.parties[party])).status_code == 200:
                faults += [(str(request), fault) for fault in faults_in(answer)]
                text = text_of(answer)
                seen |= {each for each in NAMED if re.search(f"hx.{{1,20}}{each}", text, re.S)}
                if request.rule.is_page and "&lt;b hx" in Page(answer.text).figures:
                    labelled.add(request.name)
    assert not faults
    assert seen == NAMED
    assert "compare_profiles" in labelled
