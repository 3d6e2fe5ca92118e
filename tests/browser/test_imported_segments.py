import uuid

from playwright.sync_api import expect

from library.models import Analysis, Segmentation
from library.own_spans import spans_of
from tests.stocked import give_picture
from tests.web.conftest import Visitor


def test_the_mode_control_names_imported_segments_and_goes_back_to_detection(visit):
    owner = Visitor("owner")
    video = owner.stock(rallies=3)
    give_picture(video)
    spans_s = video.analysis.spans_s.tolist()
    Segmentation.objects.create(user=owner.user, client_id=uuid.uuid4(), video=video, spans_s=spans_s)
    Analysis.objects.update(imported=True)

    page = visit(owner, video.get_absolute_url())
    expect(page.locator("#mode")).to_contain_text("imported segments")
    page.click("#mode")
    page.get_by_role("button", name="Detect the segments instead").click()
    expect(page.get_by_text("New analysis:")).to_be_visible()
    assert spans_of(video) is None
