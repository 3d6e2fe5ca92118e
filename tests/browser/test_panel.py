"""From four raters' keys to a new ranking for everyone."""

import numpy as np
from playwright.sync_api import expect

from ranking.models import Sitting
from tests.browser.steps import connected, eventually, open_tab, order
from tests.stocked import give_picture
from tests.web.conftest import Visitor, do_jobs

RALLIES = 12


def label(page, video, rng):
    """This panel likes short rallies, each rater with some noise of their own. Gives their order."""
    places, rows = video.analysis.measures.features[:, 4].argsort().argsort(), []
    # Drawn by rally, since the order differs from run to run and the scores must not.
    keys = np.clip(9 - 0.7 * places + rng.normal(0, 0.7, RALLIES), 1, 9).round().astype(int)
    for done in range(RALLIES):
        expect(page.locator("#count")).to_have_text(f"{done} of {RALLIES} scored")
        rows.append(int(page.locator("#desk[data-row]").get_attribute("data-row")))
        page.keyboard.press(str(keys[rows[-1]]))
    expect(page.locator("#all-done")).to_be_visible()
    return tuple(rows)


def test_four_raters_label_an_admin_trains_and_the_accuracy_page_and_a_list_change(site, visit):
    admin, rng = Visitor("admin", "admin"), np.random.default_rng(0)
    first, second = (admin.stock(audience="members", rallies=RALLIES, seed=seed) for seed in (0, 1))
    for video in (first, second):
        give_picture(video)
    viewer = visit(Visitor("viewer"), first.get_absolute_url())
    accuracy = visit(admin, "/training/accuracy/")
    expect(accuracy.locator("#no-report")).to_be_visible()
    before, orders = order(viewer), set()

    for name in ("one", "two", "three", "four"):
        desk = visit(Visitor(name, "rater"), f"/videos/{first.id}/score/")
        orders.add(label(desk, first, rng))
        desk.locator("#next-video").click()
        label(desk, second, rng)
        eventually(desk, lambda: Sitting.objects.filter(done=True).count() == 2 * len(orders))
        desk.context.close()
    assert len(orders) == 4
    assert order(viewer) == before

    training = open_tab(accuracy.context, site + "/training/")
    training.get_by_role("button", name="Train", exact=True).click()
    expect(training.locator("#model")).to_contain_text("Waiting its turn")
    do_jobs()
    expect(training.locator("#model")).to_contain_text("model 1 is live")
    expect(accuracy.locator("#verdict")).to_be_visible()
    expect(accuracy.locator(".js-plotly-plot").first).to_be_attached()
    expect(viewer.locator("#model-name")).to_contain_text("Trained model (24 scored rallies)")
    shortest = first.analysis.measures.features[:, 4].argsort()[:4]
    assert before[0] not in shortest
    eventually(viewer, lambda: order(viewer)[0] in shortest)

    training.get_by_role("link", name="Models").click()
    training.wait_for_url("**/models/")
    connected(training)
    training.get_by_role("button", name="Roll back to the prior").click()
    eventually(viewer, lambda: order(viewer) == before)
