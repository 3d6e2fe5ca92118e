"""Cancelling and retrying work, the status page, a full disk, and leaving."""

import errno
import zipfile

from playwright.sync_api import expect

from feedback import log
from feedback.models import Entry
from library.jobs import queue
from library.models import Analysis, Job
from tests.admin import PASSWORD
from tests.browser.axe import assert_accessible
from tests.web.conftest import Visitor


def test_work_is_followed_cancelled_and_tried_again_on_its_page_and_the_status_page(visit):
    owner, admin = Visitor("owner"), Visitor("admin", "admin")
    video = owner.stock(rallies=4)
    Analysis.objects.all().delete()
    queue.add("inspect", video)
    home, status = visit(owner, "/"), visit(admin, "/status/")
    task = home.locator(f"#task-{video.id}")

    queue.report(queue.claim(Job.objects.get().id), "Checking the file", 0.4)
    expect(task).to_contain_text("Checking the file · 40%")
    expect(status.locator("#queues")).to_contain_text("Checking the file · 40%")
    task.get_by_role("button", name="Cancel").click()
    expect(task.get_by_role("button", name="Remove")).to_be_visible()
    expect(status.locator("#failures")).to_contain_text("It was cancelled.")
    assert_accessible(status)

    status.locator("#failures").get_by_role("button").click()
    expect(task).to_contain_text("Waiting its turn")
    status.locator("#queues").get_by_role("button").click()
    task.get_by_role("button", name="Try again").click()
    expect(status.locator("#failures")).to_contain_text("None.")


def test_a_mark_waits_out_a_full_disk_and_then_leaves_with_its_account(visit, monkeypatch):
    owner, append, refusals = Visitor("owner"), log.append, iter(range(3))
    owner.user.set_password(PASSWORD)
    owner.user.save()
    owner.force_login(owner.user)
    video = owner.stock(rallies=4)

    def on_a_full_disk(*arguments, **columns):
        if next(refusals, None) is not None:
            raise OSError(errno.ENOSPC, "No space left on device")
        return append(*arguments, **columns)

    monkeypatch.setattr(log, "append", on_a_full_disk)
    page = visit(owner, "/library/")
    mark = f"/videos/{video.id}/marks/", {"start_s": 5, "end_s": 15, "satisfying": "true"}
    assert page.evaluate("async (mark) => (await import('/static/js/outbox.js')).send(...mark)", list(mark))
    assert Entry.objects.count() == 1

    page.goto(page.url.replace("/library/", "/your-data/"))
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download your data").click()
    with zipfile.ZipFile(download.value.path()) as zipped:
        assert b'"satisfying": true' in zipped.read("marks.json")
    page.get_by_label("Your password").fill(PASSWORD)
    page.get_by_label("I understand").check()
    page.get_by_role("button", name="Delete my account").click()
    expect(page.get_by_role("heading", name="Your account is deleted")).to_be_visible()
    assert not Entry.objects.exists()
