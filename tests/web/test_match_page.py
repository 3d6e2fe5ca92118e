"""The mode, the extra features and what the analysis saw."""

from dataclasses import replace

import numpy as np
import pytest

from library.models import Analysis, Job, Video
from reelrank import Ranker, Taste
from reelrank.records import Observations, Span
from tests.simulated import analysed_match
from tests.stocked import analyse, store


def test_the_mode_is_shown_and_another_is_one_action_away(owner):
    video = owner.stock(rallies=3)
    path = f"/videos/{video.id}/mode/"
    assert "Broadcast (detected)" in owner.get(video.get_absolute_url()).text
    assert [owner.send(path, mode=mode).status_code for mode in ("", "sideways")] == [204, 400]
    assert not Job.objects.exists()
    owner.send(path, mode="broadcast")
    assert Job.objects.get().kind == "inspect"
    analyse(Video.objects.get(), rallies=3)
    assert "(detected)" not in owner.get(video.get_absolute_url()).text


def test_a_card_gives_its_reason_in_what_was_measured(owner):
    video, match = owner.stock(rallies=2), analysed_match(0, 2)
    counted = replace(match.segments[0], strokes_s=(5, 9, 15), replays=(Span(20, 24),))
    bare = replace(match.segments[1], strokes_s=(), replays=(), swing_rate=np.nan)
    store(video, replace(match, segments=(counted, bare)))
    taste, measures = Taste(Ranker()), Analysis.objects.get().measures
    cards = owner.standing(video)["cards"]
    reasons = taste.reasons(measures, [card["key"] for card in cards])
    assert [card["why"] for card in cards] == [each.words for each in reasons]
    assert any("seconds of" in card["why"] for card in cards)
    assert owner.rallies(video)[1]["extras"] == {"strokes": None, "swing_rate": None, "replays": 0}


def test_three_hours_of_tracks_come_in_small_windows(owner):
    video, times_s = owner.stock(rallies=1), np.arange(0, 3 * 3600, 0.1)
    tracks = tuple(np.c_[times_s, np.tile([x, 0.5, 0.2], (len(times_s), 1))] for x in (0.25, 0.75))
    seen = Observations(tracks, cheers=(Span(15, 18),), hits_s=(7.0, 5.0))
    result = replace(analysed_match(0, 1), observations=seen)
    path = f"/videos/{video.id}/seen/{store(video, result).id}/"

    events = owner.get(path).json()
    assert (events["cheers"], events["speech"], events["hits"]) == ([[15, 18]], [], [5, 7])
    assert events["strokes"] == pytest.approx(result.segments[0].strokes_s, abs=0.01)
    window = owner.get(f"{path}300")
    assert [(track[0], track[-1][0]) for track in window.json()] == [
        ([8998, x, 0.5, 0.2], 9031.9) for x in (0.25, 0.75)
    ]
    assert len(window.content) < 20_000
    assert owner.get(f"{path}{10**60}").json() == []

    analyse(video, rallies=1)
    assert owner.get(path).status_code == 404
