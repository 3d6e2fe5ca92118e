from playwright.sync_api import expect

from library.models import Upload, Video
from tests.browser.steps import connected, eventually
from tests.web.adding.steps import noise, put, titles
from tests.web.conftest import Visitor

CHUNK = 2**19


def drop(page, *paths):
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 300, "data": data})


def test_a_dropped_folder_arrives_through_a_lost_connection_and_a_reload(visit, settings, tmp_path):
    settings.UPLOAD_CHUNK_BYTES = CHUNK
    admin = Visitor("admin", "admin")
    for seed, name in enumerate(
        ["a.mp4", "day 2/決勝 <b>.MOV", "a.LRV", "@eaDir/a.mp4/film.mp4", "notes.txt"]
    ):
        put(tmp_path / "card" / name, noise(seed, 10**5))
    final = put(tmp_path / "card" / "z final.mp4", noise(9, 4 * CHUNK))
    page, sent, reachable = visit(admin, "/library/"), [], [CHUNK]

    def wire(route):
        if offset := route.request.headers.get("upload-offset"):
            if int(offset) >= reachable[0]:
                return route.abort()
            sent.append(int(offset))
        return route.continue_()

    page.route("**/uploads/*/", wire)
    drop(page, tmp_path / "card")
    expect(page.locator("#upload-summary")).to_contain_text("Found 3 videos. Skipped 3 files")
    expect(page.locator("#uploads")).to_contain_text("The connection was lost")
    assert titles() == ["a", "決勝 <b>"]
    reachable[0] = 2 * CHUNK
    eventually(page, lambda: Upload.objects.get().stored == 2 * CHUNK)

    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    connected(page)
    expect(page.locator("#uploads")).to_contain_text("50% of 2.1 MB has arrived. Choose the same file again")
    reachable[0] = 4 * CHUNK
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose the file").click()
    chooser.value.set_files(final)
    eventually(page, lambda: len(titles()) == 3)
    expect(page.locator("#uploads li")).to_have_count(0)
    video = Video.objects.get(title="z final")
    assert (video.source.path.read_bytes(), sent) == (
        final.read_bytes(),
        [0, 0, 0, CHUNK, 2 * CHUNK, 3 * CHUNK],
    )

    admin.send(f"/videos/{video.id}/remove/")
    page.locator("#folder").set_input_files(tmp_path / "card")
    expect(page.locator("#uploads")).to_contain_text("it is in the bin, as z final")
    expect(page.locator("#uploads")).to_contain_text("already in the library, as 決勝 <b>")
    page.get_by_role("button", name="Restore").click()
    expect(page.locator("#uploads li")).to_have_count(2)
    assert (len(titles()), len(sent)) == (3, 6)

    page.get_by_role("link", name="Import from the server").click()
    connected(page)
    page.get_by_label("Folder on the server").fill(str(tmp_path / "card"))
    page.get_by_role("button", name="Add the folder").click()
    expect(page.get_by_role("button", name="Stop watching")).to_be_visible()
