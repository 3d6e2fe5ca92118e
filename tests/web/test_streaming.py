import pytest
from asgiref.sync import async_to_sync

from tests.stocked import CONTENT

SIZE = len(CONTENT)


@async_to_sync
async def body(response):
    return b"".join([block async for block in response.streaming_content])


@pytest.mark.parametrize(
    ("asked", "start", "stop"),
    [("0-1", 0, 2), ("5-", 5, SIZE), ("-7", SIZE - 7, SIZE), ("9-99999999", 9, SIZE), ("0-0", 0, 1)],
)
def test_a_range_gets_exactly_its_bytes(owner, asked, start, stop):
    response = owner.get(f"/videos/{owner.stock().id}/stream", headers={"Range": f"bytes={asked}"})
    assert response.status_code == 206
    assert response["Content-Range"] == f"bytes {start}-{stop - 1}/{SIZE}"
    assert body(response) == CONTENT[start:stop]


@pytest.mark.parametrize("headers", [{}, {"Range": "lines=1-2"}, {"Range": "bytes=0-1", "If-Range": '"old"'}])
def test_without_a_valid_range_the_whole_file_is_sent(owner, headers):
    response = owner.get(f"/videos/{owner.stock().id}/stream", headers=headers)
    assert (response.status_code, body(response)) == (200, CONTENT)


def test_a_range_past_the_end_is_refused(owner):
    assert (
        owner.get(f"/videos/{owner.stock().id}/stream", headers={"Range": f"bytes={SIZE}-"}).status_code
        == 416
    )


def test_a_file_replaced_since_its_analysis_is_not_served(owner):
    video = owner.stock()
    video.source.path.write_bytes(CONTENT[::-1])
    assert owner.get(f"/videos/{video.id}/stream").status_code == 404
    assert "moved or changed" in owner.get(video.get_absolute_url()).text


def test_safari_is_answered_as_it_needs(owner):
    url = owner.stock().analysis.stream_url
    head = owner.head(url, headers={"Accept-Encoding": "gzip"})
    assert (head["Content-Length"], head["Accept-Ranges"]) == (str(SIZE), "bytes")
    for validator in (head["ETag"], head["Last-Modified"]):
        first = owner.get(
            url, headers={"Range": "bytes=0-1", "If-Range": validator, "Accept-Encoding": "gzip"}
        )
        assert (first.status_code, first["Content-Length"], body(first)) == (206, "2", CONTENT[:2])
        assert (first["Content-Type"], first.get("Content-Encoding")) == ("video/mp4", None)
    assert owner.get(url, headers={"If-None-Match": head["ETag"]}).status_code == 304
    assert owner.get(url, headers={"Range": "bytes=-0"})["Content-Range"] == f"bytes */{SIZE}"
