import sys
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Event
from library.jobs import queue
from library.jobs.runner import execute
from library.models import Job
from library.models.words import Description, Phrase
from library.words import files, jobs, phrases
from reelrank.image_text import PictureHalf
from tests.stocked import analyse
from tests.words_model import coloured, recolour, use_stand_in

SETTINGS = "/search/settings/"


@pytest.fixture(autouse=True)
def _model(monkeypatch):
    use_stand_in(monkeypatch)


@pytest.fixture
def catch_up(work):
    """What a worker does unasked."""

    def catch_up():
        queue.housekeeping.send(None, starting=False)
        work()

    return catch_up


@pytest.fixture
def on(admin):
    assert admin.send(f"{SETTINGS}on/").status_code == 204


@pytest.fixture
def find(work):
    def find(visitor, words):
        visitor.get(f"/rallies/?words={words}")
        work()
        return visitor.standing(f"/rallies/?words={words}")["cards"]

    return find


@pytest.fixture
def looked_at(monkeypatch):
    """The size of each batch that the model is shown."""
    sizes, see = [], PictureHalf.__call__
    monkeypatch.setattr(
        PictureHalf, "__call__", lambda self, each: sizes.append(len(each)) or see(self, each)
    )
    return sizes


def moments_s(cards):
    return sorted(int(card["picture"].rpartition("/")[2].removesuffix(".webp")) / 1000 for card in cards)


def test_it_is_off_until_an_admin_turns_it_on(admin, owner, catch_up, find):
    video = coloured(owner, red=(48, 51))
    catch_up()
    assert not files.root(video.id).exists()
    assert "Search by words is off" in owner.get("/rallies/?words=red").text
    assert owner.get(SETTINGS).status_code == 403
    assert {owner.send(f"{SETTINGS}{what}/").status_code for what in ("on", "off", "forget")} == {403}
    assert "3 rallies to describe" in admin.get(SETTINGS).text

    admin.send(f"{SETTINGS}on/")
    assert "1 video is not fully described" in owner.get("/rallies/?words=red").text
    catch_up()
    assert "1 of 1 video is described" in admin.get(SETTINGS).text
    assert "Searching." in owner.get("/rallies/?words=red").text
    (card,) = find(owner, "red")
    assert 48 <= moments_s([card])[0] < 51
    assert owner.get(card["picture"]).content[8:12] == b"WEBP"
    assert find(owner, "elephant") == []
    assert "No picture looks like" in owner.get("/rallies/?words=elephant").text
    assert "Type some words" in owner.get("/rallies/?words=%3F").text

    admin.send(f"{SETTINGS}off/")
    assert (find(owner, "red"), Phrase.objects.count(), files.root(video.id).exists()) == ([], 0, True)
    admin.send(f"{SETTINGS}forget/")
    catch_up()
    assert (files.root(video.id).exists(), video.source.path.exists()) == (False, True)
    admin.send(f"{SETTINGS}on/")
    catch_up()
    assert len(find(owner, "red")) == 1


def test_nobody_learns_of_anothers_videos_or_phrases(on, owner, other, catch_up, find):
    coloured(owner, red=(5, 15))
    coloured(other, green=(5, 15))
    catch_up()
    (card,) = find(owner, "red")
    assert "Searching." in other.get("/rallies/?words=red").text
    assert find(other, "red") == []
    assert other.get(card["picture"]).status_code == 404
    assert set(Phrase.objects.values_list("text", flat=True)) == {""}


def test_phrases_are_bounded_and_a_waiting_page_causes_no_pushes(on, owner, catch_up, find, monkeypatch):
    monkeypatch.setattr(phrases, "MOST_KEPT", 6)
    coloured(owner, red=(5, 15))
    catch_up()
    pages = [owner.get(f"/rallies/?words=word{number}").text for number in range(6)]
    assert ["searches are waiting" in page for page in pages] == [False] * 5 + [True]
    pushes = Event.objects.count()
    owner.get("/rallies/?words=word0")
    assert Event.objects.count() == pushes
    assert [len(find(owner, words)) for words in ("word1", "green", "blue", "red")] == [0, 0, 0, 1]
    assert Phrase.objects.count() == 6


def test_only_what_is_lacking_is_described_again(on, owner, catch_up, find, looked_at):
    video = coloured(owner, red=(48, 51), green=(26, 29))
    catch_up()
    assert (sum(looked_at), find(owner, "green")) == (18, [])
    looked_at.clear()

    edit = owner.edit(video, "exclude", 47, 60)
    catch_up()
    assert find(owner, "red") == []
    owner.undo(video, edit)
    analyse(video, rallies=3, shift_s=0.2)
    catch_up()
    assert (looked_at, len(find(owner, "red"))) == ([], 1)

    analyse(video, rallies=3, shift_s=6)
    catch_up()
    assert 0 < sum(looked_at) < 12
    assert 26 <= moments_s(find(owner, "green"))[0] < 29

    recolour(video, blue=(11, 21))
    catch_up()
    assert (len(find(owner, "blue")), find(owner, "red")) == (1, [])
    assert len(list(files.root(video.id).iterdir())) == 1


def test_work_that_was_killed_goes_on_where_it_stopped(
    admin, on, owner, catch_up, find, looked_at, monkeypatch
):
    coloured(owner, red=(65, 75))
    queue.housekeeping.send(None, starting=False)
    job = queue.claim(Job.objects.get().id)
    with monkeypatch.context() as patch:
        see = PictureHalf.__call__
        patch.setattr(PictureHalf, "__call__", lambda *given: sys.exit() if looked_at else see(*given))
        with pytest.raises(SystemExit):
            execute(job)
    queue.cut_short(job)
    catch_up()
    assert "cut short" in admin.get(SETTINGS).text
    queue.housekeeping.send(None, starting=True)
    catch_up()
    assert (sum(looked_at), len(find(owner, "red"))) == (18, 1)


def test_a_bad_file_holds_up_no_other_and_is_tried_again(admin, on, owner, catch_up, find):
    coloured(owner, red=(5, 15))
    bad = coloured(owner, "Moved", red=(35, 45))
    away = bad.source.path.rename(bad.folder / "away")
    catch_up()
    assert len(find(owner, "red")) == 1
    assert "Moved</a>: The file" in admin.get(SETTINGS).text
    away.rename(bad.source.path)
    Description.objects.filter(video=bad).update(retry_at=timezone.now())
    catch_up()
    assert len(find(owner, "red")) == 2


def test_a_file_that_sets_off_a_fault_holds_up_no_other(admin, on, owner, catch_up, find, monkeypatch):
    coloured(owner, red=(5, 15))
    odd, analysed = coloured(owner, "Odd", red=(35, 45)), jobs.analysed
    monkeypatch.setattr(jobs, "analysed", lambda each: None if each.video == odd else analysed(each))
    catch_up()
    assert len(find(owner, "red")) == 1
    assert "Odd</a>: Something went wrong" in admin.get(SETTINGS).text


def test_lost_or_damaged_files_are_made_again(on, owner, catch_up, find):
    video = coloured(owner, red=(5, 15))
    catch_up()
    for name in (files.SKETCH, files.VECTORS):
        next(files.root(video.id).glob(f"*/{name}")).write_bytes(b"half")
    assert find(owner, "red") == []
    catch_up()
    assert len(find(owner, "red")) == 1


def test_pages_say_so_when_the_model_cannot_be_had(admin, on, owner, catch_up, find, monkeypatch):
    coloured(owner, red=(5, 15))
    for stage in ("describing", "searching"):
        monkeypatch.setenv("REELRANK_WEIGHTS", "none")
        catch_up()
        assert find(owner, "red") == []
        assert "REELRANK_WEIGHTS is set to none" in owner.get("/rallies/?words=red").text
        assert ("REELRANK_WEIGHTS is set to none" in admin.get(SETTINGS).text) == (stage == "describing")
        assert not Job.objects.filter(state="queued").exists()
        use_stand_in(monkeypatch)
        Job.objects.update(lease_until=timezone.now() - timedelta(minutes=6))
        catch_up()
    assert len(find(owner, "red")) == 1
