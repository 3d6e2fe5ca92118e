from axe_playwright_python.sync_playwright import Axe

_SETTLED = """Promise.allSettled(document.getAnimations()
  .filter((each) => each.effect.getTiming().iterations !== Infinity).map((each) => each.finished))"""
# To preload a sheet that is @imported, axe would write an inline style, which the policy forbids.
_OPTIONS = {"resultTypes": ["violations"], "preload": False}


def assert_accessible(page):
    """axe-core finds nothing serious. Text that is still fading in would count as too faint."""
    page.evaluate(_SETTLED)
    serious = [
        (found["id"], node["html"][:160], node["failureSummary"])
        for found in Axe().run(page, options=_OPTIONS).response["violations"]
        if found["impact"] in ("serious", "critical")
        for node in found["nodes"]
    ]
    assert not serious, (page.url, serious)
