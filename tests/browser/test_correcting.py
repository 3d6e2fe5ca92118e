"""Correcting rallies by mouse, by keys and by touch, on a clip whose frames carry their own time."""

from fractions import Fraction

import pytest
from playwright.sync_api import expect

from library.models import Edit, Job
from tests.browser.axe import assert_accessible
from tests.browser.steps import connected, eventually, on_screen_s
from tests.engine.media.clips import write_clip
from tests.streamed import ranked
from tests.web.conftest import Visitor, do_jobs
from tests.web.corrections.steps import sheet, spans

RATE = Fraction(30_000, 1001)
FOUND = [(0.5, 1.5), (2.5, 3.5), (4.5, 5.5)]


def frame_s(number):
    return round(float(number / RATE), 3)


@pytest.fixture
def owner(site):
    return Visitor("owner")


@pytest.fixture
def video(owner, tmp_path):
    return ranked(owner.user, write_clip(tmp_path / "clip.mp4", rate=RATE, sound=None), FOUND)


def ready(page):
    """The page asks the worker to get ready, which lists the frames."""
    connected(page)
    eventually(page, Job.objects.filter(kind="measure").exists)
    do_jobs()
    expect(page.locator("#bench[data-frames-known]")).to_be_visible()
    expect(page.locator("#chosen-title")).to_have_text("Rally 2 of 3")


def point(page, time_s, down_px=50):
    close_up = page.locator("#close-up")
    box, (start_s, length_s) = close_up.bounding_box(), view(page)
    return box["x"] + box["width"] * (time_s - start_s) / length_s, box["y"] + down_px


def view(page):
    return page.locator("#close-up").evaluate("each => [+each.dataset.start, +each.dataset.length]")


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)


def measured(page, video):
    expect(page.locator("#progress")).not_to_have_text("Saving…")
    do_jobs()
    expect(page.locator("#progress")).not_to_have_text("Measuring…")
    return spans(video)


def shows_frame(page, number):
    screen = page.locator("#player")
    eventually(page, lambda: on_screen_s(screen) == pytest.approx(frame_s(number), abs=0.012))


def test_by_mouse_and_by_keys(visit, owner, video):
    page = visit(owner, f"{video.get_absolute_url()}#t=2.6", viewport={"width": 1100, "height": 900})
    eventually(page, lambda: page.locator("#player").evaluate("v => v.currentTime > 2"))
    page.get_by_role("link", name="Correct the rallies").click()
    page.wait_for_url("**/correct/#t=*")
    ready(page)
    press, title = page.keyboard.press, page.locator("#chosen-title")

    # The handle is taken a little beside the edge, and keeps that distance.
    (x, y), (to_x, _) = point(page, 3.5), point(page, frame_s(120))
    drag(page, (x + 5, y), (to_x + 5, y))
    shows_frame(page, 119)
    page.mouse.up()
    page.mouse.click(*point(page, frame_s(90) + 0.01))
    page.get_by_role("button", name="Split").click()
    expect(title).to_have_text("Rally 3 of 4")
    assert measured(page, video) == [FOUND[0], (2.5, frame_s(90)), (frame_s(90), frame_s(120)), FOUND[2]]
    assert_accessible(page)

    (x, y), made = point(page, frame_s(120)), Edit.objects.count()
    drag(page, (x + 5, y), point(page, 3.6))
    press("Escape")
    page.mouse.up()
    expect(page.get_by_role("slider", name="End")).to_have_attribute("aria-valuenow", str(frame_s(120)))
    assert (measured(page, video)[2][1], Edit.objects.count()) == (frame_s(120), made)

    page.mouse.dblclick(*point(page, 1.8))
    expect(title).to_have_text("Rally 2 of 5")
    page.get_by_role("button", name="Undo").click()
    page.keyboard.down("Shift")
    drag(page, point(page, frame_s(50) + 0.01), point(page, frame_s(70) + 0.01))
    page.mouse.up()
    page.keyboard.up("Shift")
    assert measured(page, video)[1] == (frame_s(50), frame_s(70))
    page.get_by_role("button", name="Play it").click()
    expect(page.locator("#play")).to_have_accessible_name("Play")
    shows_frame(page, 69)
    press("z")

    whole_s, under = view(page)[1], point(page, 3)
    page.mouse.move(*under)
    page.mouse.wheel(0, -300)
    eventually(page, lambda: view(page)[1] == pytest.approx(whole_s / 2))
    assert point(page, 3) == pytest.approx(under, abs=2)
    drag(page, point(page, 3, 100), point(page, 2.5, 100))
    page.mouse.up()
    assert point(page, 3.5) == pytest.approx(under, abs=3)

    for key in ("z", "Control+z", "n", "[", "ArrowRight", "ArrowRight", "Shift+ArrowLeft"):
        press(key)
    shows_frame(page, 126)
    for key in ("Escape", "p", "p", "m", "x"):
        press(key)
    expect(title).to_have_text("Rally left out")
    assert measured(page, video) == [(frame_s(126), 5.5)]
    for key in ("z", "z", "y", "Shift+ArrowRight", "Shift+ArrowRight", "i"):
        press(key)
    assert measured(page, video) == [(frame_s(35), 3.5), (frame_s(126), 5.5)]

    # What is changed with no connection shows at once, and is sent later.
    page.context.set_offline(True)
    for key in ("j", "a"):
        press(key)
    expect(title).to_have_text("Rally 1 of 3")
    page.context.set_offline(False)
    assert measured(page, video)[0] == (0, frame_s(35))
    assert sheet(owner, video)["changes"][-1]["kind"] == "add"
    press("?")
    expect(page.get_by_role("dialog", name="Keys")).to_contain_text("Split at the playhead")


def test_by_touch_on_a_phone(visit, owner, video):
    phone = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
    ready(page := visit(owner, f"/videos/{video.id}/correct/#t=2.6", **phone))
    session = page.context.new_cdp_session(page)

    def touch(*moments):
        for kind, fingers in zip(("touchStart", "touchMove", "touchEnd"), (*moments, []), strict=True):
            points = [{"x": x, "y": y} for x, y in fingers]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    whole_s = view(page)[1]
    touch([point(page, 2.5, 100), point(page, 3.5, 100)], [point(page, 2, 100), point(page, 4, 100)])
    eventually(page, lambda: view(page)[1] == pytest.approx(whole_s / 2, rel=0.05))
    (x, y), (to_x, _) = point(page, 2.5), point(page, 2)
    touch([(x - 10, y)], [(to_x - 10, y)])
    expect(page.locator("#changes li")).to_have_count(1)
    assert measured(page, video)[1] == pytest.approx((2, 3.5), abs=0.04)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
