import pytest

from tests.simulated import analysed_match
from tests.web.adding.steps import scan


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    monkeypatch.setattr("hlsite.cli._open_library", lambda: None)
    for name in ("scanning.QUIET_S", "scanning.SECOND_LOOK_S", "importing._QUIET_S"):
        monkeypatch.setattr(f"library.folders.{name}", 0)


@pytest.fixture
def analysed(monkeypatch):
    """The length of each video that was analysed. The rallies are made up."""
    lengths_s = []

    def analyse(source, **_):
        lengths_s.append(round(source.duration_s))
        return analysed_match(0, 4)

    monkeypatch.setattr("reelrank.analyse", analyse)
    return lengths_s


@pytest.fixture
def nas(admin, tmp_path):
    """A watched folder."""
    (folder := tmp_path.resolve() / "nas").mkdir()
    assert admin.post("/folders/add/", {"path": folder, "watch": "on"}).status_code == 204
    scan()
    return folder
