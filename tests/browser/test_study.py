from playwright.sync_api import expect

from feedback.studies.models import StudyEntry
from library.jobs import queue
from library.jobs.runner import execute
from library.models import Job
from tests.browser.steps import connected, eventually, player
from tests.panel import rated
from tests.stocked import give_picture
from tests.web.conftest import Visitor


def test_an_admin_makes_a_study_and_follows_a_participant_through_it(visit):
    admin, ana = Visitor("admin", "admin"), Visitor("ana")
    rated(admin, 0, rallies=20)
    give_picture(rated(admin, 1, rallies=16))
    desk = visit(admin, "/training/studies/")
    desk.get_by_role("link", name="New study").click()
    desk.get_by_label("Name").fill("Pilot")
    expect(desk.get_by_label("Feedback method")).to_be_hidden()
    for box in ("#id_videos_0", "#id_videos_1", "#id_training_0", "#id_participants_1"):
        desk.locator(box).check()
    desk.get_by_role("button", name="Create the study").click()
    connected(desk)
    execute(queue.claim(Job.objects.get().id))
    expect(desk.locator("#ra-unmarked .point").first).to_be_attached()

    page = visit(ana, "/profile/")
    page.get_by_role("link", name="Studies").click()
    page.get_by_role("link", name="Start").click()
    connected(page)
    asked = page.locator(".card[data-asked]").count()
    page.keyboard.press("x")
    eventually(page, lambda: StudyEntry.objects.exists() and not player(page)["paused"])
    page.reload()
    connected(page)
    expect(page.get_by_role("button", name="Submit round")).to_be_disabled()
    for _ in range(asked - 1):
        page.keyboard.press("s")
    page.get_by_role("button", name="I am content").click()
    page.get_by_role("button", name="Finish").click()

    expect(page.get_by_text("You have finished this video.")).to_be_visible()
    expect(desk.locator("#participants")).to_contain_text("1 of 1")
    expect(desk.locator("#real tbody td").nth(1)).to_have_text(f"{(asked - 1) / asked:.0%}")
    expect(desk.locator("#ra-real .point")).to_have_count(1)
