"""What the library page's script does for a visitor."""

import html
import re

from library.models import Video


def titles(visitor, **query):
    """Of the tiles, in their order."""
    found = re.findall(r'aria-label="Select (?!none")(.*?)"', visitor.get("/library/", query).text)
    return list(map(html.unescape, found))


def act(visitor, action, videos, **fields):
    return visitor.send(f"/library/{action}/", videos=",".join(str(each.id) for each in videos), **fields)


def stored(column):
    return dict(Video.objects.values_list("title", column))
