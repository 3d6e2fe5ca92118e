from playwright.sync_api import expect

from tests.browser.steps import sign_in
from tests.web.conftest import Visitor
from tests.web.sheets import rows_of, scores


def test_an_admin_imports_a_file_on_another_scale_exports_it_and_undoes_it(site, new_browser, tmp_path):
    admin = Visitor("admin", "admin")
    video, file = admin.stock(), tmp_path / "scores.csv"
    page = sign_in(new_browser(), site, admin).new_page()
    page.goto(f"{site}/training/files/")
    chooser = page.get_by_label("CSV or XLSX file")
    file.write_bytes(bytes(17 * 10**6))
    chooser.set_input_files(file)
    assert "at most 15 MB" in chooser.evaluate("input => input.validationMessage")

    file = tmp_path / "ann.csv"
    file.write_text("Start;End;Judge;Rating\n0:05;0:15;Ann;7,5\n0:35;0:45;Ann;10\n")
    chooser.set_input_files(file)
    page.get_by_label("Video, if the file names none").select_option(str(video.id))
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#problems")).to_contain_text("The score lies outside 0.1 to 1.0")
    page.wait_for_load_state()
    page.get_by_label("Scores run from").select_option("1-10")
    page.get_by_role("button", name="Import").click()
    expect(page.locator("#imports")).to_contain_text("2 labels")
    assert scores(video) == {("Ann", 0): 0.75, ("Ann", 1): 1}

    with page.expect_download() as download:
        page.get_by_role("button", name="CSV", exact=True).click()
    assert [row["score"] for row in rows_of(download.value.path().read_bytes())] == ["0.75", "1.0"]

    page.get_by_role("button", name="Undo ann.csv").click()
    page.get_by_role("button", name="Undo the import").click()
    expect(page.locator("#imports")).to_contain_text("Undone")
    assert scores(video) == {}
